"""The `edgematch` command, except that a puzzle goes wrong in the way that its first piece's id names."""

import os
import signal

from edgematch._engine import unpack
from edgematch_service.cli import main
from edgematch_service.store import endings
from edgematch_service.worker import quick, slice


def poison(module, function, puzzle_of, faults):
    """Wraps a function. `puzzle_of` finds the puzzle, given the arguments; a fault is given the result."""
    healthy = getattr(module, function)

    def poisoned(*arguments, **options):
        result = healthy(*arguments, **options)
        puzzle = puzzle_of(*arguments)
        fault = puzzle and faults.get(puzzle.pieces[0].id)
        return fault(result) if fault else result

    setattr(module, function, poisoned)


def raises(error):
    def fault(_):
        raise error

    return fault


def dies(_):
    os.kill(os.getpid(), signal.SIGKILL)


poison(
    quick,
    "solve_listing",
    lambda rules, listing, *_: unpack(rules, listing),
    {
        "poison": dies,
        "solving": raises(RuntimeError("cannot solve \0\ud800\nsecond line")),
        "memory": raises(MemoryError()),
    },
)
poison(
    slice,
    "Search",
    lambda puzzle: puzzle,
    {"poison in a slice": dies, "slicing": raises(ValueError("cannot slice"))},
)
poison(
    endings,
    "_job_row",
    lambda task, index, answer: answer.counts and task.inputs[index - task.start].puzzle,
    # The database itself refuses a job without a name.
    {"encoding": raises(IndexError("cannot encode")), "storing": lambda row: (*row[:3], None, *row[4:])},
)

if __name__ == "__main__":
    main()
