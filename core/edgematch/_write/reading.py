"""The reading of a photograph, as JSON and as a list of pieces."""

from dataclasses import asdict

from edgematch._model.reading import Reading
from edgematch._write.json import Json, problem_json


def reading_json(reading: Reading) -> Json:
    return {
        "problem": problem_json(reading.problem.name, reading.problem.puzzle),
        "cards": [asdict(card) for card in reading.cards],
        "doubtful": [asdict(edge) for edge in reading.doubtful],
    }


def reading_list(reading: Reading) -> str:
    """The header states the order of the sides, so that `solve` does not suggest another."""
    rows = (f"{piece.id} {' '.join(piece.edges)}\n" for piece in reading.problem.puzzle.pieces)
    return "id top right bottom left\n" + "".join(rows)
