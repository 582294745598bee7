"""Comparing a Lagrangian in the notes, or its derivative, with the model's own."""

from dataclasses import replace
from itertools import permutations

from sympy import Expr, Symbol

from symsvm.derivations.algebra.nodes import Gradient, symbol_of
from symsvm.derivations.algebra.written import negative, rebuild, substitute, symbols_in
from symsvm.derivations.notes.caution import stranger, unknown_function
from symsvm.derivations.notes.claims import Outcome
from symsvm.derivations.notes.links import Link
from symsvm.derivations.notes.premises import Premise, leaf_of
from symsvm.derivations.notes.setting import Setting
from symsvm.derivations.notes.subject import Subject
from symsvm.derivations.statements import Relation

_NAMES = ("L", "L_P", "L_p", "L_primal", "Lambda", "Lagrangian")


def judge_lagrangian(link: Link, setting: Setting, subject: Subject) -> Outcome | None:
    """The verdict on `L = …` or `W(α) = …`. None where that is not the link's role, or it is unclear."""
    name, value = link.relation.sides
    premises = setting.premises
    if not name.is_Symbol or setting.is_declared(name) or link.relation.sign != "=" or link.mixes_kinds:
        return None
    listed = {symbol_of(each) for each in link.left.arguments}
    is_lagrangian = name.name in _NAMES or bool(listed & subject.unknowns and listed & subject.multipliers)
    definitions = [each for each in premises.behind(value) if each.relation.lhs != name]
    used = set(symbols_in(value, *(each.relation.rhs for each in definitions)))
    if is_lagrangian and used & subject.determined:
        outcome = _as_stated(link, setting, subject, definitions) or _substituted(
            value, used, setting, subject
        )
        is_partial = bool(listed) and not subject.multipliers <= listed | used
        against = definitions
    elif used & subject.multipliers:
        outcome = _after_substitution(value, setting, subject)
        is_dual_function = name.name not in _NAMES or bool(listed and not listed & subject.unknowns)
        outcome = outcome and replace(outcome, defines=is_dual_function)
        is_partial = (
            not is_lagrangian
            or bool(listed and not listed & subject.unknowns)
            or bool(not outcome and _after_substitution(negative(value), setting, subject))
        )
        against = [*definitions, *premises.of_model]
    else:
        return None
    claim = Relation.of(subject.lagrangian, "=", value)
    if outcome or is_partial or link.doubt or not used & subject.multipliers:
        return outcome
    if stranger([value], setting) or unknown_function(claim, setting):
        return None
    refutation = premises.refute(claim, against)
    premises.definitions.pop((name.name, False), None)
    heading = f"the left side is taken as the Lagrangian of {subject.name}"
    return replace(refutation, reason="; ".join(filter(None, (heading, refutation.reason))))


def _as_stated(link: Link, setting: Setting, subject: Subject, definitions: list[Premise]) -> Outcome | None:
    """A proof with no premise, up to the author's names for the multipliers and sign for the offset."""
    value = link.relation.rhs
    used = symbols_in(value)
    strangers = [
        s for s in used if not setting.is_declared(s) and s.is_real and not setting.premises.behind(s)
    ]
    missing = sorted(subject.multipliers - set(used), key=str)
    renamings = permutations(missing) if 0 < len(strangers) == len(missing) <= 3 else [()]
    # Subtracting the offset is a convention only if earlier formulas did it too.
    subtracted = [b for b in subject.unknowns if setting.offsets[negative(b)] > 1 and not setting.offsets[b]]
    for order in renamings:
        renamed = dict(zip(strangers, order, strict=False))
        for variant in (subject, *(replace(subject, negated=b) for b in subtracted)):
            claim = Relation.of(variant.lagrangian, "=", substitute(value, renamed))
            if outcome := setting.premises.prove(claim, definitions):
                for written, meant in renamed.items():
                    setting.vocabulary.rename(meant.name, written.name)
                setting.treat(variant)
                setting.premises.definitions.pop((link.relation.lhs.name, False), None)
                names = "".join(f", with {written} for {meant}" for written, meant in renamed.items())
                return replace(
                    outcome, reason=f"it is the Lagrangian of {subject.name}{names}", defines=not renamed
                )
    return None


def _substituted(value: Expr, used: set[Symbol], setting: Setting, subject: Subject) -> Outcome | None:
    """Once the notes have derived stationarity, a Lagrangian may have it put in part of the way."""
    if not setting.has_used_stationarity:
        return None
    allowed = subject.values if subject.unknowns <= used else subject.stationarity
    premises = [each for each in setting.premises.of_model if each.relation in allowed]
    claim = Relation.of(subject.lagrangian, "=", value)
    return setting.premises.prove(claim, [*setting.premises.behind(value), *premises])


def _after_substitution(value: Expr, setting: Setting, subject: Subject) -> Outcome | None:
    premises = [each for each in setting.premises.of_model if each.relation in subject.stationarity]
    claim = Relation.of(subject.lagrangian, "=", value)
    outcome = setting.premises.prove(claim, [*setting.premises.behind(value), *premises])
    return outcome and replace(
        outcome, reason=f"it is the Lagrangian of {subject.name} at its stationary point"
    )


def with_model_lagrangian(expression: Expr, setting: Setting, subject: Subject) -> Expr:
    """In ∂L/∂w, an L that the notes have not defined in terms of w is the model's."""
    if not isinstance(expression, Gradient):
        return rebuild(expression, lambda part: with_model_lagrangian(part, setting, subject))
    function, variable = expression.args
    name = leaf_of(function)
    assumed = any(each.relation.lhs == function for each in setting.premises.assumed)
    if (
        name
        and name[0] in _NAMES
        and not assumed
        and symbol_of(variable) in subject.unknowns | subject.multipliers
    ):
        is_defined = name in setting.premises.definitions
        if not is_defined or (
            symbol_of(variable) in subject.unknowns
            and leaf_of(variable) not in setting.premises.closure(function)
        ):
            return Gradient(subject.lagrangian, variable)
    return expression
