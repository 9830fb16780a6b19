"""Ending a long command early, with what it has found."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interruptible() -> Iterator[Callable[[], bool]]:
    """Gives whether Ctrl-C or SIGTERM has come. If one has, the command exits by it after the block.

    A second one acts at once, as usual.
    """
    caught: list[int] = []

    def note(number: int, _: object) -> None:
        caught.append(number)
        restore()

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    # A shell has its background jobs ignore Ctrl-C.
    heeded = [each for each in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN]
    usual = {number: signal.getsignal(number) for number in heeded}
    for number in usual:
        signal.signal(number, note)
    try:
        yield lambda: bool(caught)
    finally:
        restore()
    if caught:
        sys.exit(128 + caught[0])
