"""A model's derivation reads well, fits the page, and can be checked again after it is written."""

import re

import pytest
from typesetting import needs_tex, typeset
from variants import VARIANTS

import symsvm
from symsvm.derivations.language.models import builtin_models
from symsvm.derivations.statements import Implication
from symsvm.documents.content import Document, Section, Text
from symsvm.documents.voice import Voice
from symsvm.writing import Written

NOTATION = r"w=\theta, b=\theta_0, alpha=\lambda, m=n, dot=transpose, index=super, vector=bold"

LONG_NAMES = """# 100% of $names & <words>
index sample in 1..number_of_samples
given vector measurements[sample], label diagnosis[sample]
given positive price_of_a_misclassified_training_sample = 1
find vector coefficients, intercept, año[sample]
minimize 1/2*norm(coefficients)^2 + price_of_a_misclassified_training_sample*sum(sample, año[sample]^2)
multiplier: diagnosis[sample]*(dot(coefficients, measurements[sample]) + intercept) >= 1 - año[sample]
decision dot(coefficients, measurements) + intercept
"""


def derived(name, **options):
    return symsvm.derive(symsvm.parse_model(VARIANTS[name]) if name in VARIANTS else name, **options)


def flat(text):
    return " ".join(text.split())


def test_the_soft_margin_reads_as_the_textbook_does():
    text = flat(derived("soft-margin").text(width=110))
    lines = [
        "½‖w‖² + C Σᵢ ξᵢ",
        "w = Σᵢ αᵢyᵢxᵢ",
        "Σᵢ αᵢyᵢ = 0",
        "Σᵢ αᵢ − ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼ⟨xᵢ, xⱼ⟩",
        "0 ≤ αᵢ ≤ C, i = 1, …, m",
        "αᵢαⱼyᵢyⱼK(xᵢ, xⱼ)",
        "0 < αᵢ < C ξᵢ = 0 and yᵢ(⟨w, xᵢ⟩ + b) = 1",
        "f(x) = Σᵢ αᵢyᵢK(xᵢ, x) + b",
    ]
    assert re.search(".*".join(map(re.escape, lines)), text)


@pytest.mark.parametrize("name", [*builtin_models(), "universum", "weighted-ridge", "maximised", "pinball"])
def test_every_step_is_shown_with_a_reason_in_prose(name):
    derivation, voice = derived(name), Voice("es")
    assert all(isinstance(voice.reason(step), Text) for step in derivation.steps)
    text = derivation.text(lang="es", width=80)
    cases = sum(step.why.startswith("case-") for step in derivation.steps)
    assert len(re.findall(r"^\(\d+\)", text, re.MULTILINE)) == len(derivation.steps) - cases
    assert max(map(len, text.splitlines())) <= 80


def test_editing_the_primal_changes_the_document():
    text = symsvm.derive("soft-margin").model.text.replace("C*sum(i, xi[i])", "C*sum(i, xi[i]^2)")
    written = flat(symsvm.derive(symsvm.parse_model(text)).text())
    assert "(1/(4C)) Σᵢ αᵢ²" in written and "αᵢ ≤ C" not in written


@pytest.mark.parametrize(
    ("name", "kernel", "expected"),
    [
        ("soft-margin", "rbf(gamma=2)", "f(x) = Σᵢ αᵢyᵢ exp(−2‖xᵢ − x‖²) + b"),
        ("svdd", "rbf(gamma=2)", "max Σᵢ αᵢ − Σᵢ Σⱼ αᵢαⱼ exp(−2‖xᵢ − xⱼ‖²)"),
        ("hard-margin", "sigmoid", "has not been proved positive semidefinite"),
        ("privileged", {"z": "rbf"}, "K_z(x, z) = exp(−γ_K ‖x − z‖²)"),
    ],
)
def test_the_chosen_kernel_is_written_in(name, kernel, expected):
    assert expected in flat(derived(name, kernel=kernel).text(width=110))


