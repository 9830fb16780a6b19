"""What the commands print. Results go to standard output, and all else to standard error."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

_BLOCK_BYTES = 1 << 16
_LINE_BY_LINE = 1


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def emit(chunks: Iterable[str]) -> None:
    with results() as output:
        output.writelines(chunks)


def results() -> TextIO:
    """The same bytes on every platform, in large blocks unless a person is watching."""
    buffering = _LINE_BY_LINE if sys.stdout.isatty() else _BLOCK_BYTES
    return open(sys.stdout.fileno(), "w", buffering, encoding="utf-8", newline="\n", closefd=False)


def tell(message: str) -> None:
    for line in message.split("\n"):
        print(f"edgematch: {printable(line)}", file=sys.stderr)


def printable(text: str) -> str:
    """Text in which a file name or a server's reply can do nothing to the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[..., None]]:
    """Gives a function that takes how many are done, and perhaps a note. It shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, note="": None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn(title, markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, note="": bar.update(task, completed=done, description=note)
