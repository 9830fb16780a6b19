"""Solves edge-matching puzzles. The names in `__all__` are the whole public interface."""

from edgematch._check import Report, Verdict, check
from edgematch._errors import Fault, InputError
from edgematch._fixes import Fix, Fixes, find_fixes
from edgematch._generate import GaveUpError, generate
from edgematch._puzzle import Piece, Problem, Puzzle
from edgematch._read import read
from edgematch._result import Placement, Result, Solution
from edgematch._solve import solve
from edgematch._write import to_input, to_json, to_judge, to_svg

__all__ = [
    "Fault",
    "Fix",
    "Fixes",
    "GaveUpError",
    "InputError",
    "Piece",
    "Placement",
    "Problem",
    "Puzzle",
    "Report",
    "Result",
    "Solution",
    "Verdict",
    "check",
    "find_fixes",
    "generate",
    "read",
    "solve",
    "to_input",
    "to_json",
    "to_judge",
    "to_svg",
]
