"""What the service needs of the core beyond its public names. It imports no other private module.

None of this is a promise to anyone else.
"""

from edgematch._analysis.steps import Analysed, analyse_listing
from edgematch._model import limits
from edgematch._model.batch import Batch
from edgematch._model.best import Goal
from edgematch._model.board import Board
from edgematch._model.checks import checked_text
from edgematch._model.errors import Choice, TooLargeError, quoted
from edgematch._model.kinds import Kinds
from edgematch._model.puzzle import pack, unpack
from edgematch._model.reading import NoBoardError
from edgematch._model.result import CountProgress, Outcome, outcome_of, unpacked_boards, variants
from edgematch._model.rules import Rules
from edgematch._photo.read import NoPhotoExtraError, Photograph, read_art
from edgematch._read.reading import Limits, Options, read_input
from edgematch._solver.best.find import check_has_best
from edgematch._solver.counting.count import Count, count_within, estimate_of, seconds_to_estimate
from edgematch._solver.deadline import Deadline
from edgematch._solver.part import Part, Run, Stage
from edgematch._solver.progress import Effort
from edgematch._solver.search import Search
from edgematch._solver.solve import SLOW_SOLVER_WARNING, SOLVER, first_board, solve_listing
from edgematch._tools.bulk import Answers
from edgematch._tools.check import Grade, overall_grade
from edgematch._tools.fixes import fixes_json
from edgematch._tools.sieve import Sieve
from edgematch._write.best import best_json, best_judge, best_summary, best_svg
from edgematch._write.csv import ANALYSIS_KEYS, COUNT_KEYS, csv_lines
from edgematch._write.json import Json, counts_json, json_list, problem_json, result_chunks, solution_json
from edgematch._write.judge import judge_text, packed_judge_text
from edgematch._write.outlines import outline_json
from edgematch._write.reading import cards_json, reading_input, reading_json
from edgematch._write.stored import RuleColumns, stored_texts, view_layout
from edgematch._write.svg.board import svg_text
from edgematch._write.svg.sheet import sheet_svg

__all__ = [
    "ANALYSIS_KEYS",
    "COUNT_KEYS",
    "SLOW_SOLVER_WARNING",
    "SOLVER",
    "Analysed",
    "Answers",
    "Batch",
    "Board",
    "Choice",
    "Count",
    "CountProgress",
    "Deadline",
    "Effort",
    "Goal",
    "Grade",
    "Json",
    "Kinds",
    "Limits",
    "NoBoardError",
    "NoPhotoExtraError",
    "Options",
    "Outcome",
    "Part",
    "Photograph",
    "RuleColumns",
    "Rules",
    "Run",
    "Search",
    "Sieve",
    "Stage",
    "TooLargeError",
    "analyse_listing",
    "best_json",
    "best_judge",
    "best_summary",
    "best_svg",
    "cards_json",
    "check_has_best",
    "checked_text",
    "count_within",
    "counts_json",
    "csv_lines",
    "estimate_of",
    "first_board",
    "fixes_json",
    "json_list",
    "judge_text",
    "limits",
    "outcome_of",
    "outline_json",
    "overall_grade",
    "pack",
    "packed_judge_text",
    "problem_json",
    "quoted",
    "read_art",
    "read_input",
    "reading_input",
    "reading_json",
    "result_chunks",
    "seconds_to_estimate",
    "sheet_svg",
    "solution_json",
    "solve_listing",
    "stored_texts",
    "svg_text",
    "unpack",
    "unpacked_boards",
    "variants",
    "view_layout",
]
