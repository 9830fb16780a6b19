"""Where every reader puts its problems: checked, within the limits, and straight into a batch."""

from collections.abc import Sequence
from functools import lru_cache

from edgematch._model.batch import NO_OWN_OPTIONS, Batch, OwnOptions
from edgematch._model.checks import checked_text
from edgematch._model.choosing import PIECE_NAMES, geometry_for
from edgematch._model.errors import InputError, TooLargeError
from edgematch._model.kinds import Kinds
from edgematch._model.limits import MAX_LABEL_LENGTH, MAX_NAME_LENGTH, MAX_PIECES
from edgematch._model.listing import flipped, ids_of
from edgematch._model.puzzle import check_flip
from edgematch._model.rules import Pair, Rules, check_fixed, check_rules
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
        self._shared_rules = lru_cache(maxsize=4096)(self._rules)

    def check_problem_count(self, count: int) -> None:
        if self.max_problems is not None and count > self.max_problems:
            raise TooLargeError(f"the input holds more than {self.max_problems} problems: split it")

    def check_piece_count(self, count: int) -> None:
        if count > self.max_pieces:
            raise InputError(f"a puzzle may have at most {self.max_pieces} pieces")

    def piece(self, piece_id: object, labels: Sequence[object], number: int, line: int) -> str:
        """The piece as its part of a listing."""
        for label in labels:
            if not (isinstance(label, str) and label in self.labels):
                self.labels[checked_text(label, f"a label of piece {number}", self.max_label_length)] = line
                self._check_variety(len(self.labels), _MAX_LABELS, "labels")
        if piece_id != str(number):
            checked_text(piece_id, f"the id of piece {number}", self.max_label_length)
        return f"\n{piece_id}" + "\t%s" * len(labels) % tuple(labels)

    def pairs(self, pairs: tuple[Pair, ...]) -> tuple[Pair, ...]:
        """A problem's own pairs. Equal lists become one object."""
        if pairs not in self.pair_lists:
            self._pair_count += len(pairs)
            self._check_variety(self._pair_count, _MAX_PAIRS, "pairs")
        return self.pair_lists.setdefault(pairs, pairs)

    def add(
        self,
        name: str,
        listing: str,
        options: CheckedOptions,
        own: OwnOptions = NO_OWN_OPTIONS,
        sides: int = 4,
        has_backs: bool = False,
    ) -> None:
        position = len(self.batch.names)
        self.check_problem_count(position + 1)
        rules = self._shared_rules(options, listing.count("\n"), sides, has_backs)
        if rules.fixed:
            check_fixed(rules, ids_of(listing))
        if has_backs:
            Kinds(rules, listing).check_countable()
        elif options.flip:
            listing = flipped(listing)
        if options.pairs is None:
            self.unpaired[options.halves].append(position)
        self.batch.add(name, rules, listing, own)

    def _rules(self, options: CheckedOptions, count: int, sides: int, has_backs: bool) -> Rules:
        """The rules of a puzzle of `count` pieces, checked but for the fixed pieces, which need the ids."""
        geometry = geometry_for(count, sides, options.board, options.rows, options.cols, options.spare)
        if options.order is not None and sides != 4:
            raise InputError(f"sides is for squares: {PIECE_NAMES[sides]} are typed clockwise")
        if options.board is None and sides != 4:
            self.note(f"read {count} {PIECE_NAMES[sides]}, and took the board to be {geometry.name}")
        check_flip(options.flip, options.rotate, has_backs)
        rules = Rules(
            geometry,
            options.pairs or (),
            options.rotate,
            options.border,
            options.fixed,
            options.wild,
            options.frame,
            options.spare,
            1 + (has_backs or options.flip),
        )
        # An option may give thousands of pairs, which are gone through only if the wild label is among them.
        check_rules(rules if options.wild in options.paired else rules._replace(pairs=()), count)
        for label in options.frame:
            self.labels.setdefault(label, 1)
        return rules

    def _check_variety(self, count: int, limit: int, what: str) -> None:
        if count > limit and self.max_problems is not None:
            raise TooLargeError(f"the input holds more than {limit:,} different {what}: split it")


@lru_cache(maxsize=256)
def blank_listing(count: int, first: int = 1, sides: int = 4) -> str:
    """The listing of `count` pieces numbered from `first`, with %s for each label."""
    return "".join(f"\n{number}" + "\t%s" * sides for number in range(first, first + count))
