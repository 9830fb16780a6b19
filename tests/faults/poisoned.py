"""The `edgematch` command, except that searching a piece called "poison" kills the process."""

import os
import signal

from edgematch import solve
from edgematch_service.cli import main
from edgematch_service.worker import run


def solve_or_die(puzzle, **limits):
    if puzzle.pieces[0].id == "poison":
        os.kill(os.getpid(), signal.SIGKILL)
    return solve(puzzle, **limits)


run.solve = solve_or_die

if __name__ == "__main__":
    main()
