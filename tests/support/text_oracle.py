"""A model's text solved by CVXPY. Python's own parser reads it, so nothing is shared with symsvm."""

import ast
import itertools
import operator
import re
from fractions import Fraction
from functools import reduce

import cvxpy as cp
import numpy as np

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.GtE: operator.ge,
    ast.LtE: operator.le,
    ast.Eq: operator.eq,
}
SIZES = {"m": 6, "n": 3}
DIMENSION = 2


def lines_of(text):
    return [
        line.strip() for line in re.sub(r"#.*", "", text).replace("\n    ", " ").splitlines() if line.strip()
    ]


def size_of(index, text):
    declared = dict(re.findall(r"index (\w+) in 1\.\.(\w+)", text))
    return SIZES[declared.get(index, "m")]


def declared(text, keyword):
    """Each name of the `given` or `find` lines, with its kind, shape and default."""
    for line in lines_of(text):
        if line.startswith(f"{keyword} "):
            pattern = r"(?:(vector|label|positive|nonnegative) )?(\w+)(?:\[(.*?)\])?(?: = ([\d/.]+))?"
            for kind, name, indices, default in re.findall(pattern, line[len(keyword) :]):
                shape = tuple(size_of(index, text) for index in indices.replace(",", " ").split())
                yield name, kind, shape, default


def random_givens(text, seed):
    """Small decimal data for every given, so that exact mode can read it too."""
    random = np.random.default_rng(seed)
    givens = {}
    for name, kind, shape, default in declared(text, "given"):
        if default:
            givens[name] = float(Fraction(default))
        elif kind == "label":
            givens[name] = random.permutation(np.resize([1.0, -1.0], shape))
        elif kind in ("positive", "nonnegative"):
            givens[name] = random.integers(kind == "positive", 4, shape) / 2
        else:
            givens[name] = random.normal(size=(*shape, DIMENSION) if kind == "vector" else shape).round(1)
    return givens


def optimum(text, givens):
    """CVXPY's status and optimal value. It raises `DCPError` where its rules cannot show convexity."""
    names = {**SIZES, **givens}
    width = next(
        np.shape(givens[name])[-1] for name, kind, _, _ in declared(text, "given") if kind == "vector"
    )
    for name, kind, shape, _ in declared(text, "find"):
        names[name] = cp.Variable(width if kind == "vector" else shape, nonneg=kind == "nonnegative")
    constraints = []
    for line in lines_of(text):
        keyword, _, rest = line.partition(" ")
        if keyword in ("minimize", "maximize"):
            sense = cp.Minimize if keyword == "minimize" else cp.Maximize
            objective = sense(evaluate(parse(rest), names, text))
        elif keyword not in ("index", "given", "find", "decision"):
            constraints += constraints_of(parse(line.rpartition(":")[2]), names, text)
    problem = cp.Problem(objective, constraints)
    problem.solve(solver=cp.CLARABEL)
    return problem.status, problem.value


def parse(formula):
    python = re.sub(r"(?<![<>])=", "==", formula.strip()).replace("^", "**").replace("lambda", "lambda_")
    return ast.parse(python, mode="eval").body


def free_indices(node, bound=frozenset()):
    if isinstance(node, ast.Call) and node.func.id == "sum":
        return free_indices(node.args[-1], bound | {binder.id for binder in node.args[:-1]})
    if isinstance(node, ast.Subscript):
        return {name.id for name in ast.walk(node.slice) if isinstance(name, ast.Name)} - bound
    return {index for child in ast.iter_child_nodes(node) for index in free_indices(child, bound)}


def assignments(indices, names, text):
    for values in itertools.product(*(range(size_of(index, text)) for index in indices)):
        yield {**names, **dict(zip(indices, values, strict=True))}


def constraints_of(node, names, text):
    for scope in assignments(sorted(free_indices(node)), names, text):
        sides = [evaluate(side, scope, text) for side in (node.left, *node.comparators)]
        for sign, left, right in zip(node.ops, sides, sides[1:], strict=False):
            yield OPERATORS[type(sign)](cp.Constant(0) + left, right)


def evaluate(node, names, text):
    def value(part):
        return evaluate(part, names, text)

    match node:
        case ast.Constant():
            return node.value
        case ast.Name():
            return names[node.id.replace("lambda_", "lambda")]
        case ast.Tuple():
            return tuple(map(value, node.elts))
        case ast.Subscript():
            return value(node.value)[value(node.slice)]
        case ast.UnaryOp():
            return -value(node.operand)
        case ast.BinOp(op=ast.Pow(), left=ast.Call(func=ast.Name(id="norm")), right=ast.Constant(value=2)):
            return cp.sum_squares(value(node.left.args[0]))
        case ast.BinOp(op=ast.Pow()):
            return value(node.left) ** value(node.right)
        case ast.BinOp():
            return OPERATORS[type(node.op)](value(node.left), value(node.right))
        case ast.Call(func=ast.Name(id="sum")):
            scopes = assignments([binder.id for binder in node.args[:-1]], names, text)
            return reduce(operator.add, (evaluate(node.args[-1], scope, text) for scope in scopes))
        case ast.Call(func=ast.Name(id="dot")):
            left, right = map(value, node.args)
            return cp.sum_squares(left) if left is right else left @ right
    functions = {"max": cp.maximum, "min": cp.minimum, "abs": cp.abs, "norm": cp.norm, "exp": cp.exp}
    return functions[node.func.id](*map(value, node.args))
