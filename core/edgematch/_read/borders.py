"""The border: a label that could cover exactly the rim is one, and a slip in spelling it is refused."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, permutations

from edgematch._model.errors import Choice, InputError, choice, doubt, quoted
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.sides import CLOCKWISE, Order, clockwise
from edgematch._read.collector import Collector
from edgematch._read.options import CheckedOptions
from edgematch._read.pairs.pairing import has_other_half, plain_spelling
from edgematch._solver.solve import label_counts

# In a large batch some puzzle has one by chance, so the first few decide whether to look at the rest.
_SAMPLE = 10
_USUAL_BORDER = re.compile(r"(?i)^(?:0+|-1|x|[\W_]+)$|bord|edge|rim|frame|rand|blank|none|wall|gr[ae]y")


def border_choice(label: str) -> Choice:
    return choice(f"{quoted(label)} is the border" if label else "there is no border", border=label)


def take_borders(found: Collector, options: CheckedOptions) -> None:
    batch, orders = found.batch, [CLOCKWISE] if found.order_is_stated else list(permutations(CLOCKWISE))
    sample = [_frames(problem.puzzle, orders) for problem in islice(batch, _SAMPLE)]
    if 2 * sum(map(bool, sample)) < len(sample):
        return
    frames = sample + [_frames(batch[position].puzzle, orders) for position in range(len(sample), len(batch))]
    labels = sorted({label for each in frames for label in each} - options.paired)
    if not labels:
        return
    is_half = options.pairs is None and has_other_half(labels, found.labels)
    if is_half or any(len(each) != 1 or each[0] in options.paired for each in frames):
        cause = f"the label {quoted(labels[0])} could cover exactly the rim, or be like any other"
        raise InputError(doubt(cause, *map(border_choice, [*labels[:3], ""]), line=found.labels[labels[0]]))
    batch.rules = [rules._replace(border=label) for rules, (label,) in zip(batch.rules, frames, strict=True)]
    found.note(f"took {quoted(labels[0])} as the border, since it covers exactly the rim")


def _frames(puzzle: Puzzle, orders: Sequence[Order]) -> list[str]:
    """The labels that lie on the pieces as the rim does on the cells. A lost card may have been anywhere."""
    geometry = pack(puzzle)[0].geometry
    pieces = [piece.edges for piece in puzzle.pieces if set(piece.edges) != {puzzle.wild}]
    lost = len(puzzle.pieces) - len(pieces)

    def outlines(shown: Iterable[Sequence[bool]]) -> Counter[tuple[bool, ...]]:
        turns = range(geometry.sides if puzzle.rotate else 1)
        return Counter(min((*sides[turn:], *sides[:turn]) for turn in turns) for sides in shown)

    def covers_rim(label: str) -> bool:
        # On a small board, one colour in thirty would do so by chance in some order of sides.
        is_likely = geometry.sides == 4 and (len(pieces) > 9 or _USUAL_BORDER.search(label))
        likely = orders if is_likely else orders[:1]
        rim = outlines([edge is None for edge in edges] for edges in geometry.across)
        showing = [[edge == label for edge in edges] for edges in pieces]
        return any(
            outlines(sides if order == CLOCKWISE else clockwise(sides, order) for sides in showing) <= rim
            for order in likely
        )

    is_telling = len(pieces) > max(1, 4 * lost) and not puzzle.spare
    counts = Counter(label for edges in pieces for label in edges) if is_telling else {}
    enough = (label for label, count in counts.items() if 0 <= len(geometry.rim_edges) - count <= 3 * lost)
    return [label for label in enough if label != puzzle.wild and covers_rim(label)]


def refuse_misspelt_borders(found: Collector) -> None:
    borders = {rules.border for rules in found.batch.rules} - {None}
    spellings = {plain_spelling(border or "") for border in borders}
    suspects = {
        label: plain
        for label in (found.labels if borders else ())
        if (plain := plain_spelling(label)) in spellings
    }
    if len({*suspects, *borders}) == len(spellings):
        return
    for problem in found.batch:
        puzzle, counts = problem.puzzle, label_counts(problem.puzzle)
        border, rim = puzzle.border or "", len(pack(puzzle)[0].geometry.rim_edges)
        is_scarce = border and counts[border] + counts[puzzle.wild or ""] < rim
        for label in sorted(counts.keys() - {border, puzzle.wild}) if is_scarce else ():
            if suspects.get(label) == plain_spelling(border):
                cause = (
                    f"the label {quoted(label)} differs from the border {quoted(border)} only by letter "
                    f"case, punctuation or a space, and the border has {counts[border]} of {rim} outer edges"
                )
                found.refuse(f"{cause}: spell them alike", found.labels[label], problem.name)
