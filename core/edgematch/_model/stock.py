"""Which pieces, and which of their faces, can show so many faces of each kind.

That is a question only with spare pieces or backs. Pieces that have a kind in common form a *group*,
and each group is counted on its own, by dynamic programming over its pieces. Mostly a group is twins. If its
pieces share one face and differ in the other, they are *tangled*.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import prod

MOST_STATES = 1 << 22

_Demand = tuple[int, ...]


class Stock:
    def __init__(self, kinds: Sequence[Sequence[int]]) -> None:
        """Takes the kinds of the faces of each piece."""
        having = defaultdict(list)
        for piece, own in enumerate(kinds):
            for kind in set(own):
                having[kind].append(piece)
        self._groups = []
        for piece, own in enumerate(kinds):
            pieces = [piece] if own[0] in having else []
            # Breadth first, so that few kinds at a time are partly served.
            for each in pieces:
                for kind in kinds[each]:
                    pieces += [other for other in having.pop(kind, ()) if other not in pieces]
            if pieces:
                self._groups.append(_Group(pieces, kinds))
        mixed = (each for each in self._groups if len({frozenset(kinds[piece]) for piece in each.pieces}) > 1)
        self.tangled = {piece for group in mixed for piece in group.pieces}

    def most_states(self) -> int:
        return max(group.most_states() for group in self._groups)

    def count(self, shown: Counter[int]) -> int:
        return prod(group.count(0, group.demand(shown)) for group in self._groups)

    def choice(self, shown: Counter[int], number: int, preferred: Collection[int]) -> set[int]:
        """The faces of one of the choices. Number 0 is the `preferred` faces, if they are a choice."""
        chosen = set()
        for group in self._groups:
            demand = group.demand(shown)
            number, digit = divmod(number, group.count(0, demand))
            for at in range(len(group.pieces)):
                for face, rest in sorted(
                    group.moves(at, demand), key=lambda move: (move[0] not in preferred, move[0] >= 0)
                ):
                    if digit < (count := group.count(at + 1, rest)):
                        chosen.add(face)
                        demand = rest
                        break
                    digit -= count
        return chosen - {-1}


class _Group:
    def __init__(self, pieces: list[int], kinds: Sequence[Sequence[int]]) -> None:
        self.pieces = pieces
        self._kinds = list(dict.fromkeys(kind for piece in pieces for kind in kinds[piece]))
        self._places = [list(map(self._kinds.index, kinds[piece])) for piece in pieces]
        # By position among the pieces: how many from there on can show each kind.
        self._supply = [[0] * len(self._kinds)]
        for places in reversed(self._places):
            self._supply.insert(0, [count + (at in places) for at, count in enumerate(self._supply[0])])
        self._counts: dict[tuple[int, _Demand], int] = {}

    def demand(self, shown: Counter[int]) -> _Demand:
        if len(self._counts) > MOST_STATES >> 4:
            self._counts.clear()
        return tuple(shown[kind] for kind in self._kinds)

    def most_states(self) -> int:
        """A bound on the demands that can be left at any one piece."""
        return max(
            prod(min(left, total - left) + 1 for left, total in zip(supply, self._supply[0], strict=True))
            for supply in self._supply
        )

    def moves(self, at: int, demand: _Demand) -> Iterator[tuple[int, _Demand]]:
        """Each face that a piece can show, or -1 if it is left over, with the demand that then remains."""
        for back, place in enumerate(self._places[at]):
            if demand[place]:
                face = len(self._places[at]) * self.pieces[at] + back
                yield face, (*demand[:place], demand[place] - 1, *demand[place + 1 :])
        yield -1, demand

    def count(self, at: int, demand: _Demand) -> int:
        if not any(demand):
            return 1
        if sum(demand) > len(self.pieces) - at or any(map(int.__gt__, demand, self._supply[at])):
            return 0
        if (at, demand) not in self._counts:
            total = 0
            for _, rest in self.moves(at, demand):
                total += self.count(at + 1, rest)
            self._counts[at, demand] = total
        return self._counts[at, demand]
