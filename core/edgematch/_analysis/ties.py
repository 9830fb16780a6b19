"""Labels that share a rank: how to tell them apart, and which of them are connected."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from edgematch._analysis.shape import Ranks, Shape


class Cluster(NamedTuple):
    """Pieces that are linked by tied labels, as a shape of their own."""

    shape: Shape
    tied: list[int]
    """The numbers that its first labels have in the whole. The others are not tied."""


class Groups:
    """Union-find: each group of numbers is led by its least. `links` is changed in place."""

    def __init__(self, links: list[int]) -> None:
        self._links = links

    def leader(self, member: int) -> int:
        links = self._links
        while links[member] != member:
            links[member] = links[links[member]]
            member = links[member]
        return member

    def join(self, one: int, other: int) -> None:
        one, other = self.leader(one), self.leader(other)
        self._links[max(one, other)] = min(one, other)


def has_ties(ranks: Ranks) -> bool:
    return len(set(ranks)) < len(ranks)


def untied(ranks: Ranks, keys: Sequence[int]) -> Ranks:
    """Moves each label up by one for each that ties with it and has a lower key."""
    first_of_rank: dict[int, int] = {}
    moved: dict[tuple[int, int], int] = {}
    for at, (rank, key) in enumerate(sorted(zip(ranks, keys, strict=True))):
        moved.setdefault((rank, key), rank + at - first_of_rank.setdefault(rank, at))
    return [moved[each] for each in zip(ranks, keys, strict=True)]


def smallest_tie(ranks: Ranks) -> list[int]:
    _, least = min((count, rank) for rank, count in Counter(ranks).items() if count > 1)
    return [label for label, rank in enumerate(ranks) if rank == least]


def put_first(ranks: Ranks, chosen: int) -> Ranks:
    """Breaks a tie in favour of one label."""
    tie = ranks[chosen]
    return [rank + (rank == tie and label != chosen) for label, rank in enumerate(ranks)]


def clusters_of(shape: Shape, ranks: Ranks) -> list[Cluster]:
    """Nothing, unless the ties fall into two clusters or more."""
    counts = Counter(ranks)
    is_tied = [counts[rank] > 1 for rank in ranks]
    groups = Groups(list(range(len(ranks))))
    for label, other in enumerate(shape.partner):
        if label < other and is_tied[label] and is_tied[other]:
            groups.join(label, other)
    tied_on = [
        [label for label in shape.labels_on(piece) if is_tied[label]] for piece in range(len(shape.marks))
    ]
    for own in tied_on:
        for label in own[1:]:
            groups.join(own[0], label)

    labels: defaultdict[int, list[int]] = defaultdict(list)
    pieces: defaultdict[int, list[int]] = defaultdict(list)
    for label in range(len(ranks)):
        if is_tied[label]:
            labels[groups.leader(label)].append(label)
    if len(labels) < 2:
        return []
    for piece, own in enumerate(tied_on):
        if own:
            pieces[groups.leader(own[0])].append(piece)
    return [_cluster(shape, ranks, tied, pieces[leader]) for leader, tied in labels.items()]


def _cluster(shape: Shape, ranks: Ranks, tied: list[int], pieces: list[int]) -> Cluster:
    edges = [label for piece in pieces for label in shape.labels_on(piece)]
    labels = list(dict.fromkeys([*tied, *edges, *(shape.partner[label] for label in tied + edges)]))
    number = {label: at for at, label in enumerate(labels)}
    own = Shape(
        [number[label] for label in edges],
        [shape.marks[piece] for piece in pieces],
        [number[shape.partner[label]] for label in labels],
        [ranks[label] for label in labels],
        shape.sides,
        shape.width,
    )
    return Cluster(own, tied)
