"""A line that shows how far a long study has come."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

#: True shows a line on standard error, and None does so in a terminal or a notebook. A
#: function is called with the runs that are done and the runs in all.
Progress = bool | Callable[[int, int], object] | None

# Work that is quicker than this shows nothing unless it is asked to.
_QUIET_S = 1.0


@contextlib.contextmanager
def reporter(progress: Progress) -> Iterator[Callable[[int, int, str], object] | None]:
    """Give the function that the engine reports to, and clear its line afterwards."""
    if callable(progress):
        yield lambda done, total, _text: progress(done, total)
        return
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not (is_watched if progress is None else progress):
        yield None
        return
    quiet_until = time.monotonic() + (0 if progress else _QUIET_S)
    width = 0

    def show(_done: int, _total: int, text: str) -> None:
        nonlocal width
        if time.monotonic() >= quiet_until:
            width = max(width, len(text))
            print("\r" + text.ljust(width), end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print("\r" + " " * width + "\r", end="", file=sys.stderr, flush=True)
