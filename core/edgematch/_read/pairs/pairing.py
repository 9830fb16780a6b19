"""Works out which labels fit each other when the input does not say, or refuses to guess."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from heapq import nsmallest

from edgematch._model.errors import MAX_FAULTS, Choice, Fault, InputError, choice, doubt, quoted
from edgematch._model.rules import Pair
from edgematch._read.findings import Findings
from edgematch._read.pairs.halves import Rule, Sense, rules_that_fit
from edgematch._read.pairs.numbers import by_one_digit, by_one_sum, by_ten

Place = tuple[int, str]  # line and problem

_SHOWN = 4
_MOST_OFFERED = 130
# Between two digits it stays, since 1-12 is not 11-2.
_PUNCTUATION = re.compile(
    r"(?!(?<=\d).\d)[\s!-/:-@[-`{-~\xa1\xab\xad\xb7\xbb\xbf\u200b-\u2060\u3001-\u301f\ufeff]"
)
_PLAIN = choice("each label fits only itself", match="equal")


def work_out_pairs(places: Mapping[str, Place], halves: bool, found: Findings) -> list[Pair]:
    """The pairs, in a fixed order. With `halves`, labels that the rule does not cover fit themselves."""
    rule, rival = _best_rules(places)
    sure = rule.other.keys() - rule.unmarked if rule else set()
    if rule is None or not (halves or 2 * len(sure) >= len(places) or rule.spelled_out):
        _check_plain_colours(places, halves)
        by_number = [*by_one_digit(places, len(places)), *by_one_sum(places), *by_ten(places)]
        found.other_pairs += [_pairs(rule)] if rule and rule.sense else by_number
        if places:
            found.note("read the labels as plain colours: each fits only itself, spelt exactly the same")
        return []
    pairs = _pairs(rule)
    if rival is not None and not rule.is_by_picture:
        if rival.spelled_out and rule.name == "letter case":
            # A phone starts each line with a capital, so `Blue tail` may be no half of `blue tail`.
            _refuse_twins(places, _pairs(rival))
        cause = f"the labels can be paired in two ways, by {rule.name} or by {rival.name}"
        ways = (pairs_choice(f"they pair by {each.name}", _pairs(each)) for each in (rule, rival))
        raise InputError(doubt(cause, *ways, _PLAIN))
    if rule.may_be_plain and not halves:
        cause = f"labels such as {_some(pairs[0])} may be two halves, or two pictures"
        raise InputError(doubt(cause, choice("they are halves", match="halves"), _PLAIN))
    if not halves:
        _refuse_strays(rule, places, (places.keys() - sure) | _misspelt(rule))
    _refuse_twins(places, pairs)
    found.other_pairs += [_pairs(rival)] if rival else []
    found.other_pairs += [[]] if rule.is_by_picture and not (rule.sense or halves) else []
    found.note(f"paired labels by {rule.name}: {_examples(pairs)}")
    if lone := rule.other.keys() - rule.matched:
        found.note(f"no piece shows the other half of {_some(lone)}")
    if plain := places.keys() - rule.other.keys():
        found.note(f"read as plain colours, which fit themselves: {_some(plain)}")
    return pairs


def has_other_half(some: Iterable[str], labels: Collection[str]) -> bool:
    rule, _ = _best_rules(labels)
    return rule is not None and not rule.matched.isdisjoint(some)


def plain_spelling(label: str) -> str:
    """What is left without letter case, character width, spaces and punctuation, if anything is."""
    folded = unicodedata.normalize("NFKC", label).casefold()
    return _PUNCTUATION.sub("", folded) or "".join(folded.split())


def pairs_choice(meaning: str, pairs: Sequence[Pair]) -> Choice | None:
    """None if the option, which has no escapes, cannot hold them."""
    if len(pairs) > _MOST_OFFERED or any(
        re.search(r"[,:]|^\s|\s$", label) for pair in pairs for label in pair
    ):
        return None
    return choice(meaning, pairs=",".join(map(":".join, pairs))) if pairs else _PLAIN


def _check_plain_colours(places: Mapping[str, Place], halves: bool) -> None:
    _refuse_twins(places, [])
    if ways := [pairs_choice("those are the halves", pairs) for pairs in by_one_digit(places, 1)]:
        cause = f"the numbers {_some(places)} may each be a picture and its half"
        raise InputError(doubt(cause, *ways, _PLAIN))
    if halves and places:
        raise InputError(f"match=halves, but the labels {_some(places)} show no halves: give pairs")


def _refuse_twins(places: Mapping[str, Place], pairs: list[Pair]) -> None:
    """Labels that are nearly the same are halves of one picture, or else one of them may be a slip."""
    spellings: dict[str, list[str]] = {}
    for label in sorted(places):
        spellings.setdefault(plain_spelling(label), []).append(label)
    known = set(map(frozenset, pairs))
    if twins := [each for each in spellings.values() if len(each) > 1 and frozenset(each) not in known]:
        one, other = next((twins[0][0], each) for each in twins[0][1:] if {twins[0][0], each} not in known)
        paired = {label for pair in pairs for label in pair}
        loose = [(each[0], each[1]) for each in twins if len(each) == 2 and paired.isdisjoint(each)]
        cause = (
            f"the labels {quoted(one)} and {quoted(other)} differ only by letter case, punctuation or a "
            "space. If they are one label, spell them alike"
        )
        as_halves = pairs_choice("they are halves", pairs + loose) if loose else None
        apart = pairs_choice("they are different pictures", pairs) or _PLAIN
        line, problem = max(places[one], places[other])
        raise InputError(doubt(cause, as_halves, apart, line=line, problem=problem))


def note_idle_pairs(
    pairs: Iterable[Pair], shown: Collection[str], own: Iterable[str], note: Callable[[str], None]
) -> None:
    """A given label that is not `shown`, while one of the puzzle's `own` is in no pair, may be a typo."""
    named = {label for pair in pairs for label in pair}
    absent = [label for label in named if label not in shown]
    if absent and (loose := set(own) - named):
        plus = "; in a URL, write + as %2B" if any("+" in label for label in loose) else ""
        note(f"the pairs name {_some(absent)}, which no piece shows, but leave out {_some(loose)}{plus}")


