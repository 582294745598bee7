"""What is not convex, or not in the supported class, is refused with the term and a way out."""

import pytest

from symsvm import InputError, parse_model
from symsvm.derivations.duality.dualize import derive_model

HEAD = "index i in 1..m\ngiven vector x[i], label y[i], t[i], positive C = 1\n"
HINGE = "sum(i, max(0, 1 - y[i]*(dot(w, x[i]) + b)))"
RIDGE = "find vector w, b\nminimize 1/2*norm(w)^2 + "
BALL = "find vector c, r, xi[i]\nminimize r + C*sum(i, xi[i])\nxi[i] >= 0\n"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (f"find vector w, b\nminimize -norm(w)^2 + {HINGE}", r"4:11: `norm\(w\)\^2` is convex.*non-convex"),
        (f"find vector w, b\nmaximize norm(w)^2 - {HINGE}", r"4:10: `norm\(w\)\^2` is convex.*non-convex"),
        (
            f"find vector w, b\nminimize norm(w) + {HINGE}",
            r"4:10: `norm\(w\)` is outside.*Write `norm\(w\)\^2`",
        ),
        ("find vector w\nmaximize 1/norm(w)\ny[i]*dot(w, x[i]) >= 1", r"4:10: .*minimise `norm\(w\)\^2`"),
        (f"find vector w, b\nminimize {HINGE}", r"3:13: nothing penalises.*`1/2\*norm\(w\)\^2`"),
        (f"{RIDGE}-{HINGE}", r"4:34: `max\(0, .*non-convex"),
        (f"{RIDGE}sum(i, min(1, max(0, 1 - y[i]*(dot(w, x[i]) + b))))", r"4:33: `min\(1, .* is concave"),
        (f"{RIDGE}sum(i, max(0, 1 - abs(dot(w, x[i]) + b)))", r"4:44: `abs\(.*non-convex"),
        (f"{RIDGE}sum(i, abs(abs(dot(w, x[i]) + b) - 1))", r"4:33: .*Try max\(0, …\)"),
        (f"{RIDGE}sum(i, t[i]*abs(dot(w, x[i]) + b))", "4:38: .*Declare `t` as `positive` or `nonnegative`"),
        (f"{RIDGE}sum(i, y[i]*(dot(w, x[i]) + b)^2)", r"4:38: .*`y\[i\]`, which may have either sign"),
        (f"{RIDGE}sum(i, exp(-y[i]*(dot(w, x[i]) + b)))", r"4:33: `exp\(.*outside the supported class"),
        (f"{RIDGE}{HINGE} + b^4", r"`b\^4` is outside"),
        (f"{RIDGE}sum(i, max(-1, t[i] - dot(w, x[i]) - b)^2)", r"Square max\(0, …\) instead"),
        (f"find r\n{RIDGE}{HINGE} + r*b", r"5:72: `r\*b` multiplies unknowns"),
        (
            f"find vector v\n{RIDGE}{HINGE} + 1/2*norm(v)^2 + 2*dot(w, v)",
            r"`dot\(w, v\)` multiplies unknowns",
        ),
        (f"{RIDGE}{HINGE}\nnorm(w)^2 = 1", "5:1: .*Relax `=`"),
        (f"{RIDGE}{HINGE}\nnorm(w)^2 >= 1", r"5:1: `norm\(w\)\^2` is convex"),
        (f"{RIDGE}{HINGE}\nnorm(w)^2 <= 1", "5:1: .*Move the square into the objective"),
        (
            f"{RIDGE}{HINGE}\n(dot(w, x[i]) + b)^2 <= 4",
            r"5:1: with `\(dot\(w, x\[i\]\) \+ b\)\^2`.*Bound abs",
        ),
        (f"{BALL}norm(x[i] - c)^2 <= r + xi[i]\nr >= 0", "7:1: .*Leave `r` free"),
        (
            "find a[i]\nminimize sum(i, j, a[i]*a[j]*dot(x[i], x[j]))\na[i] >= 1",
            "4:20: .*in a vector unknown",
        ),
        ("find a[i]\nminimize norm(sum(i, a[i]*x[i]))^2\na[i] >= 1", "3:6: .*in a vector unknown"),
        (
            f"given vector a\nfind vector w, b, r\nminimize norm(w - r*a)^2 + {HINGE}",
            "4:19: `r` shifts the square that holds `w`",
        ),
        (f"{RIDGE}{HINGE}\nC >= 1", "5:1: this constraint does not depend on any unknown"),
        (f"find r\n{RIDGE}{HINGE} - r", "3:6: no constraint holds `r` back"),
        (
            f"{BALL}norm(x[i] - c)^2 <= r^2 + xi[i]",
            r"6:21: `r\^2` is convex.*let a new unknown stand for `r\^2`",
        ),
        (f"{BALL}y[i]*(norm(x[i] - c)^2 - r) <= xi[i]", r"6:7: .*`y\[i\]`, which may have either sign"),
        (f"find label h[i]\n{RIDGE}{HINGE}", "3:12: .*non-convex"),
    ],
)
def test_a_model_outside_the_class_is_refused(model, message):
    with pytest.raises(InputError, match=message):
        derive_model(parse_model(HEAD + model))


def test_a_cross_term_is_accepted_when_the_whole_is_convex():
    model = parse_model(f"{HEAD}find vector v\n{RIDGE}{HINGE} + norm(v)^2 - dot(w, v)")
    assert [each.unknown.name for each in derive_model(model).eliminated] == ["v", "w"]
