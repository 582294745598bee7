"""Running the command line in this process, in a scratch folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from shlex import split

from symsvm.commands.main import main


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def runner(tmp_path, monkeypatch, capsys):
    """`run("solve a.csv", a_csv="...")` writes a.csv and runs the command."""
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, content in files.items():
            Path(".".join(name.rsplit("_", 1))).write_text(content, encoding="utf-8")
        status = main(split(line))
        return Ran(status, *capsys.readouterr())

    return run
