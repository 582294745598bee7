"""How far long work has come. The library only reports it; a listener decides whether to show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int | None, int | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(activity: str, done: int | None = None, total: int | None = None) -> None:
    if listener := _listener.get():
        listener(activity, done, total)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send reports to `listener`, or nowhere, for the length of the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
