"""What reading has to tell the user: notes of what it worked out, faults, and suspicions."""

from typing import NoReturn

from edgematch._model.errors import MAX_FAULTS, Fault, InputError, TooLargeError, quoted
from edgematch._model.rules import Pair

MAX_NOTES = 6
_MAX_NOTE_LENGTH = 300


class Findings:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self.notes: list[str] = []
        self.order_is_stated = False
        self.suspicions: list[Fault] = []
        """Signs of a misreading that are too weak to refuse for, unless the puzzle proves unsolvable."""
        self.size_is_a_guess = False
        self.other_pairs: list[list[Pair]] = []
        """Further ways in which the labels could pair up."""

    def note(self, note: str) -> None:
        if len(self.notes) < MAX_NOTES and note not in self.notes:
            self.notes.append(note if len(note) <= _MAX_NOTE_LENGTH else note[: _MAX_NOTE_LENGTH - 3] + "...")

    def note_title(self, line: int, title: str) -> None:
        self.note(f"skipped the title at line {line}: {quoted(title.strip())}")

    def fault(self, message: str, line: int | None = None, problem: str | None = None) -> None:
        """Records a fault. Reading goes on, to find more, until there are enough."""
        self.faults.append(Fault(message, line, problem))
        if len(self.faults) == MAX_FAULTS:
            raise InputError(*self.faults)

    def fault_from(self, error: InputError, line: int | None, problem: str | None) -> None:
        """Records a failed check, which knew no place."""
        if isinstance(error, TooLargeError):
            raise error
        self.fault(str(error), line, problem)

    def refuse(self, message: str, line: int | None = None, problem: str | None = None) -> NoReturn:
        raise InputError(*self.faults, Fault(message, line, problem))

    def raise_faults(self) -> None:
        if self.faults:
            raise InputError(*self.faults)
