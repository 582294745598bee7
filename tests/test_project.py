"""What the project's own files promise."""

import runpy
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_gallery_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "make_gallery.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["gallery"](), (
        "run python docs/make_gallery.py"
    )


def test_every_package_is_shipped():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    found = {
        ".".join((name, *file.parent.relative_to(ROOT / folder).parts))
        for name, folder in setuptools["package-dir"].items()
        for pattern in ("*.py", *setuptools["package-data"]["*"])
        for file in (ROOT / folder).rglob(pattern)
    }
    assert set(setuptools["packages"]) == found
