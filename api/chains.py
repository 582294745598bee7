"""Write your own derivation: you choose each move, and symsvm computes and checks the line."""

from typing import Any

from sympy import Expr

from symsvm.derivations.algebra.nodes import Dot, Norm
from symsvm.derivations.chains import chain, problems
from symsvm.derivations.chains.facts import Facts
from symsvm.derivations.errors import CheckFailed
from symsvm.derivations.language.formulas import parse_declarations
from symsvm.derivations.notation import Notation
from symsvm.derivations.statements import Step
from symsvm.documents.content import Block, Display, Document, Paragraph, Steps, say
from symsvm.documents.maths.boxes import glue
from symsvm.documents.voice import Voice
from symsvm.writing import Documented, Written, read_notation

__all__ = ["Chain", "CheckFailed", "ProblemChain", "document", "dot", "expression", "norm", "symbols"]


class _Shown(Documented):
    steps: tuple[Step, ...]

    def document(self) -> Document:
        return Document(say("chains.title"), self.blocks(), numbered=False)

    def blocks(self) -> list[Block]:
        return [Steps(self.steps)]

    def latex(self, notation: str | Notation | None = None) -> str:
        """The lines as one `aligned` environment, to paste into a display."""
        voice, lines = Voice(notation=read_notation(notation)), []
        for step in self.steps:
            rows = voice.rows(step.statement)
            lines += [
                f"{'' if step.continues else glue(row.left).latex} & {glue(row.right).latex}".strip()
                for row in rows
            ]
        return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"

    def to_json(self, lang: str = "en", notation: str | None = None) -> dict[str, Any]:
        from symsvm.deriving import steps_json

        return {"steps": steps_json(self.steps, lang=lang, notation=notation)}


class Chain(chain.Chain, _Shown):
    __doc__ = chain.Chain.__doc__

    def blocks(self) -> list[Block]:
        return super().blocks() if self.steps else [Display([self.line])]


class ProblemChain(problems.ProblemChain, _Shown):
    __doc__ = problems.ProblemChain.__doc__


def document(title: str, *parts: str | Chain | ProblemChain) -> Written:
    """One document from paragraphs of plain text and chains, in order."""
    blocks = [
        block
        for part in parts
        for block in (part.blocks() if isinstance(part, _Shown) else [Paragraph([str(part)])])
    ]
    return Written(Document(title, blocks, numbered=False))


def symbols(declarations: str) -> tuple[Expr, ...]:
    """SymPy symbols from declarations such as "vector w, vector x, b, positive c"."""
    return tuple(declaration.entry for declaration in parse_declarations(declarations).values())


def expression(text: str, given: str = "") -> Expr:
    """A formula of the model language, as a SymPy expression."""
    return Facts().declaring(given).term(text)


def dot(left: Expr, right: Expr) -> Expr:
    return Dot(left, right)


def norm(vector: Expr) -> Expr:
    return Norm(vector)
