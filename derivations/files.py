"""Reading a user's file."""

import math
import os
from pathlib import Path

from symsvm.derivations.errors import InputError, Place

# In order of preference. UTF-16 needs its byte-order mark.
ENCODINGS = ["utf_16", "utf_8", "cp1252"]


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
    text = content.decode("ascii") if content.isascii() else _decode_beyond_ascii(content)
    if "\0" in text:
        raise InputError(
            "this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.", Place(source)
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode_beyond_ascii(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # Left to its own ranking, the library reads "niño" as Big5 and a short file's "−3" as Windows-1252.
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default="\0")
    return str(best).removeprefix("\ufeff")


def read_text(path: str | os.PathLike[str], limit: int | None = None) -> str:
    return decode(read_bytes(path, limit), os.fspath(path))
