"""Naming the figures that go beside a document, so that none takes the place of somebody's file."""

import os
import re
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path

_SEALS = {".pdf": "% symsvm {}\n", ".svg": "<!-- symsvm {} -->\n"}


@dataclass
class FigureFiles:
    """The files of one `document`, by name. With none they go to an empty folder.

    Each ends in a checksum of its picture and the document's name. So a later run knows its own untouched
    figures, and replaces only those.
    """

    document: Path | None = None
    contents: dict[str, bytes] = field(default_factory=dict)

    def add(self, figure: str, suffix: str, picture: bytes) -> str:
        """Take in a picture, and give the name of its file."""
        start = self.document.stem if self.document else ""
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", f"{start}-{figure}").strip("-")
        names = (f"{stem}{suffix}" if k == 1 else f"{stem}-{k}{suffix}" for k in count(1))
        name = next(name for name in names if name not in self.contents and self._is_free(name))
        self.contents[name] = picture + self._seal(picture, suffix)
        return name

    def _is_free(self, name: str) -> bool:
        if self.document is None:
            return True
        path = self.document.with_name(name)
        try:
            found = path.read_bytes()
        except OSError:
            return not os.path.lexists(path)
        picture = found[: -len(self._seal(b"", path.suffix))]
        return found == picture + self._seal(picture, path.suffix)

    def _seal(self, picture: bytes, suffix: str) -> bytes:
        owner = os.fsencode(self.document.name) if self.document else b""
        return _SEALS[suffix].format(sha256(owner + picture).hexdigest()[:16]).encode()