def _best_rules(labels: Collection[str]) -> tuple[Rule | None, Rule | None]:
    """The rule that pairs most labels, and another that is as good but pairs them differently."""
    best = rival = None
    for rule in rules_that_fit(labels):
        if len(rule.other) == len(rule.unmarked):
            continue
        if best is None or _merit(rule) > _merit(best):
            best, rival = rule, None
        elif _merit(rule) == _merit(best) and any(
            best.other.get(one) != rule.other[one] for one in rule.matched
        ):
            rival = rule
    return best, rival


def _merit(rule: Rule) -> tuple[int, Sense]:
    return len(rule.matched), rule.sense


def _pairs(rule: Rule) -> list[Pair]:
    def order(label: str) -> tuple[bool, str, str]:
        return label.startswith("-"), label.lower(), label.swapcase()

    return sorted({(min(pair, key=order), max(pair, key=order)) for pair in rule.other.items()})


def _misspelt(rule: Rule) -> set[str]:
    """Lone halves that are one typo from a label with both halves: `bleu/tail` beside `blue/tail`."""
    lone = sorted(label for label in rule.other.keys() - rule.matched if len(label) > 4)[:1000]
    if not lone:
        return set()
    near = {slip for label in sorted(rule.matched)[:1000] for slip in _slips(label)}
    return {label for label in lone if _is_wordy(rule, label) and not near.isdisjoint(_slips(label))}


def _is_wordy(rule: Rule, label: str) -> bool:
    """Whether the picture is named by a word. Names of one letter or number are all one typo apart."""
    shared = set(label) & set(rule.other[label])
    return sum(character.isalpha() for character in shared) >= 3 and not any(map(str.isdigit, shared))


def _slips(label: str) -> set[str]:
    label = label.lower()
    return {label[:at] + label[at + 1 :] for at in range(len(label) + 1)}


def _refuse_strays(rule: Rule, places: Mapping[str, Place], strays: set[str]) -> None:
    if not strays:
        return
    faults: list[Fault] = []
    for label in nsmallest(MAX_FAULTS, strays, key=lambda label: (places[label][0], label)):
        kind = "has no other half" if label in rule.other else "is no half"
        cause = f"the label {quoted(label)} {kind}, but other labels are halves, paired by {rule.name}"
        faults.append(Fault(cause, *places[label]))
    others = pairs_choice("it fits itself", [pair for pair in _pairs(rule) if strays.isdisjoint(pair)])
    lone = choice("no piece shows its other half", match="halves") if strays & rule.other.keys() else None
    ways = others or choice("it fits itself", match="halves"), lone, _PLAIN
    first = doubt(
        f"{faults[0].message}. Correct it if it is a typo",
        *ways,
        line=faults[0].line,
        problem=faults[0].problem,
    )
    raise InputError(first, *faults[1:])


def _examples(pairs: list[Pair]) -> str:
    return ",".join(f"{one}:{two}" for one, two in pairs[:_SHOWN]) + (",..." if len(pairs) > _SHOWN else "")


def _some(labels: Iterable[str]) -> str:
    first = nsmallest(_SHOWN + 1, labels)
    return ", ".join(map(quoted, first[:_SHOWN])) + (", ..." if len(first) > _SHOWN else "")
