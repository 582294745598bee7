"""Random expressions survive printing and reading, and random text never crashes the reader."""

import contextlib
import random

import pytest
from sympy import Abs, Max, Rational, S, Symbol, exp

from symsvm import InputError
from symsvm.derivations.algebra import nodes
from symsvm.derivations.algebra.normal import is_identically_zero
from symsvm.derivations.algebra.written import minus, over, plus, power, times
from symsvm.derivations.language.formulas import Scope
from symsvm.derivations.latex.formulas import read_formula, read_problem, read_relation
from symsvm.derivations.notation import parse_notation
from symsvm.documents.voice import Voice

NOTATIONS = ("", "dot=transpose, index=super", "dot=cdot, vector=bold", "vector=arrow, dot=transpose")
INDICES = [nodes.Index(name, nodes.size_symbol("m")) for name in "ijk"]
W, X, Z = map(nodes.Vector, "wxz")


def number(rng, depth, bound):
    if depth == 0:
        families = (nodes.real("alpha"), nodes.real("xi_star"), nodes.Label("y"))
        entries = [nodes.entry(family, index) for family in families for index in bound]
        names = map(nodes.real, ("b", "C", "theta_0", "gamma_hat"))
        return rng.choice([*entries, *names, Rational(rng.randint(1, 12), rng.randint(1, 3))])
    a, b = (number(rng, rng.randrange(depth), bound) for _ in range(2))
    u, v = (vector(rng, rng.randrange(depth), bound) for _ in range(2))
    index = INDICES[len(bound) :][:1]
    return rng.choice(
        [
            lambda: plus(a, b),
            lambda: minus(a, b),
            lambda: times(a, b),
            lambda: over(a, plus(power(b, 2), S.One)),
            lambda: power(a, rng.randint(2, 3)),
            lambda: nodes.Dot(u, v),
            lambda: times(a, nodes.Dot(u, v), b),
            lambda: power(nodes.Norm(u), rng.randint(1, 2)),
            lambda: nodes.KernelValue(Symbol("K"), X, Z),
            lambda: rng.choice([Abs, exp])(a, evaluate=False),
            lambda: Max(0, a, evaluate=False),
            lambda: nodes.summed(number(rng, depth - 1, bound + index), *index),
        ]
    )()


def vector(rng, depth, bound):
    if depth == 0:
        return rng.choice([W, X, Z, *(nodes.entry(X, index) for index in bound)])
    u, index = vector(rng, depth - 1, bound), INDICES[len(bound) :][:1]
    return rng.choice(
        [
            lambda: minus(u, vector(rng, depth - 1, bound)),
            lambda: times(number(rng, depth - 1, bound), u),
            lambda: nodes.summed(vector(rng, depth - 1, bound + index), *index),
        ]
    )()


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_printed_expression_is_read_back_equal(notation):
    rng, voice = random.Random(notation), Voice(notation=parse_notation(notation))
    for _ in range(100):
        expression = rng.choice([number, number, vector])(rng, 3, [])
        latex = voice.latex(expression)
        read = read_formula(latex, Scope(implicit=True))
        assert is_identically_zero(minus(read, expression), labels=False), latex


MARKS = r"""
w x y b i j 1 2 0 . , ' + - = < > ^ _ ^T _i { } ( ) [ ] | \| & \\ \alpha \sum \frac \sqrt \left \right \max
\min \text \mathbf \hat \nabla \partial \langle \rangle \cdot \le \in \quad \forall \dots K \phi e ! / $ % #
\def \a \newcommand \begin{cases} \end{cases} \begin{array} \underset \underbrace \exp \over \infty \{ \}
s.t. L : * \mathrm
"""


def test_random_text_is_read_or_refused():
    rng, marks, read = random.Random(0), MARKS.split(), 0
    for _ in range(1500):
        text = " ".join(rng.choices(marks, k=rng.randint(1, 9)))
        with contextlib.suppress(InputError):
            rng.choice([read_formula, read_relation, read_problem])(text, Scope(implicit=True))
            read += 1
    assert 0 < read < 1500
