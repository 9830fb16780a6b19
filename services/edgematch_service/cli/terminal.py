"""What the commands print. Results go to standard output, and all else to standard error."""

import io
import sys


def use_utf8() -> None:
    """Results are the same bytes on every platform and in every locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def printable(text: str) -> str:
    """Text in which a file name or a server's reply can do nothing to the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def tell(message: str) -> None:
    for line in printable(message).split("\n"):
        print(f"edgematch: {line}", file=sys.stderr)
