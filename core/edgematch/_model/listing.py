"""A puzzle's pieces as one string, its *listing*, which the readers, the solver and the store all work on.

For each piece it has a line end, then its id and labels with tabs between. The labels of a back follow those
of the front. No id or label holds a tab or a line end.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Edges = tuple[str, ...]


class Piece(NamedTuple):
    id: str
    edges: Edges


def listing_of(pieces: Iterable[Piece]) -> str:
    return "".join(["\t".join((f"\n{id}", *edges)) for id, edges in pieces])


def pieces_of(listing: str) -> tuple[Piece, ...]:
    """Each with the labels of both its faces."""
    lines = (line.split("\t") for line in listing[1:].split("\n"))
    return tuple([Piece(fields[0], tuple(fields[1:])) for fields in lines])


def faces_of(listing: str, sides: int) -> tuple[Piece, ...]:
    """The front of each piece, followed by its back if it has one."""
    pieces = pieces_of(listing)
    if len(pieces[0].edges) == sides:
        return pieces
    return tuple(Piece(id, face) for id, edges in pieces for face in (edges[:sides], edges[sides:]))


def ids_of(listing: str) -> list[str]:
    return [line.partition("\t")[0] for line in listing[1:].split("\n")]


def labels_of(listing: str) -> list[str]:
    fields = listing[1:].replace("\n", "\t").split("\t")
    del fields[:: len(fields) // listing.count("\n")]
    return fields


def flipped(listing: str) -> str:
    """With each front in reverse as its piece's back."""
    return listing_of(Piece(id, edges + edges[::-1]) for id, edges in pieces_of(listing))


def is_flipped(listing: str) -> bool:
    """For pieces with backs: whether `flipped` made them."""
    return all(edges == edges[::-1] for _, edges in pieces_of(listing))


def turned(edges: tuple[T, ...], turns: int) -> tuple[T, ...]:
    """Each label moves so many sides clockwise."""
    return edges[-turns:] + edges[:-turns]
