"""Each LaTeX spelling reads as the same mathematics as a formula typed in the model language."""

import pytest

from symsvm import InputError
from symsvm.derivations.algebra.normal import is_identically_zero
from symsvm.derivations.language.formulas import Scope, parse_declarations, parse_formula
from symsvm.derivations.language.writing import relation_text
from symsvm.derivations.latex.formulas import read_formula, read_problem, read_relation

SCOPE = Scope(parse_declarations("vector x_prime, vector w_hat, vector w_star"), implicit=True)
QUADRATIC = "sum(i, j, alpha[i]*alpha[j]*dot(x[i], x[j]))"

SPELLINGS = {
    "norm(w)^2": r"""\|w\|^2 ; ||w||^2 ; \lVert w \rVert^{2} ; \left\Vert w \right\Vert_2^2 ; |w|^2
        ; w^2 ; ‖w‖²
        ; \norm{w}^2 ; {\|\vec w\|}^2 ; \left|\left| w \right|\right|^2 ; \parallel w \parallel^2
        ; ||w||||w||""",
    "dot(w, x[i]) + b": r"""w^T x_i + b ; w^{\top}x^{(i)}+b ; w^\intercal x^i + b ; w \cdot x_i + b ; wx_i + b
        ; \langle w, x_i \rangle + b ; <w, x_i> + b ; \mathbf{w}^{\mathrm{T}}\mathbf{x}_{i} + b ; w'x_i + b
        ; \mathbf{w^T x_i} + b ; {\bf w}^t {\bf x}_i + b ; \vec{w} \bullet \vec{x_i} + b ; x^{(i)T} w + b
        ; (x^{(i)})^T w + b ; {x^{(i)}}^\top \bm w + b ; x_i^T\boldsymbol{w} + b
        ; \big\langle w | x_i \big\rangle + b
        ; \underbrace{w.x_i}_{\text{score}} + b \label{eq:a} \tag{3} ; ⟨w, xᵢ⟩ + b ; x^{(i)^T} w + b""",
    QUADRATIC: r"""\sum_{i,j} \alpha_i \alpha_j x_i^T x_j
        ; \sum_{i=1}^n \sum_{j=1}^n \alpha_i \alpha_j x_i x_j
        ; \sum\limits_{i,j=1}^{N} \alpha^i \alpha^j (x^i \cdot x^j)
        ; \sum_{ij} \alpha_i x_i \cdot \alpha_j x_j
        ; \sum_{1 \le i,j \le m} \alpha_i\alpha_j x_i x_j ; \sum\sum \alpha_i\alpha_j x_i x_j
        ; \Big(\sum_i \alpha_i x_i\Big)^T \Big(\sum_i \alpha_i x_i\Big) ; \|\sum_{n \in [N]} \alpha_n x_n\|^2
        ; \sum_{n=1}^N \sum_{m=1}^N \alpha_n \alpha_m x_n^T x_m
        ; \sum_i \alpha_i^2 x_i^2 + \sum_i \sum_{j \neq i} \alpha_i \alpha_j x_i x_j""",
    "exp(-norm(x - z)^2/(2*sigma^2))": r"""\exp\left(-\frac{\|x-z\|^2}{2\sigma^2}\right)
        ; e^{-||x-z||^2/2\sigma^2}
        ; \mathrm{e}^{-{|x-z|^2 \over 2\sigma^2}} ; exp(-\tfrac12 (x-z)^T(x-z)/\sigma^2)""",
    "max(0, 1 - u)": r"""\max(0, 1-u) ; \max\{0, 1-u\} ; [1-u]_+ ; (1-u)^{+}
        ; \operatorname{max}\left[1-u, 0\right]""",
    "1/2*C*sum(i, xi[i] + xi_star[i])": r"""\frac C2 \sum_i (\xi_i + \xi_i^*)
        ; 0.5\,C \sum_i \xi_i + \xi^{\ast}_i
        ; 0{,}5 C \sum_i \{\xi_i + {\xi_i}^\star\} ; ½ C ∑_i (ξ_i + ξ_i^*)""",
    "dot(w_hat, x_prime) + norm(w_star)": r"""\hat{w}^T x' + \|w^*\|
        ; \widehat{\mathbf w} x^\prime + \sqrt{w^{*T} w^*}""",
    "K(x[i], x)": r"""K(x_i, x) ; k(\mathbf{x}, \mathbf{x}_i) ; \phi(x_i)^T \phi(x)
        ; \langle \Phi(x^{(i)}), \Phi(x) \rangle""",
    "2*b": r"\frac{\partial b^2}{\partial b} ; \frac{d}{db}(b^2) ; \partial_b (b^2) ; \pdv{b^2}{b}",
    "w": r"\nabla_w \frac12 \|w\|^2 ; \frac{\partial}{\partial \mathbf{w}} \left[ \frac{w^T w}{2} \right]",
    "abs(abs(a) - abs(b))": r"||a| - |b|| ; \left| |a| - \lvert b \rvert \right|",
    "dot(x[i], x[j])": r"""\newcommand{\xs}[1][i]{x^{(#1)}} {\xs}^T \xs[j]
        ; \def\ip<#1,#2>{#1^T#2} \ip<x_i,x_j>
        ; \let\old\vec \renewcommand{\vec}[1]{\old{\mathbf{#1}}} \vec x_i \vec x_j
        ; \DeclarePairedDelimiter\ang\langle\rangle \ang*{x_i, x_j}""",
}


