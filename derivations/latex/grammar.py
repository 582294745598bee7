"""The grammar of the mathematics: sums of products of factors."""

from __future__ import annotations

from dataclasses import replace

import sympy
from sympy import Abs, Add, Expr, Function, Max, Min, S, Symbol

from symsvm.derivations.algebra.nodes import Dot, Feature, Gradient, KernelValue, Norm, is_vector, real
from symsvm.derivations.algebra.written import negative, over, plus
from symsvm.derivations.errors import InputError
from symsvm.derivations.language.numbers import bounded_power, exact_number
from symsvm.derivations.latex import marks
from symsvm.derivations.latex.fences import (
    ABSOLUTE,
    ANGLE,
    BRACKETS,
    NORM,
    Atom,
    Atoms,
    spelling,
    split,
    unbraced,
)
from symsvm.derivations.latex.names import Named, Names
from symsvm.derivations.latex.products import Factor, multiply
from symsvm.derivations.latex.scripts import Cursor, Scripts, lettered, only_lettered
from symsvm.derivations.latex.summation import extended, read_limits, sum_of
from symsvm.derivations.latex.tokens import DEEPEST_NESTING, Token, too_deep

_TIMES = (r"\cdot", r"\times", "*", ".")
_TRANSPOSE = ("T", r"\top", "t", "'", r"\prime", "@tr")
_DIFFERENTIALS = (r"\partial", "d", r"\delta")
_FEATURE_MAPS = ("phi", "Phi", "psi", "Psi")
_KERNELS = ("K", "k", "kappa")
_UNREAD = {
    marks.DOTS: "an ellipsis",
    r"\pm": "±",
    r"\mp": "∓",
    r"\int": "an integral",
    r"\prod": "a product Π",
}


