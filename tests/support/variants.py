"""SVM variants from the literature, as a user would write them."""

CLASSES = "index i in 1..m\ngiven vector x[i], label y[i], positive C = 1\n"
TARGETS = "index i in 1..m\ngiven vector x[i], t[i], positive C = 1\n"
F = "(dot(w, x[i]) + b)"
LINE = "\ndecision dot(w, x) + b\n"
RIDGE = "find vector w, b\nminimize 1/2*norm(w)^2 + "

VARIANTS = {
    "hinge": CLASSES + RIDGE + f"C*sum(i, max(0, 1 - y[i]*{F}))" + LINE,
    "privileged": CLASSES
    + f"""given vector z[i], positive gamma = 2
find vector w, b, vector v, d
minimize 1/2*norm(w)^2 + gamma/2*norm(v)^2 + C*sum(i, dot(v, z[i]) + d)
alpha: y[i]*{F} >= 1 - (dot(v, z[i]) + d)
beta: dot(v, z[i]) + d >= 0"""
    + LINE,
    "universum": CLASSES
    + "index k in 1..n\ngiven vector u[k], positive D = 1/2, nonnegative epsilon = 1/10\n"
    + RIDGE
    + f"C*sum(i, max(0, 1 - y[i]*{F})) + D*sum(k, max(0, abs(dot(w, u[k]) + b) - epsilon))"
    + LINE,
    "ranking": """index i in 1..m
given vector x[i], nonnegative p[i, j], positive C = 1
find vector w
minimize 1/2*norm(w)^2 + C*sum(i, j, p[i, j]*max(0, 1 - dot(w, x[i] - x[j])))
decision dot(w, x)""",
    "bipartite-ranking": """index i in 1..m
index k in 1..n
given vector x[i], vector u[k], positive C = 1
find vector w, xi[i, k]
minimize 1/2*norm(w)^2 + C/(m*n)*sum(i, k, xi[i, k])
alpha: dot(w, x[i]) - dot(w, u[k]) >= 1 - xi[i, k]
mu: xi[i, k] >= 0
decision dot(w, x)""",
    "proximal": CLASSES + RIDGE + f"1/2*b^2 + C/2*sum(i, (1 - y[i]*{F})^2)" + LINE,
    "lagrangian": CLASSES + RIDGE + f"1/2*b^2 + C/2*sum(i, max(0, 1 - y[i]*{F})^2)" + LINE,
    "pinball": CLASSES
    + "given positive tau = 1/2\n"
    + RIDGE
    + f"C*sum(i, max(1 - y[i]*{F}, -tau*(1 - y[i]*{F})))"
    + LINE,
    "quantile": TARGETS
    + "given positive tau = 1/4\n"
    + RIDGE
    + f"C*sum(i, max(tau*(t[i] - {F}), (tau - 1)*(t[i] - {F})))"
    + LINE,
    "expectile": TARGETS
    + "given positive tau = 1/4\n"
    + RIDGE
    + f"C*sum(i, tau*max(0, t[i] - {F})^2 + (1 - tau)*max(0, {F} - t[i])^2)"
    + LINE,
    "absolute": TARGETS + RIDGE + f"C*sum(i, abs(t[i] - {F}))" + LINE,
    "squared-tube": TARGETS + RIDGE + f"C*sum(i, max(0, abs(t[i] - {F}) - 1/10)^2)" + LINE,
    "own-tube": TARGETS
    + "find nonnegative epsilon\n"
    + RIDGE
    + f"C*(epsilon/2 + 1/m*sum(i, max(0, abs(t[i] - {F}) - epsilon)))"
    + LINE,
    "huber": TARGETS + "find v[i]\n" + RIDGE + f"C*sum(i, 1/2*(t[i] - {F} - v[i])^2 + 1/2*abs(v[i]))" + LINE,
    "chebyshev": TARGETS + "find h\n" + RIDGE + f"C*h\nalpha: abs(t[i] - {F}) <= h" + LINE,
    "adaptive": CLASSES
    + f"given vector w0\nfind vector w, b\nminimize 1/2*norm(w - w0)^2 + C*sum(i, max(0, 1 - y[i]*{F}))"
    + LINE,
    "cost-sensitive": CLASSES
    + "given positive D = 3\n"
    + RIDGE
    + f"sum(i, (C*(1 + y[i])/2 + D*(1 - y[i])/2)*max(0, 1 - y[i]*{F}))"
    + LINE,
    "reject-option": CLASSES + RIDGE + f"C*sum(i, max(0, 1 - y[i]*{F}, 1 - 3*y[i]*{F}))" + LINE,
    "laplacian": CLASSES
    + "given nonnegative p[i, j]\n"
    + RIDGE
    + f"C*sum(i, max(0, 1 - y[i]*{F})) + 1/m^2*sum(i, j, p[i, j]*dot(w, x[i] - x[j])^2)"
    + LINE,
    "fair": CLASSES
    + "given g[i]\n"
    + RIDGE
    + f"C*sum(i, max(0, 1 - y[i]*{F}))\nbeta: abs(1/m*sum(i, g[i]*dot(w, x[i]))) <= 1/100"
    + LINE,
    "balanced": CLASSES
    + "index k in 1..n\ngiven vector u[k]\n"
    + RIDGE
    + f"C*sum(i, max(0, 1 - y[i]*{F}))\n1/n*sum(k, dot(w, u[k]) + b) = 1/m*sum(i, y[i])"
    + LINE,
    "two-views": CLASSES
    + f"""given vector z[i]
find vector w, b, vector v, d
minimize 1/2*norm(w)^2 + 1/2*norm(v)^2
    + C*sum(i, max(0, 1 - y[i]*{F}) + max(0, 1 - y[i]*(dot(v, z[i]) + d)))
    + sum(i, max(0, abs({F} - dot(v, z[i]) - d) - 1/10))"""
    + LINE,
    "two-tasks": CLASSES
    + f"""index k in 1..n
given vector u[k], label h[k], positive lambda = 2
find vector w, b, vector v, d
minimize 1/2*norm(w)^2 + 1/2*norm(v)^2 + lambda/2*norm(w - v)^2
    + C*sum(i, max(0, 1 - y[i]*{F})) + C*sum(k, max(0, 1 - h[k]*(dot(v, u[k]) + d)))"""
    + LINE,
    "twin": """index i in 1..m
index k in 1..n
given vector x[i], vector u[k], positive C = 1, positive lambda = 1/10
find vector w, b
minimize lambda/2*(norm(w)^2 + b^2) + 1/2*sum(i, (dot(w, x[i]) + b)^2)
    + C*sum(k, max(0, 1 + dot(w, u[k]) + b))"""
    + LINE,
    "squared-ball": """index i in 1..m
given vector x[i], positive C = 1
find vector c, r
minimize r + C*sum(i, max(0, norm(x[i] - c)^2 - r)^2)
decision r - norm(x - c)^2""",
    "slab": """index i in 1..m
given vector x[i], positive nu = 1/2
find vector w, low, high
minimize 1/2*norm(w)^2 - low + high/2
    + 1/(nu*m)*sum(i, max(0, low - dot(w, x[i])) + 1/2*max(0, dot(w, x[i]) - high))
decision min(dot(w, x) - low, high - dot(w, x))""",
    "maximised": CLASSES
    + f"find vector w, b\nmaximize sum(i, C*min(0, y[i]*{F} - 1)) - 1/2*dot(w, w)"
    + LINE,
    "weighted-ridge": TARGETS + "given nonnegative s[i]\n" + RIDGE + f"C*sum(i, s[i]*(t[i] - {F})^2)" + LINE,
    "bounded-slack": CLASSES
    + "find xi[i]\n"
    + RIDGE
    + f"C*sum(i, xi[i])\ny[i]*{F} >= 1 - xi[i]\n0 <= xi[i] <= 3/2"
    + LINE,
    "ordinal": """index i in 1..m
index k in 1..n
given vector x[i], label p[i, k], positive C = 1
find vector w, b[k]
minimize norm(w)^2/2 + C*sum(i, k, max(0, 1 - p[i, k]*(dot(w, x[i]) - b[k])))
decision dot(w, x)""",
    "one-norm-coefficients": CLASSES
    + """find a[i], b
minimize sum(j, abs(a[j])) + C*sum(i, max(0, 1 - y[i]*(sum(j, a[j]*dot(x[i], x[j])) + b)))
decision sum(j, a[j]*dot(x[j], x)) + b""",
    "slack-budget": CLASSES
    + f"find vector w, b, nonnegative xi[i]\nminimize norm(w)^2\ny[i]*{F} >= 1 - xi[i]\nsum(i, xi[i]) <= 5"
    + LINE,
    "costs-squared": CLASSES + RIDGE + f"sum(i, (C*(1 + y[i]) + 3*(1 - y[i]))*max(0, 1 - y[i]*{F})^2)" + LINE,
    "two-nu": CLASSES
    + "given positive nu = 1/4, positive g = 2/5\nfind nonnegative rho\n"
    + RIDGE
    + f"1/m*sum(i, (g*(1 + y[i]) + (1 - g)*(1 - y[i]))/2*max(0, rho - y[i]*{F})) - nu*rho"
    + LINE,
    "margin-distribution": CLASSES
    + """given positive theta = 1/5
find vector w, xi[i], e[i]
minimize 1/2*norm(w)^2 + C/(m*(1 - theta)^2)*sum(i, xi[i]^2 + e[i]^2)
alpha: y[i]*dot(w, x[i]) >= 1 - theta - xi[i]
beta: y[i]*dot(w, x[i]) <= 1 + theta + e[i]
decision dot(w, x)""",
    "class-shares": CLASSES + RIDGE + f"C*sum(i, m/sum(j, 1 + y[i]*y[j])*max(0, 1 - y[i]*{F})^2)" + LINE,
    "mean-over-pairs": TARGETS
    + RIDGE
    + f"C/(m*(m - 1))*sum(i, j, max(0, t[i] - t[j] - dot(w, x[i] - x[j]))) + sum(i, abs(t[i] - {F}))"
    + LINE,
    "privileged-ball": """index i in 1..m
given vector x[i], vector z[i], positive C = 1
find vector c, r, vector v, d
minimize r + norm(v)^2/2 + C*sum(i, dot(v, z[i]) + d)
norm(x[i] - c)^2 <= r + dot(v, z[i]) + d
dot(v, z[i]) + d >= 0
decision r - norm(x - c)^2""",
}