@pytest.mark.parametrize(
    ("meant", "latex"),
    [(meant, each.strip()) for meant, all_ in SPELLINGS.items() for each in all_.split(" ; ")],
)
def test_a_spelling_is_read(meant, latex):
    assert is_identically_zero(read_formula(f"${latex}$", SCOPE) - parse_formula(meant, SCOPE), labels=False)


def test_a_quantifier_is_dropped_from_a_relation():
    relation = read_relation(r"0 \leqslant \alpha_i \le C, \quad \forall i = 1, \ldots, m", SCOPE)
    assert relation_text(relation) == "0 <= alpha[i] <= C"


def test_a_problem_has_its_constraints():
    problem = read_problem(
        r"""\begin{aligned} \underset{\alpha}{\text{minimize}} \quad & W(\alpha) = \sum_i \alpha_i^2 \\
        & - \sum_i \alpha_i \\ \text{s.t.} \quad & \alpha_i, \beta_i \in [0, C] \\ & -\sum_i \alpha_i = 0
        \end{aligned}""",
        SCOPE,
    )
    assert problem.sense == "minimize"
    assert is_identically_zero(problem.objective - parse_formula("sum(i, alpha[i]^2 - alpha[i])", SCOPE))
    stated = [relation_text(constraint.relation) for constraint in problem.constraints]
    assert stated == ["0 <= alpha[i] <= C", "0 <= beta[i] <= C", "-sum(i, alpha[i]) = 0"]


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        (r"\def\a{\a} \a", "1:12: the macro `.a` is recursive"),
        (r"\def\a{\b}\def\b{x\a} \a", "recursive"),
        (r"\def\a#1{\a{#1#1}} \a x", "recursive"),
        (
            r"\def\a#1{#1#1}" + r"\a{" * 18 + "x" + "}" * 18,
            "limit",
        ),
        ("(" * 3000 + "x" + ")" * 3000, "nested more than 40"),
        (r"\frac{1}{" * 200 + "2" + "}" * 200, "nested more than 40"),
        (r"\sum_i " * 200 + "a_i", "nested more than 40"),
        ("9^{9^{9^9}}", "limit"),
        ("w + b", "1:5: this adds a vector|1:3: this adds a vector"),
        (r"w \cdot (x", "1:9: this `.` has no partner"),
        (r"\mystery w", "`.mystery` is not a macro"),
        ("w x z", "unclear which of these vectors"),
    ],
    ids=lambda text: text[:24],
)
def test_what_cannot_be_read_is_refused_with_its_place(latex, message):
    with pytest.raises(InputError, match=message):
        read_formula(latex, SCOPE)
