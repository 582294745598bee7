"""Reading a user's file."""

import os
from pathlib import Path

from symsvm.derivations.errors import InputError, Place


def read_bytes(path: str | os.PathLike[str], limit: int | None = None) -> bytes:
    """The content of a file, which may hold at most `limit` bytes."""
    place = Place(os.fspath(path))
    try:
        with Path(path).open("rb") as file:
            too_large = limit is not None and os.fstat(file.fileno()).st_size > limit
            # A pipe or a device has no size to ask for, so the read is bounded too.
            content = b"" if too_large else file.read(-1 if limit is None else limit + 1)
    except FileNotFoundError:
        raise InputError("there is no such file. Check its name and folder.", place) from None
    except IsADirectoryError:
        raise InputError("this is a folder. Give the name of a file.", place) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read this file: {getattr(error, 'strerror', error)}.", place) from None
    if limit is not None and (too_large or len(content) > limit):
        raise InputError(f"this file is larger than the limit of {limit:,} bytes.", place)
    return content


def decode(content: bytes, source: str) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, with `\\n` for every line ending."""
    if content.isascii() and b"\0" not in content:
        text = content.decode("ascii")
    else:
        from charset_normalizer import from_bytes

        # Left to choose among all encodings, it reads "niño" as Big5.
        encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
        match = from_bytes(content, cp_isolation=encodings, preemptive_behaviour=False).best()
        text = "\0" if match is None else str(match).removeprefix("\ufeff")
    if "\0" in text:
        raise InputError(
            "this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.", Place(source)
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: str | os.PathLike[str], limit: int | None = None) -> str:
    return decode(read_bytes(path, limit), os.fspath(path))
