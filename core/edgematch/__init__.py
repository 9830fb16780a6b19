"""Solves edge-matching puzzles. The names in `__all__` are the whole public interface."""

from edgematch._analysis.analyse import analyse
from edgematch._model.analysis import Analysis
from edgematch._model.best import Best
from edgematch._model.errors import Fault, InputError
from edgematch._model.listing import Piece
from edgematch._model.puzzle import Problem, Puzzle
from edgematch._model.reading import Reading
from edgematch._model.result import Estimate, Placement, Progress, Result, Solution
from edgematch._model.rules import Fixed
from edgematch._photo.read import read_photo
from edgematch._read.reading import read
from edgematch._solver.best.find import find_best
from edgematch._solver.solve import solve
from edgematch._tools.check import Report, Verdict, check
from edgematch._tools.fixes import Fix, Fixes, find_fixes
from edgematch._tools.generate import GaveUpError, generate
from edgematch._write.public import to_input, to_json, to_judge, to_svg

__all__ = [
    "Analysis",
    "Best",
    "Estimate",
    "Fault",
    "Fix",
    "Fixed",
    "Fixes",
    "GaveUpError",
    "InputError",
    "Piece",
    "Placement",
    "Problem",
    "Progress",
    "Puzzle",
    "Reading",
    "Report",
    "Result",
    "Solution",
    "Verdict",
    "analyse",
    "check",
    "find_best",
    "find_fixes",
    "generate",
    "read",
    "read_photo",
    "solve",
    "to_input",
    "to_json",
    "to_judge",
    "to_svg",
]
