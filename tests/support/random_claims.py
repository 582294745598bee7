"""Random relations in few symbols, so that a fair share of them follow from each other."""

from random import Random

from symsvm.derivations.errors import InputError
from symsvm.derivations.language.formulas import Scope, parse_declarations, parse_relation

SCOPE = Scope(parse_declarations("positive p, nonnegative q"), implicit=True)
LEAVES = [
    "a",
    "a",
    "b",
    "p",
    "q",
    "0",
    "1",
    "2",
    "-1",
    "c[i]",
    "c[j]",
    "y[i]",
    "norm(w)",
    "dot(w, x[i])",
    "m",
]
FORMS = [
    *["({} + {})", "({} - {})", "{}*{}", "{}*{}", "({})/({})", "({})^2", "-({})"] * 2,
    *[
        "abs({})",
        "max({}, {})",
        "min({}, {})",
        "sqrt({})",
        "exp({})",
        "sum(i, {})",
        "sum(i, {})",
        "norm(({})*w)",
    ],
]


def expression(random, depth, leaves):
    if depth == 0 or random.random() < 0.25:
        return random.choice(leaves)
    form = random.choice(FORMS)
    return form.format(*(expression(random, depth - 1, leaves) for _ in range(form.count("{}"))))


def random_claim(seed):
    """A claim and its premises. Some claims apply one function to both sides of a premise."""
    random = Random(seed)
    while True:
        leaves = random.sample(LEAVES, 4)
        signs = ["=", "=", "<=", ">=", "<", ">", "!="]
        rows = [
            (expression(random, 2, leaves), random.choice(signs), expression(random, 1, leaves))
            for _ in range(random.randint(1, 4))
        ]
        if len(rows) > 1 and random.random() < 0.6:
            form, other = random.choice(FORMS), expression(random, 1, leaves)
            left, sign, right = rows[1]
            rows[0] = (
                form.format(left, other),
                random.choice([sign, *signs[1:4]]),
                form.format(right, other),
            )
            rows[:2] = random.sample(rows[:2], 2)
        try:
            claim, *premises = (parse_relation(" ".join(row), SCOPE) for row in rows)
        except InputError:
            continue
        return claim, premises
