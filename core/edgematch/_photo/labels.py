"""Choosing a label for each edge, and telling whether that can be trusted."""

from collections.abc import Sequence
from itertools import product
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from edgematch._model.geometry import Geometry
from edgematch._model.listing import Piece, listing_of
from edgematch._model.puzzle import Puzzle, unpack
from edgematch._model.rules import Rules
from edgematch._photo.committee import MEMBERS, Committee
from edgematch._photo.geometry import Array
from edgematch._photo.groups import likely_groupings
from edgematch._photo.pairs import pairings
from edgematch._solver.solve import first_in_nodes

WILD = "?"
_NAMES = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]

# Most puzzles have a solution and most misreadings have none. This is small, so it only breaks near ties.
_NO_SOLUTION_COST = 1.5
# A user who says which edges fit expects a solution, so labels without one cost more.
_TOLD_NO_SOLUTION_COST = 6.0
_CLOSE = 1.0
_PAIRINGS = 6
_TOLD_SEAM_COST = 8.0
# These bound the work: in pairs of edges over all candidates, and in nodes over all their searches.
_MOST_PAIRS = 2_000_000
_MOST_NODES = 1 << 25
_HEATS = (0.3, 0.7, 1.4)
# Labels are sure if so many members choose them, and all others cost so much more.
_SURE_SHARE, _SURE_LEAD = 0.95, 1.8
_ODD_SHARE = 0.55


class Deck(NamedTuple):
    ids: Sequence[str]
    seen: int
    """The cards in the picture. The lost ones follow them."""
    geometry: Geometry
    is_equal: bool

    @property
    def flip(self) -> int:
        return int(not self.is_equal)

    def puzzle(self, halves: Array) -> Puzzle:
        names = _NAMES[: (halves.max() >> self.flip) + 1]
        pairs = () if self.is_equal else tuple((f"{name}L", f"{name}R") for name in names)
        labels = [label for pair in pairs for label in pair] or names
        shown = [tuple(map(labels.__getitem__, card)) for card in halves.reshape(self.seen, -1).tolist()]
        shown += [(WILD,) * self.geometry.sides] * (len(self.ids) - self.seen)
        rules = Rules(self.geometry, pairs, wild=WILD if len(self.ids) > self.seen else None)
        return unpack(rules, listing_of(map(Piece, self.ids, shown)))


class Labelling(NamedTuple):
    halves: Array
    doubtful: list[int]
    is_sure: bool
    is_solvable: bool
    chances: Array
    """For each two edges, that they fit."""
    boards: list[list[int]]
    """Solutions: of these labels if they have one, and of other likely ones."""


