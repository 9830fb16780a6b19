"""The loops in plain Python: the explanation, the tests' reference, and the fallback without a compiler.

Every number that `refined` and `form_of` work out goes into fingerprints, so none of them may ever change.
"""

import struct

from edgematch._analysis.shape import RIGID, Ranks, Shape
from edgematch._analysis.ties import has_ties, untied

_WORD = 2**64 - 1


def refined(shape: Shape, ranks: Ranks, /) -> Ranks:
    """Colour refinement: splits ties by the ranks of a label's partner and of the labels on its pieces.

    Those ranks are summed up in a hash. Two hashes that collide only leave a tie for the search to break.
    """
    while has_ties(ranks):
        hashes = [_mixed(ranks[other]) for other in shape.partner]
        for piece, mark in enumerate(shape.marks):
            words = [word for face in _words(shape, ranks, piece) for word in face]
            for at, (label, word) in enumerate(zip(shape.labels_on(piece), words, strict=True)):
                place = shape.sides * mark + (at % shape.sides if mark & RIGID else 0)
                hashes[label] += _mixed((word ^ word >> 64) & _WORD ^ _mixed(place + 1))
        before, ranks = ranks, untied(ranks, [each & _WORD for each in hashes])
        if ranks == before:
            break
    return ranks


def form_of(shape: Shape, ranks: Ranks, /) -> bytes:
    """Each piece as its mark and its ranks, then each rank with its partner's, all in 16 bits."""
    pieces = []
    for piece, mark in enumerate(shape.marks):
        faces = sorted(words[0] if mark & RIGID else min(words) for words in _words(shape, ranks, piece))
        pieces.append(mark.to_bytes(2) + b"".join(face.to_bytes(2 * shape.sides) for face in faces))
    pairs = [struct.pack(">HH", ranks[label], ranks[other]) for label, other in enumerate(shape.partner)]
    return b"".join(sorted(pieces) + sorted(pairs))


def _words(shape: Shape, ranks: Ranks, piece: int) -> list[list[int]]:
    """For each face and side, the face's ranks clockwise from there, with 16 bits for each."""
    own, sides = struct.pack(f">{shape.width}H", *map(ranks.__getitem__, shape.labels_on(piece))), shape.sides
    faces = (own[at : at + 2 * sides] for at in range(0, len(own), 2 * sides))
    return [[int.from_bytes(face[2 * side :] + face[: 2 * side]) for side in range(sides)] for face in faces]


def _mixed(word: int) -> int:
    for _ in range(2):
        word = (word ^ word >> 32) * 0x9E3779B97F4A7C15 & _WORD
    return word ^ word >> 32
