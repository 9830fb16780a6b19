"""Puzzles and boards as text that a person with `psql` can read. This is a stored format: it cannot change.

rules   JSON: rows, cols, pairs, rotate, border
pieces  a line for each piece: id, top, right, bottom and left, with tabs between
boards  a line for each: `place:turns` for each cell, row by row, where place 1 is the first line of `pieces`
"""

import json
from functools import lru_cache
from hashlib import blake2b

from edgematch._limits import MAX_PIECES
from edgematch._puzzle import Pair, Piece, Puzzle, unchecked_puzzle
from edgematch._result import Result, boards_of
from edgematch._solver.geometry import Board

Rules = tuple[int, int, tuple[Pair, ...], bool, str | None]

BOARDS_PER_ROW = 25

_TILE_TEXTS = [f"{tile // 4 + 1}:{tile % 4}" for tile in range(4 * MAX_PIECES)]
_TILES = {text: tile for tile, text in enumerate(_TILE_TEXTS)}


def encode_puzzle(puzzle: Puzzle) -> tuple[str, str, str]:
    """The puzzle's id, rules and pieces. The id is a hash of the other two."""
    rules = _encode_rules((puzzle.rows, puzzle.cols, puzzle.pairs, puzzle.rotate, puzzle.border))
    pieces = "\n".join(
        [f"{id}\t{top}\t{right}\t{bottom}\t{left}" for id, (top, right, bottom, left) in puzzle.pieces]
    )
    return blake2b(f"{rules}\n{pieces}".encode(), digest_size=16).hexdigest(), rules, pieces


def decode_puzzle(rules: str, pieces: str) -> Puzzle:
    return unchecked_puzzle(tuple(map(_decode_piece, pieces.split("\n"))), *_decode_rules(rules))


def encode_boards(result: Result, start: int) -> str:
    """One row's worth of the result's boards."""
    boards = boards_of(result, start, start + BOARDS_PER_ROW)
    return "\n".join([" ".join([_TILE_TEXTS[tile] for tile in board]) for board in boards])


def decode_boards(text: str, start: int, stop: int) -> list[Board]:
    return [[_TILES[tile] for tile in line.split()] for line in text.splitlines()[start:stop]]


# The puzzles of a large batch share their rules and most of their pieces.


@lru_cache(maxsize=256)
def _encode_rules(rules: Rules) -> str:
    keys = ("rows", "cols", "pairs", "rotate", "border")
    return json.dumps(dict(zip(keys, rules, strict=True)), ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=256)
def _decode_rules(text: str) -> Rules:
    rules = json.loads(text)
    return rules["rows"], rules["cols"], tuple(map(tuple, rules["pairs"])), rules["rotate"], rules["border"]


@lru_cache(maxsize=1 << 16)
def _decode_piece(line: str) -> Piece:
    piece_id, top, right, bottom, left = line.split("\t")
    return Piece(piece_id, (top, right, bottom, left))
