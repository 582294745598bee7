"""Every public data file in ../shared/data is read as its SOURCES.md describes it."""

import re
from pathlib import Path

import numpy as np
import pytest

from symsvm import InputError, read_data

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
ENTRY = re.compile(r"^\| `(.+?)` \|.*?\| (\d+) × (\d+) \|", re.MULTILINE)
SHAPES = {
    name: (int(rows), int(width))
    for name, rows, width in ENTRY.findall((DATA / "SOURCES.md").read_text("utf-8"))
}

# The classes, and the start of the first row as it stands in the file.
EXPECTED = {
    "heart_scale": (("-1", "+1"), [0.708333, 1]),
    "svmguide1": (("0", "1"), [26.173, 58.867]),
    "ex6data1.csv": (("0", "1"), [1.9643, 4.5957]),
    "mixture.csv": (("0", "1"), [2.52609296787849, 0.321050445736365]),
    "Iris2.csv": (("Iris-setosa", "Iris-versicolor", "Iris-virginica"), [5.1, 3.5]),
    "vinos.csv": (("Ribera", "Rioja", "Toro"), [11.03, 1.51]),
    "sonar.csv": (("M", "R"), [0.02, 0.0371]),
    "ionosphere.csv": (("b", "g"), [1, 0]),
}


def test_every_file_is_covered():
    assert (
        {path.name for path in DATA.iterdir()} - {"SOURCES.md"}
        == set(SHAPES)
        == {*EXPECTED, "horse-colic.data"}
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_is_read_as_described(name):
    table = read_data(DATA / name, target="Clase" if name == "vinos.csv" else None)
    assert table.features.shape == SHAPES[name]
    assert (table.labels.names, table.features[0, :2].tolist()) == EXPECTED[name]
    assert np.array_equal(table.exact_features.astype(float), table.features)
    assert ("Left out column 1" in table.summary()) == (name in ("mixture.csv", "Iris2.csv"))


def test_missing_values_are_refused_at_the_first_and_can_be_dropped():
    path = DATA / "horse-colic.data"
    with pytest.raises(InputError, match=r"horse-colic\.data:1:9: .* missing"):
        read_data(path)
    table = read_data(path, drop_missing=True)
    assert table.rows == sum("?" not in line for line in path.read_text().splitlines())
    assert (table.rows + len(table.dropped), table.features.shape[1]) == SHAPES[path.name]
