"""The hash of a puzzle's canonical form, which renamed, shuffled and turned copies (*disguises*) share.

A form spells out the whole puzzle, so different puzzles never have the same. Disguises come to the same one
because no step looks at a label's number or at the order of the pieces:

1. Colour refinement tells labels apart by the labels around them. That mostly suffices.
2. If the ties that are left fall into clusters, each is settled alone, and they are ordered by their forms.
3. If not, each label of the smallest tie is put first in turn, and the least form that follows is kept.

Fingerprints are stored and compared across releases, so which form is chosen must never change.
"""

from functools import lru_cache
from hashlib import blake2b
from time import monotonic
from typing import Any

from edgematch._analysis.loops import form_of, refined
from edgematch._analysis.shape import Ranks, Shape, moved_shape
from edgematch._analysis.standard import standard_board
from edgematch._analysis.ties import Cluster, Groups, clusters_of, has_ties, put_first, smallest_tie, untied
from edgematch._model.geometry import Move
from edgematch._model.rules import Rules

Notes = dict[str, Any]
"""What a call has settled, as JSON. Under "inner" are the notes of the call that it is waiting for."""


class _OutOfTimeError(Exception):
    pass


def fingerprint(rules: Rules, shape: Shape, notes: Notes, deadline: float) -> str | None:
    """None if the deadline passed first. It has then added to `notes`, and can go on from them."""
    heading, moves = _heading(rules)
    shapes = [moved_shape(shape, move) for move in moves] if rules.fixed or rules.frame else [shape]
    try:
        form = min(map(form_of, shapes, _settle_each(shapes, notes, deadline)))
    except _OutOfTimeError:
        return None
    return blake2b(heading + form, digest_size=16).hexdigest()


@lru_cache(64)
def _heading(rules: Rules) -> tuple[bytes, list[Move]]:
    """With the moves that take the puzzle's board to the one that it names."""
    board, moves = standard_board(rules.geometry, rules.rotate)
    name = f"{len(board.rows)} {board.cols}" if board.is_rectangle else board.name
    backs = " backs" if rules.faces == 2 else ""
    return f"{name} {rules.rotate:d} {rules.border is not None:d}{backs}\n".encode(), moves


def _settle(shape: Shape, ranks: Ranks, notes: Notes, deadline: float) -> Ranks:
    ranks = refined(shape, ranks)
    if not has_ties(ranks):
        return ranks
    if clusters := clusters_of(shape, ranks):
        return _joined(ranks, clusters, _settle_each([each.shape for each in clusters], notes, deadline))
    return _try_each_first(shape, ranks, notes, deadline)


def _settle_each(shapes: list[Shape], notes: Notes, deadline: float) -> list[Ranks]:
    settled: list[Ranks] = notes.setdefault("settled", [])
    for shape in shapes[len(settled) :]:
        settled.append(_settle(shape, shape.ranks, notes.setdefault("inner", {}), deadline))
        del notes["inner"]
        if len(settled) < len(shapes) and monotonic() > deadline:
            raise _OutOfTimeError
    return settled


def _try_each_first(shape: Shape, ranks: Ranks, notes: Notes, deadline: float) -> Ranks:
    """Two tries with equal forms give an automorphism. A label that it maps to an earlier one is skipped."""
    tie = smallest_tie(ranks)
    alike = Groups(notes.setdefault("alike", list(range(len(tie)))))
    best: Ranks = notes.get("best", [])
    least = form_of(shape, best) if best else b""
    for at in range(notes.get("tried", 0), len(tie)):
        if alike.leader(at) < at:
            continue
        start = refined(shape, put_first(ranks, tie[at]))
        # On a symmetric board a guess mostly comes to the best form again, which saves the search.
        found = _guess(shape, start) if best and "inner" not in notes else []
        if not found or form_of(shape, found) != least:
            found = _settle(shape, start, notes.setdefault("inner", {}), deadline)
            del notes["inner"]
        form = form_of(shape, found)
        if form == least:
            place = {best[label]: index for index, label in enumerate(tie)}
            for index, label in enumerate(tie):
                alike.join(index, place[found[label]])
        elif not best or form < least:
            best, least = found, form
        notes.update(best=best, tried=at + 1)
        if monotonic() > deadline:
            raise _OutOfTimeError
    return best


def _guess(shape: Shape, ranks: Ranks) -> Ranks:
    """As `_settle`, but tries only one label of each tie."""
    while has_ties(ranks := refined(shape, ranks)):
        if clusters := clusters_of(shape, ranks):
            return _joined(ranks, clusters, [_guess(each.shape, each.shape.ranks) for each in clusters])
        ranks = put_first(ranks, smallest_tie(ranks)[0])
    return ranks


def _joined(ranks: Ranks, clusters: list[Cluster], settled: list[Ranks]) -> Ranks:
    """Clusters with equal forms are interchangeable, so their order does not matter."""
    keys = [0] * len(ranks)
    by_form = sorted(zip(clusters, settled, strict=True), key=lambda each: form_of(each[0].shape, each[1]))
    for position, (cluster, own) in enumerate(by_form):
        for label, rank in zip(cluster.tied, own, strict=False):
            keys[label] = position << 16 | rank
    return untied(ranks, keys)