def choose_labels(committee: Committee, deck: Deck) -> Labelling:
    ties, candidates = committee.ties, _candidates(committee)
    starts = candidates[committee.costs_of(candidates).argmin(1)]
    votes = [_renumbered(committee.shaken(starts, heat, 6), deck.flip) for heat in _HEATS]
    candidates = _kept(committee, np.concatenate([candidates, *votes]))
    costs = committee.costs_of(candidates)
    order = np.argsort(costs[0], kind="stable")
    candidates, costs = candidates[order], costs[:, order]

    penalty = _TOLD_NO_SOLUTION_COST if ties.any_told else _NO_SOLUTION_COST
    tried = candidates[: max(np.searchsorted(costs[0], costs[0, 0] + _TOLD_NO_SOLUTION_COST), 1)][:300]
    boards = [first_in_nodes(deck.puzzle(each), _MOST_NODES // len(tried) // 2) for each in tried]
    extra = np.array(
        [_solution_cost(board, committee.seams[0], deck) if board else penalty for board in boards]
    )
    best = int((costs[0, : len(tried)] + extra).argmin())
    halves = candidates[best]

    doubtful = _odd_ones(committee.gaps[0], halves)
    # These costs ignore solvability, so edges that were relabelled to give a solution are in doubt.
    for rival in candidates[costs[0] < costs[0, best] + _CLOSE]:
        doubtful |= _differences(halves, rival, deck.flip)
    agreeing = np.concatenate([costs.argmin(1) == best, (votes[0] == halves).all(1)])
    is_alone = (costs[0] < costs[0, best] + _SURE_LEAD).sum() == 1
    is_sure = agreeing.mean() >= _SURE_SHARE and is_alone and not doubtful.any()

    weights = np.exp(np.minimum(costs[0, best] + extra[best] - costs[0, : len(tried)] - extra, 0))
    sample = np.concatenate([*votes, tried])
    weights = (
        np.concatenate([np.full(len(_HEATS) * MEMBERS, 1 / MEMBERS / len(_HEATS)), weights / weights.sum()])
        / 2
    )
    chances = np.tensordot(weights, sample[:, :, None] == sample[:, None] ^ deck.flip, 1)
    solved = list(filter(None, [boards[best], *boards]))
    return Labelling(
        halves, np.flatnonzero(doubtful).tolist(), bool(is_sure), bool(boards[best]), chances, solved
    )


def _candidates(committee: Committee) -> Array:
    """Likely labels for all edges, which keep what was told."""
    ties, gaps = committee.ties, committee.gaps[0]
    seams = committee.seams[0] + _TOLD_SEAM_COST * (ties.misfitting * 1.0 - ties.fitting)
    found: list[tuple[float, Array]] = []
    for cost, grouping in likely_groupings(gaps, committee.costs[0]):
        numbers, costs = pairings(seams, grouping, _PAIRINGS) if ties.flip else ([np.arange(len(gaps))], [0])
        found += [(cost + more, each[grouping]) for each, more in zip(numbers, costs, strict=True)]
    found.sort(key=lambda each: each[0])
    candidates = np.array([halves for _, halves in found[: _MOST_PAIRS // gaps.size]])
    if ties.any_told:
        some = np.resize(candidates, (3, MEMBERS, len(gaps)))
        candidates = np.concatenate([committee.shaken(each, 0.05, 6) for each in some])
    return _kept(committee, _renumbered(candidates, ties.flip))


def _kept(committee: Committee, candidates: Array) -> Array:
    """Each once, without those that break what was told."""
    kept, ties = candidates[committee.ties.are_kept(candidates)], committee.ties
    return (
        np.unique(kept, axis=0) if len(kept) else _renumbered(ties.enforced(candidates[0])[None], ties.flip)
    )


def _renumbered(rows: Array, flip: int) -> Array:
    """Pictures are numbered in the order of their first edges, and each starts with its even half."""
    pictures, count = rows >> flip, rows.shape[1]
    firsts = (pictures[:, :, None] == pictures[:, None]).argmax(2)
    numbers = np.cumsum(firsts == np.arange(count), 1) - 1
    turned = (rows ^ np.take_along_axis(rows, firsts, 1)) & flip
    return np.asarray(np.take_along_axis(numbers, firsts, 1) << flip | turned)


def facing_edges(board: Sequence[int], deck: Deck) -> Array:
    """The two edges at each seam between cards that are in the picture."""
    sides, span = deck.geometry.sides, Rules(deck.geometry).span
    seams = np.array(deck.geometry.seams).reshape(-1, 2, 2)
    tiles = np.array(board)[seams[..., 0]]
    edges = sides * (tiles // span) + (seams[..., 1] - tiles % span) % sides
    return np.asarray(edges[edges.max(1) < sides * deck.seen])


def _solution_cost(board: Sequence[int], seams: Array, deck: Deck) -> float:
    """A solution that depends on a misread edge has one seam whose two sides match much worse."""
    costs = seams[*facing_edges(board, deck).T]
    return float(min(0.4 * (costs.max() - np.median(costs)), _NO_SOLUTION_COST / 2)) if len(costs) else 0


def _odd_ones(gaps: Array, halves: Array) -> Array:
    """Edges that are alone in their group, far from the rest of it, or nearly as close to another group."""
    members = np.unique(halves) == halves[:, None]
    others = members.sum(0) - members
    means = np.where(others, gaps @ members / np.maximum(others, 1), np.inf)
    own, nearest_other = means[members], np.where(members, np.inf, means).min(1)
    # A half that only one card shows is put in the nearest group, however far that is.
    apart = gaps[halves[:, None] != halves]
    far = (1 - _ODD_SHARE) * np.median(own) + _ODD_SHARE * np.median(apart if len(apart) else gaps)
    return np.asarray(own > np.minimum(far, nearest_other - 0.5))


def _differences(best: Array, rival: Array, flip: int) -> Array:
    """The edges that the rival groups otherwise, and the first edge of each group that it pairs otherwise."""
    # For each of the rival's halves, the one of ours that most of its edges have, and the reverse.
    shared = np.zeros((2 * len(best), 2 * len(best)), int)
    np.add.at(shared, (rival, best), 1)
    ours, theirs = shared.argmax(1), shared.argmax(0)
    differs = (ours[rival] != best) | (theirs[best] != rival)
    halves, firsts = np.unique(best, return_index=True)
    differs[firsts] |= theirs[halves] ^ flip != theirs[halves ^ flip]
    return np.asarray(differs)
