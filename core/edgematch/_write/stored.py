"""A puzzle as a service stores it. These formats cannot change.

Its id is the hash of one text:

    {"rows":1,"cols":1,"pairs":[],"rotate":true,"border":null}    the rules, with the others that are set
    1   a   b   c   d                                             the listing

The puzzles of a batch mostly share their rules, so each run of equal ones is converted once.
"""

import json
from collections.abc import Iterator
from dataclasses import astuple
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from edgematch._model.batch import Batch
from edgematch._model.board import has_upright_centre
from edgematch._model.choosing import named_geometry
from edgematch._model.rules import Fixed, Rules
from edgematch._model.shapes import rectangle
from edgematch._write.json import rules_json


class RuleColumns(NamedTuple):
    rows: int
    """0 for a board that is no rectangle, whose cells `cols` then counts."""
    cols: int
    pairs: str
    """The labels of each pair, with tabs between all of them."""
    rotate: bool
    border: str | None
    fixed: str | None
    """JSON: `[piece, row, col, turns]` for each fixed piece."""
    wild: str | None
    board: str | None = None
    """JSON: `[name, sides, frame, spare, faces]`. None for a rectangle with none of the last three."""

    @staticmethod
    def of(rules: Rules) -> "RuleColumns":
        geometry, pairs = rules.geometry, "\t".join(chain.from_iterable(rules.pairs))
        size = (len(geometry.rows), geometry.cols) if geometry.is_rectangle else (0, geometry.size)
        fixed = json.dumps([astuple(each) for each in rules.fixed]) if rules.fixed else None
        more = geometry.name, geometry.sides, rules.frame, rules.spare, rules.faces
        board = None if rules.is_classic else json.dumps(more)
        return RuleColumns(*size, pairs, rules.rotate, rules.border, fixed, rules.wild, board)

    def rules(self) -> Rules:
        labels = self.pairs.split("\t") if self.pairs else []
        pairs = tuple(zip(labels[::2], labels[1::2], strict=True))
        fixed = tuple(Fixed(*each) for each in json.loads(self.fixed)) if self.fixed else ()
        shared = pairs, self.rotate, self.border, fixed, self.wild
        if self.board is None:
            return Rules(rectangle(self.rows, self.cols), *shared)
        name, sides, frame, spare, faces = json.loads(self.board)
        return Rules(named_geometry(name, sides), *shared, tuple(frame), spare, faces)


def view_layout(rules: Rules) -> bytes | None:
    """What SQL needs to read the boards of a puzzle whose `board` column is set.

    The span, the stride, the fields of a piece, and whether the centre is set upright. Then the row and the
    place of each cell, from 0.
    """
    if rules.is_classic:
        return None
    head = rules.span, rules.stride, 1 + rules.faces * rules.geometry.sides, has_upright_centre(rules)
    return bytes([*head, *(at - 1 for place in rules.geometry.places for at in place)])


def stored_texts(batch: Batch) -> Iterator[str]:
    for rules, run in groupby(zip(batch.rules, batch.listings, strict=True), itemgetter(0)):
        # Without this, two faces of a triangle would read as one of a hexagon.
        faces = {"faces": rules.faces} if rules.faces > 1 else {}
        line = json.dumps(rules_json(rules) | faces, ensure_ascii=False, separators=(",", ":"))
        yield from (line + listing for _, listing in run)
