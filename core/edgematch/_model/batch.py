"""Many problems, held as columns: 200,000 of them are three lists and not a million objects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from edgematch._model.puzzle import Problem, pack, unpack
from edgematch._model.rules import Rules

OwnOptions = tuple[float | None, int | None, bool | None, bool | None]
"""The `time_limit`, `max_solutions`, `analyse` and `count` of one problem."""
NO_OWN_OPTIONS = (None, None, None, None)


@dataclass(slots=True)
class Batch:
    names: list[str] = field(default_factory=list)
    rules: list[Rules] = field(default_factory=list)
    listings: list[str] = field(default_factory=list)
    own_options: dict[int, OwnOptions] = field(default_factory=dict)
    """By position, for the problems that have any."""
    has_small_letters: bool = False
    """Whether it is judge text whose labels had to be put in capitals."""

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Self:
        batch = cls()
        for problem in problems:
            own = problem.time_limit, problem.max_solutions, problem.analyse, problem.count
            batch.add(problem.name, *pack(problem.puzzle), own)
        return batch

    def add(self, name: str, rules: Rules, listing: str, own: OwnOptions = NO_OWN_OPTIONS) -> None:
        if own != NO_OWN_OPTIONS:
            self.own_options[len(self.names)] = own
        self.names.append(name)
        self.rules.append(rules)
        self.listings.append(listing)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, position: int) -> Problem:
        puzzle = unpack(self.rules[position], self.listings[position])
        own = self.own_options.get(position, NO_OWN_OPTIONS)
        return Problem(self.names[position], puzzle, *own, _any_case=self.has_small_letters)

    def __iter__(self) -> Iterator[Problem]:
        return map(self.__getitem__, range(len(self)))
