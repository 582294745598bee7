"""Random models from the grammar. Most are convex, and some are deliberately not."""

import random

HEADER = """index i in 1..m
index k in 1..n
given vector x[i], label y[i], t[i], positive s[i], nonnegative h[i], vector u[k], vector z[i], vector a
given positive C = 2, positive tau = 1/4, nonnegative epsilon = 1/10
"""
QUOTIENTS = [
    "s[i]/sum(j, s[j])*",
    "1/(1 + h[i])*",
    "1/(1 + norm(x[i])^2)*",
    "((1 + y[i])/sum(j, 1 + y[j]) + (1 - y[i])/sum(j, 1 - y[j]))*",
    "m/sum(j, 1 + y[i]*y[j])*",
    "C/(C + tau)*",
]


def random_model(seed):
    choose = random.Random(seed).choice
    offset = choose(["", " + b", " + b", " - 2*b"])

    def score(point="x[i]"):
        return f"(dot(w, {point}){offset})"

    def affine():
        return choose(
            [
                f"1 - y[i]*{score()}",
                f"t[i] - {score()}",
                f"{score()} - t[i] - epsilon",
                f"rho - y[i]*{score()}",
                f"1 - y[i]*{score()} - dot(v, z[i])",
                f"s[i] - tau*y[i]*{score()}",
                "dot(w, x[i] - a) - t[i]",
            ]
        )

    def loss():
        u = affine()
        return choose(
            [
                f"max(0, {u})",
                f"max({u}, 0)^2",
                f"abs({u})",
                f"({u})^2",
                f"max(0, abs({u}) - epsilon)",
                f"max(0, abs({u}) - epsilon)^2",
                f"max({u}, -tau*({u}))",
                f"max(tau*({u}), (tau - 1)*({u}))",
                f"max(0, {u}, {affine()})",
                f"max(1, abs({u}) + abs({affine()}))",
                f"(-min(0, {u}))",
                f"max(1/2, {u})^2",
                f"abs(max(0, {u}))",
                choose(
                    [
                        f"abs(abs({u}) - 1)",
                        f"min(1, {u})",
                        f"({u})^3",
                        f"max(-1, {u})^2",
                        f"({u})*({affine()})",
                    ]
                ),
            ]
        )

    def term():
        factor = choose(["C", "C/m", "1/2", "(1 - tau)", "C*tau", "C", "1", "(-1)"])
        weight = choose(["", "", "s[i]*", "h[i]*", "(1 + y[i])*", "1/s[i]*", choose(QUOTIENTS), "t[i]*"])
        return choose(
            [f"{factor}*sum(i, {weight}{loss()})"] * 6
            + [
                f"{factor}*sum(k, max(0, abs({score('u[k]')}) - epsilon))",
                f"{factor}*sum(i, k, max(0, 1 - dot(w, x[i] - u[k])))",
                f"{factor}*sum(i, y[i]*{score()})^2",
            ]
        )

    penalty = choose(["1/2*norm(w)^2", "tau*dot(w, w)", "1/2*norm(w - a)^2", "norm(w)^2 + norm(w + a)^2"])
    body = " + ".join([penalty, *(term() for _ in range(choose([1, 1, 2])))])
    constraints = choose(
        [[]] * 4
        + [
            [f"sum(i, t[i]*{score()}) = 1"],
            [f"abs({score('u[k]')}) <= 3"],
            [f"-2 <= {score('u[k]')} <= 2"],
            [f"y[i]*{score()} >= -1"],
            ["dot(w, a) >= 1"],
            [f"sum(i, max(0, {affine()})) <= 20"],
        ]
    )
    everything = " ".join([body, *constraints])
    unknowns = ["vector w"]
    if offset and offset in everything:
        unknowns.append("b")
        body += choose(["", "", " + b^2/2", " + abs(b)", " + (b - 1)^2"])
    if "rho" in everything:
        unknowns.append(choose(["rho", "nonnegative rho"]))
        body += choose([" - tau*rho", " + rho^2 - rho"])
    if "dot(v" in everything:
        unknowns.append("vector v")
        body += choose([" + C*norm(v)^2", " + norm(v)^2 + tau*norm(v - w)^2"])
    objective = choose([f"minimize {body}"] * 5 + [f"maximize -({body})"])
    return HEADER + "\n".join([f"find {', '.join(unknowns)}", objective, *constraints])