def test_a_symbol_that_the_notation_displaces_is_explained():
    text = flat(derived("kernel-ridge").text(notation=r"alpha=\lambda"))
    assert "writes λ̃ for what is usually λ" in text and "λ̃‖w‖²" in text


@needs_tex
@pytest.mark.parametrize(
    ("style", "options"), [("article", {}), ("beamer", {"lang": "es"}), ("fragment", {"notation": NOTATION})]
)
def test_no_line_passes_the_margin(style, options, tmp_path):
    models = [
        derived("nu-svr", kernel="rbf"),
        derived("universum"),
        symsvm.derive(symsvm.parse_model(LONG_NAMES)),
    ]
    sections = [Section(each.title, each.blocks) for each in (model.document() for model in models)]
    typeset(Written(Document("Three models", sections)), tmp_path, style, **options)


def verdicts(path):
    return [(claim["line"], claim["verdict"]) for claim in symsvm.check(path).to_json()["claims"]]


@pytest.mark.parametrize(
    ("name", "file", "options"),
    [
        ("svr", "a.tex", {"notation": NOTATION, "style": "beamer"}),
        ("one-class", "a.tex", {}),
        ("weighted", "a.tex", {}),
        ("svdd", "a.md", {"notation": "dot=cdot, vector=arrow", "lang": "es"}),
        ("hinge", "a.tex", {"style": "fragment"}),
    ],
)
def test_check_proves_the_written_steps_and_refutes_nothing(name, file, options, tmp_path):
    derivation = derived(name)
    found = [verdict for _, verdict in verdicts(derivation.save(tmp_path / file, **options))]
    algebraic = [
        s for s in derivation.steps if s.check == "proved" and not isinstance(s.statement, Implication)
    ]
    assert set(found) == {"proved", "skipped"}
    assert found.count("proved") >= len(algebraic)


def test_check_reports_the_line_of_a_flipped_sign(tmp_path):
    path = derived("hard-margin").save(tmp_path / "a.tex")
    lines = path.read_text().split("\n")
    proved = {line for line, verdict in verdicts(path) if verdict == "proved"}
    flippable = [number for number in sorted(proved) if " - " in lines[number - 1]]
    assert len(flippable) >= 8
    for number in flippable[::2]:
        path.write_text(
            "\n".join([*lines[: number - 1], lines[number - 1].replace(" - ", " + ", 1), *lines[number:]])
        )
        assert (number, "refuted") in verdicts(path)


def test_a_step_assumes_only_what_it_uses(tmp_path):
    text = derived("soft-margin").save(tmp_path / "a.tex").read_text()
    before = text[: text.index("the inner product is bilinear")]
    assert "assume" not in before[before.rindex("symsvm: reset") :]


@pytest.mark.parametrize("text", [LONG_NAMES, VARIANTS["privileged"], VARIANTS["hinge"].replace("C", "K")])
def test_unusual_names_raise_no_false_alarm(text, tmp_path):
    path = symsvm.derive(symsvm.parse_model(text)).save(tmp_path / "a.tex")
    assert {verdict for _, verdict in verdicts(path)} <= {"proved", "skipped"}


def test_slaters_condition_is_asked_only_of_nonlinear_constraints():
    assert ["Slater" in symsvm.derive(name).text() for name in ("soft-margin", "svdd")] == [False, True]


@pytest.mark.parametrize("file", ["a.tex", "a.md"])
def test_check_reads_the_table_of_cases(file, tmp_path):
    path = derived("hard-margin").save(tmp_path / file)
    lines = path.read_text().split("\n")
    place = next(k for k, line in enumerate(lines) if "the constraint is tight" in line and "> 0" in line)
    assert (place + 1, "proved") in verdicts(path)
    lines[place] = lines[place].replace("= 1", "= 2")
    path.write_text("\n".join(lines))
    assert (place + 1, "refuted") in verdicts(path)
