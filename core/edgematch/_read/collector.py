"""Where every reader puts its problems: checked, within the limits, and straight into a batch."""

from collections.abc import Sequence
from functools import lru_cache

from edgematch._model.batch import NO_OWN_OPTIONS, Batch, OwnOptions
from edgematch._model.checks import checked_text
from edgematch._model.errors import InputError, TooLargeError
from edgematch._model.limits import MAX_LABEL_LENGTH, MAX_NAME_LENGTH, MAX_PIECES
from edgematch._model.puzzle import fields_of
from edgematch._model.rules import Pair, Rules, board_size, check_rules
from edgematch._read.findings import Findings
from edgematch._read.options import CheckedOptions, Limits

# Working out pairs takes over a kilobyte for each different label, and a pair is three objects. Both can
# take many times the size of the input, so a caller that limits the problems gets these limits too.
_MAX_LABELS = 200_000
_MAX_PAIRS = 1_500_000


class Collector(Findings):
    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self.max_problems = limits.max_problems
        self.max_pieces = min(limits.max_pieces, MAX_PIECES)
        self.max_label_length = min(limits.max_label_length, MAX_LABEL_LENGTH)
        self.max_name_length = min(limits.max_name_length, MAX_NAME_LENGTH)
        self.batch = Batch()
        # Each label that has passed its checks, with the line that first shows it.
        self.labels: dict[str, int] = {}
        # The positions of the problems whose pairs are to be worked out, by whether `match=halves` is set.
        self.unpaired: dict[bool, list[int]] = {False: [], True: []}
        self.pair_lists: dict[tuple[Pair, ...], tuple[Pair, ...]] = {}
        self._pair_count = 0
        self._shared_rules = lru_cache(maxsize=4096)(_rules)

    def check_problem_count(self, count: int) -> None:
        if self.max_problems is not None and count > self.max_problems:
            raise TooLargeError(f"the input holds more than {self.max_problems} problems: split it")

    def check_piece_count(self, count: int) -> None:
        if count > self.max_pieces:
            raise InputError(f"a puzzle may have at most {self.max_pieces} pieces")

    def piece(self, piece_id: object, labels: Sequence[object], number: int, line: int) -> str:
        """The piece as its part of a listing."""
        if len(labels) != 4:
            raise InputError(f"piece {number} needs 4 labels, but has {len(labels)}")
        for label in labels:
            if not (isinstance(label, str) and label in self.labels):
                self.labels[checked_text(label, f"a label of piece {number}", self.max_label_length)] = line
                self._check_variety(len(self.labels), _MAX_LABELS, "labels")
        if piece_id != str(number):
            checked_text(piece_id, f"the id of piece {number}", self.max_label_length)
        top, right, bottom, left = labels
        return f"\n{piece_id}\t{top}\t{right}\t{bottom}\t{left}"

    def pairs(self, pairs: tuple[Pair, ...]) -> tuple[Pair, ...]:
        """A problem's own pairs. Equal lists become one object."""
        if pairs not in self.pair_lists:
            self._pair_count += len(pairs)
            self._check_variety(self._pair_count, _MAX_PAIRS, "pairs")
        return self.pair_lists.setdefault(pairs, pairs)

    def add(self, name: str, listing: str, options: CheckedOptions, own: OwnOptions = NO_OWN_OPTIONS) -> None:
        position = len(self.batch.names)
        self.check_problem_count(position + 1)
        rules = self._shared_rules(options, listing.count("\n"))
        if rules.fixed:
            check_rules(rules._replace(wild=None), set(fields_of(listing)[::5]))
        if options.pairs is None:
            self.unpaired[options.halves].append(position)
        self.batch.add(name, rules, listing, own)

    def _check_variety(self, count: int, limit: int, what: str) -> None:
        if count > limit and self.max_problems is not None:
            raise TooLargeError(f"the input holds more than {limit:,} different {what}: split it")


@lru_cache(maxsize=256)
def blank_listing(count: int, first: int = 1) -> str:
    """The listing of `count` pieces numbered from `first`, with %s for each label."""
    return "".join(f"\n{number}\t%s\t%s\t%s\t%s" for number in range(first, first + count))


def _rules(options: CheckedOptions, count: int) -> Rules:
    """The rules of a puzzle of `count` pieces, checked but for the fixed pieces, which need the ids."""
    rows, cols = board_size(count, options.rows, options.cols)
    # An option may give thousands of pairs, which are gone through only if the wild label is among them.
    suspects = options.pairs if options.wild in options.paired else ()
    check_rules(Rules(rows, cols, suspects or (), border=options.border, wild=options.wild), ())
    return Rules(rows, cols, options.pairs or (), options.rotate, options.border, options.fixed, options.wild)
