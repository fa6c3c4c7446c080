"""Holding Python's garbage collector back while a batch is parsed."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A batch makes many objects that form no cycle, and end with it.

    The collector would take them for long-lived, and then walk the whole process again and again.
    Of several threads, only the one that paused it lets it go on.
    """
    was_running = gc.isenabled()
    if was_running:
        gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