class Grammar:
    """Reads the sides of one formula. `arguments` records the lists of variables in `L(w, b, \\alpha)`."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.arguments: dict[Symbol, tuple[Expr, ...]] = {}
        self._depth = 0
        self._after_bare_sum = False

    def expression(self, atoms: Atoms, anchor: Token) -> Expr:
        if len(fraction := split(atoms, r"\over")) == 2:
            return self._quotient(fraction[0], fraction[1], anchor)
        cursor = Cursor(atoms, anchor)
        terms: list[Expr] = []
        ends_in_sum = False
        while cursor.peek() or cursor.at == 0:
            start, token = cursor.at, cursor.token
            term = self._signed_term(cursor)
            if terms and term != 0 and is_vector(term) != is_vector(terms[-1]):
                raise self.names.mismatch("this adds a vector to a number.", token, *terms, term)
            if term != 0:
                count, terms = (
                    len(terms),
                    extended(terms, term, self.names) if ends_in_sum else [*terms, term],
                )
                ends_in_sum = len(terms) == count or any(
                    each.text == r"\sum" for each in atoms[start : cursor.at]
                )
        return plus(*terms)

    def number(self, atoms: Atoms, anchor: Token) -> Expr:
        return self._as_number(self.expression(atoms, anchor), anchor)

    def _as_number(self, value: Expr, token: Token) -> Expr:
        if is_vector(value):
            raise self.names.mismatch("a vector stands where a number is needed.", token, value)
        return value

    def _as_vector(self, value: Expr, token: Token) -> Expr:
        if not is_vector(value):
            cause = "a number stands where a vector is needed. Declare the vector, as in `vector u`."
            raise self.names.mismatch(cause, token, value)
        return value

    def _signed_term(self, cursor: Cursor) -> Expr:
        flips = 0
        while sign := cursor.accept("+", "-") or _empty_group(cursor):
            flips += sign.text == "-"
        term = self._term(cursor)
        return negative(term) if flips % 2 else term

    def _term(self, cursor: Cursor) -> Expr:
        factors = [self._factor(cursor)]
        while cursor.peek() not in ("", "+", "-"):
            if slash := cursor.accept("/"):
                factors.append(
                    Factor(self._inverse(self._divisor(cursor, factors), slash.token), slash.token)
                )
            elif not _empty_group(cursor):
                dotted = bool(cursor.accept(*_TIMES))
                if dotted and cursor.accept("-"):
                    factors.append(Factor(S.NegativeOne, cursor.token))
                factors.append(replace(self._factor(cursor), dotted=dotted))
        return multiply(factors, self.names)

    def _divisor(self, cursor: Cursor, before: list[Factor]) -> Expr:
        """`x/2σ²` divides by 2σ², but `1/2‖w‖²` only by 2."""
        factors = [self._factor(cursor)]
        is_ratio = factors[0].value.is_number and before[-1].value.is_number
        while marks.is_letter(cursor.peek()) and not is_ratio:
            start = cursor.at
            factors.append(self._factor(cursor))
            if is_vector(factors[-1].value):
                cursor.at, factors = start, factors[:-1]
                break
        if len(factors) > 1 or marks.is_letter(cursor.peek()):
            self.names.doubts.append("it is unclear how much the slash divides by")
        return multiply(factors, self.names)

    def _inverse(self, value: Expr, token: Token) -> Expr:
        if self._as_number(value, token) == 0:
            raise InputError("this divides by zero.", token.place)
        return over(S.One, value)

    def _quotient(self, above: Atoms, below: Atoms, token: Token) -> Expr:
        factors = self.expression(above, token), self._inverse(self.expression(below, token), token)
        return multiply([Factor(each, token) for each in factors], self.names)

    def _factor(self, cursor: Cursor) -> Factor:
        token = cursor.token
        self._depth += 1
        try:
            if self._depth > DEEPEST_NESTING:
                raise too_deep(token)
            factor = self._symbol(cursor) or self._scripted(
                Factor(self._primary(cursor), token), cursor.scripts()
            )
            if cursor.accept("!"):
                factor.value = sympy.factorial(self._as_number(factor.value, token), evaluate=False)
            return factor
        except InputError as error:
            raise error if error.place else InputError(error.cause, token.place) from None
        finally:
            self._depth -= 1

    def _scripted(self, factor: Factor, scripts: Scripts) -> Factor:
        for script in scripts.below:
            if spelling(script) == "+":
                factor.value = Max(0, self._as_number(factor.value, factor.token), evaluate=False)
            elif not (isinstance(factor.value, Norm | Dot) and spelling(script) in ("2", "H", "F", "K")):
                raise InputError(f"cannot read the subscript `{spelling(script)}` here.", factor.token.place)
        for script in scripts.above:
            self._raise(factor, script)
        return factor

    def _raise(self, factor: Factor, script: Atoms) -> None:
        text, token = spelling(script), factor.token
        if text in _TRANSPOSE and (is_vector(factor.value) or text in ("T", r"\top")):
            doubt = self.names.mismatch("a number is transposed.", token, factor.value)
            if not is_vector(factor.value) and doubt.suspects:
                raise doubt
            factor.transposed = not factor.transposed
        elif text == "+":
            factor.value = Max(0, self._as_number(factor.value, token), evaluate=False)
        elif text == "2" and is_vector(factor.value):
            if self.names.mismatch("", token, factor.value).suspects and "w" not in str(factor.value):
                self.names.doubts.append("a squared vector may be a number")
            factor.value = bounded_power(Norm(factor.value), S(2))
        else:
            factor.value = bounded_power(self._as_number(factor.value, token), self.number(script, token))

    def _primary(self, cursor: Cursor) -> Expr:
        if marks.is_digit(cursor.peek()) or (cursor.peek() == "." and marks.is_digit(cursor.peek(1))):
            return _numeral(cursor)
        atom = cursor.take()
        text, token = atom.text, atom.token
        if text in (*BRACKETS, "{", ANGLE, ABSOLUTE, NORM):
            return self._fenced(atom)
        if text == r"\frac":
            return self._fraction(cursor, token)
        if text == r"\sum":
            return self._sum(cursor, token)
        if text in (r"\nabla", r"\partial"):
            return self._gradient(cursor, token)
        if text in marks.FUNCTIONS:
            return self._function(cursor, token)
        if text == r"\sqrt":
            degree = self.number(root.inside, token) if (root := cursor.accept("[")) else S(2)
            return bounded_power(self.number(cursor.argument(), token), self._inverse(degree, token))
        if text == r"\binom":
            top, bottom = (self.number(cursor.argument(), token) for _ in range(2))
            return sympy.binomial(top, bottom, evaluate=False)
        if text == r"\infty":
            return S.Infinity
        raise InputError(_why_unread(text), token.place)

    def _fenced(self, fence: Atom) -> Expr:
        token = fence.token
        parts = [self.expression(part, token) for part in split(fence.inside, ",")]
        if len(parts) == 2 and (fence.text == ANGLE or (fence.text == "(" and all(map(is_vector, parts)))):
            self.names.doubts += ["a pair in brackets may be no inner product"] if fence.text == "(" else []
            return Dot(*(self._as_vector(part, token) for part in parts))
        if len(parts) > 1:
            raise InputError("lists, points and sets are not read.", token.place)
        if (
            fence.text == NORM
            and not is_vector(parts[0])
            and not self.names.mismatch("", token, *parts).suspects
        ):
            if not self.names.vocabulary.guesses:
                self._as_vector(parts[0], token)
        elif fence.text == NORM or (fence.text == ABSOLUTE and is_vector(parts[0])):
            return Norm(self._as_vector(parts[0], token))
        if fence.text in (ABSOLUTE, NORM):
            return parts[0] if isinstance(parts[0], Norm) else Abs(parts[0], evaluate=False)
        if fence.text == "{" and isinstance(parts[0], Add):
            self.names.doubts.append("braces that do not print are read as brackets")
        return parts[0]

    def _fraction(self, cursor: Cursor, token: Token) -> Expr:
        above, below = cursor.argument(), cursor.argument()
        mark = above[0].text if above and len(below) > 1 and above[0].text == below[0].text else ""
        is_letter = mark != r"\partial" and mark.lstrip("\\") in {
            *self.names.vocabulary.symbols,
            *self.names.vocabulary.declarations,
        }
        if mark not in _DIFFERENTIALS or is_letter or below[1].text in ("_", "^", "+", "-", NORM):
            return self._quotient(above, below, token)
        variable = self._variable(below[1:], token)
        if len(above) > 1 and above[1].text == "^":
            raise InputError("second derivatives are not read.", token.place)
        return Gradient(self.number(above[1:], token) if above[1:] else self._operand(cursor), variable)

    def _gradient(self, cursor: Cursor, token: Token) -> Expr:
        scripts = cursor.scripts()
        if scripts.below and not scripts.above:
            variable = self._variable(scripts.below[0], token)
            return Gradient(self._operand(cursor), variable)
        function = self._as_number(self._factor(cursor).value, token)
        if token.text == r"\partial" and cursor.accept("/") and cursor.accept(r"\partial"):
            start = cursor.at
            lettered(cursor)
            return Gradient(function, self._variable(cursor.atoms[start : cursor.at], token))
        if isinstance(function, Function) and len(function.args) == 1 and not scripts.above:
            return (
                Gradient(function, function.args[0])
                if function.args[0].is_Symbol
                else self._no_variable(token)
            )
        return self._no_variable(token)

    def _no_variable(self, token: Token) -> Expr:
        raise InputError("it is unclear which variable this derivative is taken in.", token.place)

    def _variable(self, atoms: Atoms, token: Token) -> Expr:
        written = only_lettered(atoms, token)
        named = self.names.identify(written) if written else None
        if not named or any(spelling(power) not in _TRANSPOSE for power in named.powers):
            return self._no_variable(token)
        return self.names.value(named)

    def _operand(self, cursor: Cursor) -> Expr:
        """What an operator written in front applies to: the rest of the term."""
        token, is_fenced = cursor.token, cursor.peek() in BRACKETS
        value = self._as_number(self._term(cursor), token)
        if cursor.peek() and not is_fenced and not isinstance(value, Symbol | Function):
            self.names.doubts.append("a derivative has no brackets to show where it ends")
        return value

    def _sum(self, cursor: Cursor, token: Token) -> Expr:
        names, outside, awaited = self.names, self.names.bound, self._after_bare_sum
        limits = read_limits(cursor.scripts(), token, names, lambda atoms: self.number(atoms, token))
        size = limits.high if limits.high in names.vocabulary.sizes.values() else None
        self._after_bare_sum = not limits.letters and cursor.peek() == r"\sum"
        names.bound = {**outside, **dict.fromkeys(limits.letters, size)}
        try:
            doubts, is_braced = len(names.doubts), cursor.peek() == "{"
            body = self._signed_term(cursor)
            names.doubts[doubts:] = [
                each for each in names.doubts[doubts:] if not (is_braced and "braces" in each)
            ]
            return sum_of(body, limits, token, names, awaited)
        finally:
            names.bound = outside

    def _function(self, cursor: Cursor, token: Token) -> Expr:
        name, scripts = token.text[1:], cursor.scripts()
        if scripts.below or any(spelling(power) == "-1" for power in scripts.above):
            what = f"a {name}imum over a set" if name in ("max", "min") else f"this form of {name}"
            raise InputError(f"{what} is not read.", token.place)
        given = unbraced(cursor.atoms[cursor.at : cursor.at + 1])
        if len(given) == 1 and given[0].text in BRACKETS:
            given = given[0].inside
        if cursor.peek() in (*BRACKETS, "{"):
            cursor.take()
            arguments = [self.number(part, token) for part in split(given, ",")]
        else:
            arguments = [self._as_number(self._factor(cursor).value, token)]
            if cursor.peek() not in ("", "+", "-"):
                self.names.doubts.append(f"{name} has no brackets to show where it ends")
        if (len(arguments) > 1) != (name in ("max", "min")):
            raise InputError(f"{name} has the wrong number of arguments.", token.place)
        function = {"max": Max, "min": Min}.get(name) or getattr(sympy, name)
        return self._scripted(Factor(function(*arguments, evaluate=False), token), scripts).value

    def _symbol(self, cursor: Cursor) -> Factor | None:
        """A letter: a symbol, an entry, or a function with its arguments."""
        written = lettered(cursor)
        if written is None:
            return None
        named, vocabulary = self.names.identify(written), self.names.vocabulary
        token, powers = named.token, Scripts(above=named.powers)
        is_free = named.name not in vocabulary.declarations
        if named.name == "e" and is_free and named.powers and not named.subscripts and not token.bold:
            if spelling(named.powers[0]) in _TRANSPOSE[:2]:
                raise InputError("matrix forms are not read.", token.place)
            return Factor(sympy.exp(self.number(named.powers[0], token), evaluate=False), token)
        if named.name == "pi" and is_free and not named.subscripts:
            return self._scripted(Factor(S.Pi, token), powers)
        if named.name == "delta" and len(named.subscripts) == 2 and is_free:
            return self._scripted(
                Factor(sympy.KroneckerDelta(*map(self.names.index, named.subscripts)), token), powers
            )
        fence = unbraced(cursor.atoms[cursor.at : cursor.at + 1])
        if len(fence) == 1 and fence[0].text == "(" and (call := self._call(named, fence[0])):
            cursor.take()
            return self._scripted(self._scripted(Factor(call, token), powers), cursor.scripts())
        if (
            marks.is_remark(token.text)
            and len(cursor.atoms) > 1
            and named.name not in vocabulary.symbols
            and is_free
        ):
            raise InputError(_why_unread(token.text), token.place)
        if named.name in vocabulary.functions and is_free and not named.subscripts and named.name != "y":
            return self._scripted(
                Factor(Function(named.name)(*vocabulary.functions[named.name]), token), powers
            )
        if self._is_transposed_by_prime(named, cursor):
            name, stem = vocabulary.meaning(written.letter, named.parts[:-1])
            return Factor(self.names.value(replace(named, name=name, stem=stem)), token, transposed=True)
        return self._scripted(Factor(self.names.value(named), token), powers)

    def _is_transposed_by_prime(self, named: Named, cursor: Cursor) -> bool:
        """Whether the prime of `w'x` transposes, which it does unless w′ has been introduced."""
        vocabulary = self.names.vocabulary
        is_known = named.name in vocabulary.symbols or named.name in vocabulary.declarations
        if (
            named.parts[-1:] != ["prime"]
            or is_known
            or named.powers
            or not is_vector(self.names.value(named))
        ):
            return False
        primes = sum(
            atom.text == "'" and cursor.atoms[at - 1].text == "b" for at, atom in enumerate(cursor.atoms)
        )
        return not primes and (marks.is_letter(cursor.peek()) or cursor.peek() in ("{", "(", r"\sum"))

    def _call(self, named: Named, fence: Atom) -> Expr | None:
        """`f(x)` as a function's value. None where the bracket is a factor, as in `y(wx + b)`."""
        names, vocabulary, token = self.names, self.names.vocabulary, fence.token
        parts = split(fence.inside, ",", "|")
        letters = [only_lettered(part, token) for part in parts]
        lone = [each for each in (names.identify(w) for w in letters if w) if not each.powers]
        is_map = named.stem in _FEATURE_MAPS and named.name not in vocabulary.declarations
        formal = vocabulary.functions.get(named.name)
        is_defined = formal is not None and len(formal) == len(parts) + len(named.subscripts)
        if len(parts) == 1 and not is_map and not is_defined:
            is_symbol = named.name in vocabulary.declarations or named.name in vocabulary.symbols
            is_symbol = is_symbol or named.stem in ("w", "x", "z", "y") or named.name in vocabulary.families
            is_score = named.name == "y" and not named.subscripts and bool(lone) and lone[0].stem == "x"
            is_list = bool(lone) and (
                named.stem == "L" or (named.name not in vocabulary.declarations and self._is_family(lone[0]))
            )
            is_call = not is_symbol and (
                bool(lone) or named.stem in ("f", "g", "h") or named.token.text[0] in '@"'
            )
            if not (is_call or is_score or is_list):
                return None
        if (
            len(lone) == len(parts)
            and (len(lone) > 2 or any(map(self._is_family, lone)) or (named.stem, lone[0].stem) == ("L", "w"))
            and not is_map
        ):
            return self._function_of_variables(named, [names.value(each, whole_family=True) for each in lone])
        arguments = [self.expression(part, token) for part in parts]
        if is_map and len(parts) == 1:
            kernel = (
                "_".join(("K", *named.parts, *named.subscripts)) if named.stem.lower() == "phi" else "K_psi"
            )
            return Feature(Symbol(kernel), self._as_vector(arguments[0], token))
        if named.stem in _KERNELS and len(parts) == 2:
            kernel = "_".join(("K", *named.parts, *named.subscripts))
            return KernelValue(Symbol(kernel), *(self._as_vector(each, token) for each in arguments))
        return Function(named.name)(*arguments, *map(names.index, named.subscripts))

    def _is_family(self, named: Named) -> bool:
        """Whether a letter with no index stands for all of its entries, as α does in W(α)."""
        vocabulary = self.names.vocabulary
        declared = vocabulary.declarations.get(named.stem)
        is_family = bool(declared.indices) if declared else named.stem in {*vocabulary.families, "alpha"}
        return (
            is_family
            and not named.subscripts
            and named.stem not in ("x", "y", "z")
            and not (declared and declared.kind == "vector")
        )

    def _function_of_variables(self, named: Named, variables: list[Expr]) -> Expr:
        """`L(w, b, α)` is the quantity L, unless the formula has L at other values too."""
        symbol = real(named.name)
        if self.arguments.setdefault(symbol, tuple(variables)) != tuple(variables):
            self.names.doubts.append(f"`{named.name}` is taken at two different points")
            return real(f"{named.name}({', '.join(map(str, variables))})")
        return symbol


def _empty_group(cursor: Cursor) -> Atom | None:
    return cursor.take() if cursor.peek() == "{" and not cursor.atoms[cursor.at].inside else None


def _numeral(cursor: Cursor) -> Expr:
    digits = ""
    while True:
        is_point = spelling(cursor.atoms[cursor.at : cursor.at + 1]) in (".", ",") and cursor.peek() != ","
        if marks.is_digit(cursor.peek()):
            digits += cursor.take().text
        elif is_point and "." not in digits and marks.is_digit(cursor.peek(1)):
            digits += "."
            cursor.take()
        else:
            return exact_number(digits)


def _why_unread(text: str) -> str:
    if marks.is_remark(text):
        return f"the words “{text[1:].strip()}” stand inside the formula."
    if text.startswith(r"\begin"):
        return f"the environment `{text[7:-1]}` is not read inside a formula."
    if text in _UNREAD:
        return f"{_UNREAD[text]} is not read."
    if text[1:].isalpha() and text not in marks.RELATIONS | marks.OPERATORS:
        return f"`{text}` is not a macro that is known here. Define it with \\newcommand."
    return f"`{text}` is not expected here."
