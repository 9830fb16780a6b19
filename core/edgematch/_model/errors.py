"""How bad input is refused."""

from collections.abc import Mapping
from dataclasses import dataclass, field

MAX_FAULTS = 20


@dataclass(frozen=True, slots=True)
class Choice:
    """One way to settle a doubt: what the input would mean, and the options that say so."""

    meaning: str
    options: Mapping[str, str]

    def __str__(self) -> str:
        spelt = (f"{name}={value or chr(34) * 2}" for name, value in self.options.items())
        return f"{' and '.join(spelt)} if {self.meaning}"


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing wrong with the input, and its place as far as that is known."""

    message: str
    line: int | None = None
    problem: str | None = None
    choices: tuple[Choice, ...] = field(default=(), compare=False, repr=False)
    """For a doubt. Its message names them too."""

    def __str__(self) -> str:
        place = []
        if self.line is not None:
            place.append(f"line {self.line}")
        if self.problem is not None:
            place.append(f"problem {self.problem}")
        return f"{', '.join(place)}: {self.message}" if place else self.message


def doubt(cause: str, *choices: Choice | None, line: int | None = None, problem: str | None = None) -> Fault:
    """An input that could mean several things."""
    given = tuple(filter(None, choices))
    return Fault(f"{cause}. Give {'; or '.join(map(str, given))}" if given else cause, line, problem, given)


def choice(meaning: str, **options: object) -> Choice:
    return Choice(meaning, {name: str(value) for name, value in options.items()})


class InputError(ValueError):
    """The input was refused whole. `errors` holds its first faults."""

    def __init__(self, *faults: Fault | str) -> None:
        self.errors = tuple(
            Fault(fault) if isinstance(fault, str) else fault for fault in faults[:MAX_FAULTS]
        )
        super().__init__(*self.errors)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


class TooLargeError(InputError):
    """The input may be sound, but it is more than the caller takes at once."""


def quoted(value: object) -> str:
    """A user's value as it may stand in a message: short, and with control characters escaped."""
    if isinstance(value, str):
        return repr(value if len(value) <= 40 else value[:40] + "…")
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**40):
        return repr(value)
    return f"this {type(value).__name__}"
