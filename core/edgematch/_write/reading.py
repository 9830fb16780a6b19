"""The reading of a photograph, as JSON and as a list of pieces."""

from dataclasses import asdict

from edgematch._model.reading import Card, Reading
from edgematch._write.input import json_input
from edgematch._write.json import Json, placement_json, problem_json


def reading_json(reading: Reading) -> Json:
    return {
        "problem": problem_json(reading.problem.name, reading.problem.puzzle),
        "cards": cards_json(reading.cards),
        "doubtful": [asdict(edge) for edge in reading.doubtful],
        "sure": reading.sure,
        "proposal": {"grid": [list(map(placement_json, row)) for row in reading.proposal.grid]},
        "as_they_lie": reading.as_they_lie,
    }


def cards_json(cards: tuple[Card, ...]) -> list[Json]:
    return list(map(asdict, cards))


def reading_input(reading: Reading) -> str:
    """A list, whose header states the order of the sides. What a list cannot state takes JSON."""
    puzzle = reading.problem.puzzle
    is_plain = all(piece.id.isalnum() for piece in puzzle.pieces) and puzzle.pairs and not puzzle.wild
    if not (is_plain and puzzle.rows and puzzle.rows == puzzle.cols):
        return "".join(json_input([reading.problem]))
    rows = (f"{piece.id} {' '.join(piece.edges)}\n" for piece in puzzle.pieces)
    return "id top right bottom left\n" + "".join(rows)
