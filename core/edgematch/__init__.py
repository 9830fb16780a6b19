"""Solves edge-matching puzzles. The names in `__all__` are the whole public interface."""

from edgematch._errors import Fault, InputError
from edgematch._puzzle import Piece, Problem, Puzzle
from edgematch._read import read
from edgematch._result import Placement, Result, Solution
from edgematch._solve import solve

__all__ = [
    "Fault",
    "InputError",
    "Piece",
    "Placement",
    "Problem",
    "Puzzle",
    "Result",
    "Solution",
    "read",
    "solve",
]
