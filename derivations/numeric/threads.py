"""Threads for kernel tiles, in place of the BLAS's own.

NumPy and SciPy each bring a BLAS whose idle threads spin. On the small, alternating calls of a solver they
compete for the cores, and can make it ten times slower. The user's limit on BLAS threads limits ours.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from threading import Lock, Thread
from typing import Any, TypeVar

Task = TypeVar("Task")

_lock = Lock()
#: For each open `serial_blas`, the thread counts from before the first of them.
_saved: list[list[int]] = []


@cache
def _libraries() -> list[Any]:
    import scipy.linalg  # noqa: F401  Its BLAS is found only once it is loaded.
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def serial_blas() -> Iterator[int]:
    """Hold every BLAS to one thread, and give the number that it was allowed."""
    with _lock:
        counts = _saved[0] if _saved else [library.num_threads for library in _libraries()]
        if not _saved:
            _set_threads([1] * len(counts))
        _saved.append(counts)
    try:
        # Some packages bring a BLAS that is built for one thread, which is no limit of the user's.
        yield max(counts, default=1)
    finally:
        with _lock:
            _saved.pop()
            if not _saved:
                _set_threads(counts)


def _set_threads(counts: list[int]) -> None:
    for library, count in zip(_libraries(), counts, strict=True):
        library.set_num_threads(count)


def share_out(work: Callable[[Task], None], tasks: Sequence[Task], most_threads: int) -> None:
    """Do `work` on every task, in any order."""
    waiting, errors = iter(tasks), []

    def serve() -> None:
        try:
            for task in waiting:
                work(task)
        except BaseException as error:
            errors.append(error)
            list(waiting)

    with serial_blas() as allowed:
        helpers = [Thread(target=serve) for _ in range(min(allowed, most_threads, len(tasks), 8) - 1)]
        for helper in helpers:
            helper.start()
        serve()
        for helper in helpers:
            helper.join()
    if errors:
        raise errors[0]
