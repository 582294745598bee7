"""Every corruption of a derivation is rejected: a sign, an index, a factor, a dropped term or constraint."""

import subprocess
import sys
from dataclasses import replace

import pytest
from sympy import Add, Indexed, S, Sum
from variants import VARIANTS

from symsvm.derivations.algebra.nodes import Index, sum_over
from symsvm.derivations.algebra.written import negative, plus, rebuild, times
from symsvm.derivations.checking.claims import follows
from symsvm.derivations.checking.dual_certificate import check_derivation
from symsvm.derivations.checking.steps import check_step, check_steps
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.errors import CheckFailed
from symsvm.derivations.language.models import load_model, parse_model
from symsvm.derivations.statements import Constraint, Implication, Problem, Relation

#: Each model, and the stride through its corruptions.
MODELS = {"soft-margin": 1, "svdd": 1, "squared-hinge": 2, "svr": 4, "hinge": 3}
OTHER_SIGNS = {"=": (">=",), ">=": ("<=", "="), "<=": (">=", "="), "<": (">",), ">": ("<",)}


def derived(name):
    return derive_model(parse_model(VARIANTS[name]) if name in VARIANTS else load_model(name))


def corrupted(expression):
    """Slips that change an expression's value."""
    if expression == 0:
        yield S.One
        return
    terms = Add.make_args(expression)
    for position, term in enumerate(terms):
        for changed in (negative(term), times(S(2), term), S.Zero, *with_another_index(term)):
            yield plus(*terms[:position], changed, *terms[position + 1 :])


def with_another_index(term):
    """In a double sum, the first entry at one index is put at the other."""
    done = []

    def visit(part, swap):
        if isinstance(part, Sum) and len(part.limits) == 2:
            return sum_over(visit(part.function, dict([part.variables])), *part.limits)
        if (
            isinstance(part, Indexed)
            and not done
            and isinstance(part.indices[0], Index)
            and part.indices[0] in swap
        ):
            done.append(part)
            return Indexed(part.base, swap[part.indices[0]])
        return rebuild(part, lambda each: visit(each, swap))

    changed = visit(term, {})
    return [changed] if done else []


def corrupted_relations(relation):
    for position, sign in enumerate(relation.signs):
        for other in OTHER_SIGNS[sign]:
            yield Relation(
                relation.sides, (*relation.signs[:position], other, *relation.signs[position + 1 :])
            )
    for position, side in enumerate(relation.sides):
        yield Relation(
            (*relation.sides[:position], plus(side, S.One), *relation.sides[position + 1 :]), relation.signs
        )
    if len(relation.signs) > 1:
        yield from relation.links


def each_changed(items, change):
    for position, item in enumerate(items):
        yield (*items[:position], *items[position + 1 :])
        for changed in change(item):
            yield (*items[:position], changed, *items[position + 1 :])


def in_fields(*names):
    return lambda item: (
        replace(item, **{name: new}) for name in names for new in corrupted(getattr(item, name))
    )


def corrupted_problems(problem):
    yield replace(problem, sense="minimize" if problem.sense == "maximize" else "maximize")
    yield from in_fields("objective")(problem)
    for constraints in each_changed(
        problem.constraints,
        lambda each: (replace(each, relation=r) for r in corrupted_relations(each.relation)),
    ):
        yield replace(problem, constraints=constraints)
    extra = Constraint(Relation.of(problem.unknowns[-1].entry, "<=", S(5)))
    yield replace(problem, constraints=(*problem.constraints, extra))


def mutants(derivation):
    yield from in_fields("lagrangian", "dual_function", "decision")(derivation)
    for name in ("primal", "dual"):
        yield from (
            replace(derivation, **{name: each}) for each in corrupted_problems(getattr(derivation, name))
        )
    parts = {
        "eliminated": ("curvature", "minimiser", "value"),
        "rows": ("expression", "slope", "offset"),
        "removed": ("value",),
        "slacks": ("value",),
    }
    for name, fields in parts.items():
        for changed in each_changed(getattr(derivation, name), in_fields(*fields)):
            yield replace(derivation, **{name: changed})


def passes(check, *arguments):
    try:
        check(*arguments)
    except CheckFailed:
        return False
    return True


@pytest.mark.parametrize("name", MODELS)
def test_every_corrupted_derivation_is_rejected(name):
    derivation = derived(name)
    corruptions = list(mutants(derivation))
    assert passes(check_derivation, derivation)
    assert len(corruptions) > 50
    assert [each for each in corruptions[:: MODELS[name]] if passes(check_derivation, each)] == []


def test_a_sound_derivation_of_another_model_is_rejected():
    for name, other in (
        ("soft-margin", "squared-hinge"),
        ("hinge", "lagrangian"),
        ("absolute", "squared-tube"),
    ):
        assert not passes(check_derivation, replace(derived(name), model=derived(other).model))


def falsified(statement):
    if isinstance(statement, Implication):
        for position, claim in enumerate(statement.then):
            for wrong in falsified(claim):
                yield replace(statement, then=(*statement.then[:position], wrong))
    elif statement.signs == ("=",):
        yield Relation.of(statement.lhs, "=", times(S(2), statement.rhs) if statement.rhs != 0 else S.One)
    else:
        yield Relation(statement.sides, tuple(OTHER_SIGNS[sign][0] for sign in statement.signs))


@pytest.mark.parametrize("name", ["soft-margin", "svdd", "squared-hinge"])
def test_every_falsified_step_is_rejected(name):
    proved = [s for s in derived(name).steps if s.check == "proved" and not isinstance(s.statement, Problem)]
    wrong = [replace(step, statement=each) for step in proved for each in falsified(step.statement)]
    assert len(wrong) > 12
    assert [step.why for step in wrong if passes(check_step, step)] == []


def test_a_step_without_a_premise_that_it_needs_is_rejected():
    steps = {step.why: step for step in derived("soft-margin").steps}
    for why in ("drop-linear", "substitute", "absorb", "case-zero", "case-free", "case-bound"):
        assert not passes(check_step, replace(steps[why], uses=steps[why].uses[:1] if "case" in why else ()))


def test_a_corrupted_kernel_form_is_rejected():
    derivation = derived("soft-margin")
    (step,) = (each for each in derivation.steps if each.why == "kernel-form")
    for problem in corrupted_problems(step.statement):
        assert not passes(check_steps, derivation, [replace(step, statement=problem)])


@pytest.mark.parametrize("name", ["soft-margin", "svdd", "least-squares"])
def test_the_general_prover_proves_every_step_again(name):
    for step in derived(name).steps:
        statement = step.statement
        if step.check == "proved" and not isinstance(statement, Problem):
            here, claims = (
                (statement.when, statement.then) if isinstance(statement, Implication) else ((), [statement])
            )
            assert all(follows(claim, step.uses, here) for claim in claims), step.why


def test_the_checker_loads_none_of_the_engines_algebra():
    script = (
        "import sys, symsvm.derivations.checking.steps;"
        "print(*sorted(name.rpartition('.')[2] for name in sys.modules if '.derivations.algebra.' in name))"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert loaded.stdout.split() == ["nodes", "written"]
