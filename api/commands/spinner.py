"""Progress on a terminal, shown only once the work has proved long."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from threading import Event, RLock, Thread

from symsvm.derivations.progress import listening

PATIENCE = 1.5
REFRESH = 0.15
CLEAR_LINE = "\r\x1b[K"


class Spinner(Thread):
    """One line on stderr with the time spent and the last report."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.activity = "working"
        self.finished = Event()

    def hear(self, activity: str, done: int | None, total: int | None) -> None:
        self.activity = f"{activity} ({100 * done // total}%)" if done is not None and total else activity

    def run(self) -> None:
        start = time.monotonic()
        self.finished.wait(PATIENCE)
        for frame in cycle("|/-\\"):
            if self.finished.wait(REFRESH):
                return
            _line.draw(f"{frame} {time.monotonic() - start:.0f} s  {self.activity}")


class _Line:
    """The terminal's last line, which the spinner and the command's own output take in turns."""

    def __init__(self) -> None:
        self.lock = RLock()
        self.is_drawn = False

    def draw(self, text: str) -> None:
        with self.lock:
            width = shutil.get_terminal_size().columns - 1
            print(CLEAR_LINE + text[:width], end="", file=sys.stderr, flush=True)
            self.is_drawn = bool(text)


_line = _Line()


@contextmanager
def line_cleared() -> Iterator[None]:
    """Keep the spinner out of the way while something is printed."""
    with _line.lock:
        if _line.is_drawn:
            _line.draw("")
        yield


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    spinner = Spinner()
    spinner.start()
    try:
        with listening(spinner.hear):
            yield
    finally:
        spinner.finished.set()
        spinner.join()
        if _line.is_drawn:
            _line.draw("")
