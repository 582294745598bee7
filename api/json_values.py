"""Results as the values that JSON has."""

import math
import sys
from collections.abc import Mapping
from typing import Any


def plain(value: Any) -> Any:
    """Lists, dicts and numbers. An exact number is a string as SymPy prints it; an infinite one is null."""
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return float(value) + 0.0 if math.isfinite(value) else None  # Adding 0.0 turns -0.0 into 0.0.
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if getattr(value, "is_Float", False) or hasattr(value, "_mpf_"):
        return plain(float(value))
    return None if getattr(value, "is_infinite", False) else exact_text(value)


def exact_text(value: object) -> str:
    """`str(value)`, without Python's limit on the digits of an integer, which exact answers can pass."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        return str(value)
    finally:
        sys.set_int_max_str_digits(limit)
