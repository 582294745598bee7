"""`symsvm.derive`: the checked derivation of a model or of a topic."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from symsvm.derivations.derivation import Derivation
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.models import load_model
from symsvm.derivations.language.writing import problem_text
from symsvm.derivations.model import Model
from symsvm.derivations.notation import Notation
from symsvm.derivations.statements import Problem, Step
from symsvm.documents.content import Document
from symsvm.documents.derivation import derivation_document, derivation_steps
from symsvm.documents.topics.registry import TOPICS, topic_document, topic_steps
from symsvm.documents.voice import Voice
from symsvm.writing import Documented, read_notation

if TYPE_CHECKING:
    from sympy import Expr

    from symsvm.derivations.kernels.catalogue import Kernel
    from symsvm.derivations.numeric.functions import Functions
    from symsvm.derivations.numeric.spaces import KernelChoice


def derive(model: str | os.PathLike[str] | Model, kernel: KernelChoice = None) -> Any:
    """Derive and check a model's dual, as a `Derived`, or a topic of the book, as a `DerivedTopic`.

    `model` is a built-in name, the path of a `.primal` file, a parsed model or a topic's name. `kernel`, such
    as `"rbf(sigma=2)"` or `{"z": "rbf"}`, is written into the kernel form, and `lambdify` uses it.
    """
    if isinstance(model, str) and model in TOPICS:
        if kernel is not None:
            raise InputError(f"the topic `{model}` takes no kernel. A model does, such as soft-margin.")
        return DerivedTopic(model, topic_steps(model))
    loaded = load_subject(model)
    kernels: tuple[Kernel, ...] = ()
    if kernel is not None:
        from symsvm.derivations.numeric.spaces import named_kernels

        kernels = named_kernels(loaded, kernel)
    derivation = derive_model(loaded)
    return Derived(derivation, kernels, derivation_steps(derivation, kernels))


def load_subject(model: str | os.PathLike[str] | Model) -> Model:
    """The model. An error over a bare name lists the topics too, since it may have been meant as one."""
    try:
        return load_model(model)
    except InputError as error:
        if not isinstance(model, str) or not model.replace("-", "").isalnum() or os.path.exists(model):  # noqa: PTH110
            raise
        raise InputError(f"{error.cause} The topics are {', '.join(TOPICS)}.", error.place) from None


@dataclass(frozen=True, repr=False)
class Derived(Documented):
    """A model's dual, and the checked steps that lead to it."""

    derivation: Derivation
    kernels: tuple[Kernel, ...]
    steps: tuple[Step, ...]

    @property
    def model(self) -> Model:
        return self.derivation.model

    @property
    def primal(self) -> Problem:
        """The model as a smooth minimisation, with slacks in place of `max` and `abs`."""
        return self.derivation.primal

    @property
    def lagrangian(self) -> Expr:
        return self.derivation.lagrangian

    @property
    def dual(self) -> Problem:
        return self.derivation.dual

    @property
    def decision(self) -> Expr | None:
        """The decision function in terms of the multipliers."""
        return self.derivation.decision

    def lambdify(
        self,
        *,
        kernel: KernelChoice = None,
        form: Literal["dual", "primal"] = "dual",
        given: Mapping[str, object] | None = None,
        **givens: object,
    ) -> Functions:
        """The problem on your data, as the arguments of `scipy.optimize.minimize`.

        Pass every given by name. `given={"lambda": 2}` is for names that Python or this method reserves.
        """
        from symsvm.derivations.numeric.functions import lambdify

        if twice := sorted(givens.keys() & (given or {}).keys()):
            raise InputError(f"`{twice[0]}` is given twice. Keep one.")
        kernels = (self.kernels or None) if kernel is None else kernel
        return lambdify(self.derivation, {**givens, **(given or {})}, kernels, form)

    def document(self) -> Document:
        return derivation_document(self.derivation, self.kernels)

    def to_json(self, *, lang: str = "en", notation: str | Notation | None = None) -> dict[str, Any]:
        voice = Voice(lang, read_notation(notation), [self.model])
        dual = {"dual": problem_text(self.dual), "dual_latex": voice.latex(self.dual)}
        return {"model": self.model.name, "steps": _described(self.steps, voice), **dual}

    def __repr__(self) -> str:
        return f"<derivation of {self.model.name}, in {len(self.steps)} steps>\n{problem_text(self.dual)}"


@dataclass(frozen=True, repr=False)
class DerivedTopic(Documented):
    """A chapter of the book, and its checked steps."""

    name: str
    steps: tuple[Step, ...]

    def document(self) -> Document:
        return topic_document(self.name)

    def to_json(self, *, lang: str = "en", notation: str | Notation | None = None) -> dict[str, Any]:
        return {"topic": self.name, "steps": steps_json(self.steps, lang=lang, notation=notation)}

    def __repr__(self) -> str:
        return f"<derivation of {self.name}, in {len(self.steps)} steps>"


def steps_json(
    steps: Iterable[Step], *, lang: str = "en", notation: str | Notation | None = None
) -> list[dict[str, str]]:
    return _described(steps, Voice(lang, read_notation(notation)))


def _described(steps: Iterable[Step], voice: Voice) -> list[dict[str, str]]:
    """Each step whole, even one that a document prints as the next line of a chain."""
    return [
        {"latex": voice.latex(step.statement), "reason": voice.plain(voice.reason(step)), "check": step.check}
        for step in steps
    ]
