"""What only the whole input can tell: the pairs of each problem, and the rules that seem to be slips."""

from collections.abc import Sequence
from functools import lru_cache

from edgematch._model.batch import Batch
from edgematch._model.errors import quoted
from edgematch._model.listing import labels_of
from edgematch._model.rules import Pair, Rules
from edgematch._read.collector import Collector
from edgematch._read.findings import MAX_NOTES
from edgematch._read.options import CheckedOptions
from edgematch._read.pairs.pairing import Place, note_idle_pairs, work_out_pairs

# Every puzzle is stored with its pairs, so a longer list than this is cut down to those that it uses.
_FEW_PAIRS = 48


def settle(found: Collector, options: CheckedOptions) -> None:
    """For lists and JSON. The labels and pairs of judge text are known beforehand."""
    batch = found.batch
    pair_users: dict[int, tuple[Rules, str]] = {}  # the first problem with each list of pairs, by its id
    for rules, listing in zip(batch.rules, batch.listings, strict=True):
        if rules.pairs and id(rules.pairs) not in pair_users:
            pair_users[id(rules.pairs)] = rules, listing
    for halves, positions in found.unpaired.items():
        if positions and (pairs := work_out_pairs(_places(found, positions), halves, found)):
            _give_pairs(batch, positions, pairs)
    if options.pairs and len(options.pairs) > _FEW_PAIRS:
        given = [position for position, rules in enumerate(batch.rules) if rules.pairs is options.pairs]
        _give_pairs(batch, given, options.pairs)
    borders = dict.fromkeys(rules.border for rules in batch.rules if rules.border is not None)
    for border in borders:
        if border not in found.labels:
            found.note(f"no piece shows the border label {quoted(border)}")
    _note_idle_pairs(found, list(pair_users.values()))


def note_idle_wilds(found: Collector) -> None:
    unshown = dict.fromkeys(rules.wild for rules in found.batch.rules if rules.wild is not None)
    for rules, listing in zip(found.batch.rules, found.batch.listings, strict=True):
        if not unshown:
            return
        if rules.wild in unshown and rules.wild in _labels(rules, listing):
            del unshown[rules.wild]
    for wild in unshown:
        found.note(f"no piece shows the wild label {quoted(wild)}")


def _note_idle_pairs(found: Collector, users: list[tuple[Rules, str]]) -> None:
    is_for_all = len(users) == 1 and not any(found.unpaired.values())
    for rules, listing in users:
        if len(found.notes) == MAX_NOTES:
            return
        own = set(found.labels if is_for_all else _labels(rules, listing)) - {rules.border, rules.wild}
        note_idle_pairs(rules.pairs, found.labels, own, found.note)


def _places(found: Collector, positions: list[int]) -> dict[str, Place]:
    """Where each label that needs a rule first appears. The border and the wild label need none."""
    batch = found.batch
    exempt = {(batch.rules[position].border, batch.rules[position].wild) for position in positions}
    most = len(found.labels.keys() - set.intersection(*map(set, exempt)))
    places: dict[str, Place] = {}
    for position in positions:
        rules = batch.rules[position]
        for label in sorted(set(_labels(rules, batch.listings[position])).difference(places)):
            if label not in (rules.border, rules.wild):
                places[label] = found.labels[label], batch.names[position]
        if len(places) == most:
            break
    return places


def _give_pairs(batch: Batch, positions: list[int], pairs: Sequence[Pair]) -> None:
    """Each of these problems gets the pairs that name one of its labels."""
    pair_of = {label: at for at, pair in enumerate(pairs) for label in pair}.get

    @lru_cache(maxsize=4096)
    def with_pairs(rules: Rules, are_given: bool, used: frozenset[int | None]) -> Rules:
        own = (pairs[at] for at in sorted(at for at in used if at is not None))
        exempt = set() if are_given else {rules.border, rules.wild}
        return rules._replace(pairs=tuple(pair for pair in own if exempt.isdisjoint(pair)))

    # Where pairs are few a problem mostly shows them all, and a substring test is faster than `split()`.
    signs, every = [f"\t{one}\t" for one, _ in pairs[:8]], frozenset(range(len(pairs)))
    for position in positions:
        rules, listing = batch.rules[position], batch.listings[position]
        shows_all = len(signs) == len(pairs) and all(map(listing.__contains__, signs))
        used = every if shows_all else frozenset(map(pair_of, _labels(rules, listing)))
        bare = rules._replace(pairs=()) if rules.pairs else rules  # a long list is slow to hash
        batch.rules[position] = with_pairs(bare, bare is not rules, used)


def _labels(rules: Rules, listing: str) -> list[str]:
    return [*labels_of(listing), *rules.frame]
