"""A best board as JSON, judge text or a picture."""

from edgematch._model.best import Best
from edgematch._model.puzzle import pack
from edgematch._model.result import board_of
from edgematch._write.json import Json, placement_json
from edgematch._write.judge import board_text
from edgematch._write.svg.board import picture
from edgematch._write.svg.marks import empty_cell, misfit_marks


def best_json(best: Best) -> Json:
    keys = {key: getattr(best, key) for key in ("name", "goal", "placed", "matched", "seams", "complete")}
    return keys | {"grid": [[cell and placement_json(cell) for cell in row] for row in best.grid]}


def best_judge(best: Best) -> str:
    return f"{best.name}:\n{board_text(*pack(best.puzzle), board_of(best.puzzle, best.grid))}\n"


def best_svg(best: Best) -> str:
    board, marks = board_of(best.puzzle, best.grid), misfit_marks(best)
    empty = {cell: empty_cell for cell, tile in enumerate(board) if tile < 0}
    key = [f"{best_summary(best)}."]
    if empty:
        key.append("A dashed cell is empty.")
    if marks:
        key.append("A cross marks a seam that does not fit.")
    return picture(best.name, best.puzzle, board, empty, marks, key)


def best_summary(best: Best) -> str:
    if best.goal == "pieces":
        score = f"{best.placed} of {pack(best.puzzle)[0].size} pieces fit"
    else:
        score = f"{best.matched} of {best.seams} seams fit"
    return f"{score}; {'no board is better' if best.complete else 'a longer search may do better'}"
