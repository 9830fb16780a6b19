"""Puzzles and boards as text that a person with `psql` can read. This is a stored format: it cannot change.

rules   JSON: rows, cols, pairs, rotate, border
pieces  a line for each piece: id, top, right, bottom and left, with tabs between
board   `place:turns` for each cell, row by row, where place counts the lines of `pieces` from 1
"""

import json
from functools import lru_cache
from hashlib import blake2b

from edgematch._limits import MAX_PIECES
from edgematch._puzzle import Pair, Piece, Puzzle, unchecked_puzzle
from edgematch._solver.geometry import Board

Rules = tuple[int, int, tuple[Pair, ...], bool, str | None]

_TILE_TEXTS = [f"{tile // 4 + 1}:{tile % 4}" for tile in range(4 * MAX_PIECES)]
_TILES = {text: tile for tile, text in enumerate(_TILE_TEXTS)}


def encode_puzzle(puzzle: Puzzle) -> tuple[str, str, str]:
    """The puzzle's id, rules and pieces. The id is a hash of the other two."""
    rules = _encode_rules((puzzle.rows, puzzle.cols, puzzle.pairs, puzzle.rotate, puzzle.border))
    pieces = "\n".join(map(_encode_piece, puzzle.pieces))
    return blake2b(f"{rules}\n{pieces}".encode(), digest_size=16).hexdigest(), rules, pieces


def decode_puzzle(rules: str, pieces: str) -> Puzzle:
    return unchecked_puzzle(tuple(map(_decode_piece, pieces.split("\n"))), *_decode_rules(rules))


def encode_board(board: Board) -> str:
    return " ".join([_TILE_TEXTS[tile] for tile in board])


def decode_board(text: str) -> Board:
    return [_TILES[tile] for tile in text.split()]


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
def _encode_piece(piece: Piece) -> str:
    return "\t".join((piece.id, *piece.edges))


@lru_cache(maxsize=1 << 16)
def _decode_piece(line: str) -> Piece:
    piece_id, top, right, bottom, left = line.split("\t")
    return Piece(piece_id, (top, right, bottom, left))
