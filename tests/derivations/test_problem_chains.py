"""Chains of equivalent optimisation problems."""

import pytest

from symsvm.chains import ProblemChain
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.writing import problem_text
from symsvm.derivations.topics.max_margin import reformulation
from symsvm.derivations.topics.tikhonov import regularised, strength_chain

F = "y[i]*(dot(w, x[i]) + b)"


def test_the_widest_margin_becomes_the_hard_margin():
    assert [problem_text(step.statement).split("\n") for step in reformulation().steps] == [
        ["maximize M", f"alpha: {F}/norm(w) >= M"],
        ["maximize F/norm(w)", f"alpha: {F}/norm(w) >= F/norm(w)"],
        ["maximize F/norm(w)", f"alpha: {F} >= F"],
        ["maximize 1/norm(w)", f"alpha: {F} >= 1"],
        ["minimize norm(w)", f"alpha: {F} >= 1"],
        ["minimize 1/2*norm(w)^2", f"alpha: {F} >= 1"],
        ["minimize 1/2*norm(w)^2", f"alpha: {F} - 1 >= 0"],
    ]
    assert [unknown.name for unknown in reformulation().problem.unknowns] == ["w", "b"]


def test_the_soft_margin_becomes_hinge_loss_with_lambda_one_over_two_c():
    assert problem_text(regularised().problem) == f"minimize lambda*norm(w)^2 + sum(i, max(0, 1 - {F}))"
    strength = strength_chain().expression
    assert strength.subs(strength.free_symbols.pop(), 5) * 10 == 1


def problem(*lines, **options):
    return ProblemChain("\n".join(["given p", "find a, c", *lines]), **options)


def test_a_negative_factor_turns_the_sense_round():
    assert problem_text(problem("minimize a^2 + c^2").multiply(-1).problem) == "maximize -a^2 - c^2"


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (lambda: problem("minimize a + c").square(), "needs a \\+ c >= 0"),
        (lambda: problem("minimize a^2 + c^2").reciprocal(), "> 0"),
        (lambda: problem("minimize a + c").multiply("p"), "needs the sign of p"),
        (lambda: problem("minimize a + c", assume="c > 0").multiply("c"), "is an unknown"),
        (lambda: problem("minimize a + c").substitute("a", 1), "is an unknown"),
        (lambda: problem("minimize a/c").fix_scale("c"), "needs c > 0"),
        (lambda: problem("minimize a + c", assume="c > 0").fix_scale("c"), "scale is not free"),
        (lambda: problem("minimize a/c", "g: a >= 1", assume="c > 0").fix_scale("c"), "scale is not free"),
        (lambda: problem("minimize a/c", assume=["c > 0", "a >= 3"]).fix_scale("c"), "scale is not free"),
        (lambda: problem("minimize c^2 - a", "g: a >= c").eliminate("a"), "Eliminating a slack needs"),
        (lambda: problem("minimize a + c^2", "g: a >= c", "h: a <= 1").eliminate("a"), "no slack"),
        (lambda: problem("minimize a + c^2", "g: a >= c", assume="a >= 5").eliminate("a"), "no slack"),
        (lambda: problem("minimize a + c", "g: a >= c").multiply_constraint("g", "p^2"), "needs the sign"),
        (lambda: problem("minimize a + c", "g: a >= c").move_left("h"), "The names are: g"),
        (lambda: problem("minimize a + c").change_unknown("a", "t^2"), "not linear"),
        (lambda: problem("minimize a + c").change_unknown("a", "p*t"), "needs p != 0"),
    ],
)
def test_a_move_that_could_change_the_solution_is_refused(move, message):
    with pytest.raises(InputError, match=message):
        move()
