"""Writing files so that a failure leaves what was there before."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from uuid import uuid4

from symsvm.derivations.errors import InputError, Place

PathLike = str | os.PathLike[str]


def require_writable(path: PathLike) -> Path:
    """Refuse a path that cannot take a file. Call it before long work."""
    target = Path(path)
    if os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        cause = "this is a folder. Give the name of a file."
    elif not os.path.isdir(target.parent):  # noqa: PTH112
        cause = f"the folder `{target.parent}` does not exist. Create it, or choose another."
    elif not os.access(target if os.path.exists(target) else target.parent, os.W_OK):  # noqa: PTH110
        cause = "there is no permission to write here. Choose another place."
    else:
        return target
    raise InputError(cause, Place(str(target)))


def write_files(files: Mapping[Path, bytes | str]) -> None:
    """Write every file in full beside its target, and only then move them all into place. Text is UTF-8."""
    targets = [require_writable(path) for path in files]
    drafts: dict[Path, Path] = {}
    try:
        for target, content in zip(targets, files.values(), strict=True):
            real = target.resolve()
            draft = real.with_name(f".symsvm-{uuid4().hex}")
            drafts[draft] = real
            draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
            if real.exists():
                shutil.copymode(real, draft)
        for draft, target in drafts.items():
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write this file: {error.strerror}.", Place(str(target))) from None
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def write_file(path: PathLike, content: bytes | str) -> None:
    write_files({Path(path): content})
