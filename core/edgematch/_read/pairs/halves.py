"""The ways in which labels can show that they are halves of a picture."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import combinations

from edgematch._model.limits import MAX_LABEL_LENGTH


class Sense(IntEnum):
    """How clearly two marks say "halves". Of two rules that pair as many labels, the clearer wins."""

    NONE = 0
    SOME = 1
    CLEAR = 2


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    sense: Sense
    # The other half of each label that this rule can read as a half, whether or not a piece shows it.
    other: dict[str, str]
    # Those whose other half is shown too.
    matched: frozenset[str]
    # Those that would pass for plain colours on their own: `b` and `2`, unlike `-2` and `owl/head`.
    unmarked: frozenset[str]
    # Whether even one match is no accident, as with `owl/head` and `owl/tail`.
    spelled_out: bool = False
    # Whether each picture has marks of its own. Read from the other end, the marks could be the pictures.
    is_by_picture: bool = False
    # Whether the halves could as well be plain colours, as `red star` and `red dot` could.
    may_be_plain: bool = False


_CLEAR_MARKS = (
    "head/tail heads/tails head/body head/feet head/foot head/legs head/butt head/bottom head/back "
    "face/tail face/body nose/tail front/back front/rear front/tail top/bottom top/bot upper/lower up/down "
    "left/right in/out inner/outer male/female plus/minus pos/neg start/end tab/slot north/south east/west "
    "l/r t/b h/t h/b h/f f/b u/d u/l i/o m/f +/- </> ^/v /' /* /! /~ /^ "
    "头/尾 頭/尾 上/下 左/右"
)
_SOME_MARKS = "1/2 0/1 a/b x/y"
_SENSES = {
    frozenset(marks.split("/")): sense
    for sense, text in ((Sense.CLEAR, _CLEAR_MARKS), (Sense.SOME, _SOME_MARKS))
    for marks in text.split()
}
_WORDS = sorted({mark for marks in _SENSES for mark in marks if len(mark) > 1})
# Both are tried: `bottomowl` starts with "bottom", not "bot", but `headswan` with "head", not "heads".
_SHORTEST_WORD, _LONGEST_WORD = "|".join(_WORDS), "|".join(reversed(_WORDS))

_JOINERS = "-/_ :.,|"
_SPLITS = [
    rf"(?P<picture>.*[^{_JOINERS}])(?P<mark>[{_JOINERS}]+[^{_JOINERS}]+)",
    rf"(?P<mark>[^{_JOINERS}]+[{_JOINERS}]+)(?P<picture>[^{_JOINERS}].*)",
    r"(?P<picture>.*\S)(?P<mark> ?[(\[{][^(\[{]+[)\]}]| [-+])",
    rf"(?P<picture>.+?)(?P<mark>(?i:{_SHORTEST_WORD})|[A-Z][a-z]+)",
    rf"(?P<mark>(?i:{_LONGEST_WORD}))(?P<picture>.+)",
    rf"(?P<mark>(?i:{_SHORTEST_WORD}))(?P<picture>.+)",
    r"(?P<mark>[-+] )(?P<picture>.+)",
    rf"(?P<picture>.*[^{_JOINERS}])(?P<mark>.)",
    rf"(?P<mark>[^-+])(?P<picture>[^{_JOINERS}].*)",
    r"(?P<picture>.+?)(?P<mark>['*!~^]?)",
    r"(?P<mark>[*!~^]?)(?P<picture>.+)",
]
_NUMBER_OR_COLOUR_CODE = re.compile(r"[-+]?[\d.,]*\d|(?:#|0x)[0-9a-f]+|[0-9a-f]{6}", re.IGNORECASE)
# The first so many have a joiner or a bracket between the picture and the mark.
_SPLITS_APART = 3
_SHADE_OR_COLOUR = re.compile(
    "light|dark|pale|deep|bright|red|green|blue|yellow|orange|purple|violet|pink|brown|black|white|gr[ae]y"
    "|cyan|magenta",
    re.IGNORECASE,
)


def rules_that_fit(labels: Collection[str]) -> Iterator[Rule]:
    yield _by_sign(labels)
    words = dict.fromkeys(label for label in labels if not _NUMBER_OR_COLOUR_CODE.fullmatch(label))
    yield _by_case(words)
    for split in _SPLITS:
        parts = _parts(words, split)
        yield from _by_marks(parts, split, len(labels))
        yield from _by_picture(parts, split)
    before, after = _shared_words(words)
    if before or after:
        cores = (label.removeprefix(before).removesuffix(after) for label in words)
        inner = dict.fromkeys(core for core in cores if not _NUMBER_OR_COLOUR_CODE.fullmatch(core))
        for split in _SPLITS:
            for rule in _by_marks(_parts(inner, split), split, len(labels)):
                other = {before + one + after: before + two + after for one, two in rule.other.items()}
                unmarked = {before + core + after for core in rule.unmarked}
                yield _rule(rule.name, rule.sense, other, labels, unmarked, rule.spelled_out)


def _shared_words(labels: Collection[str]) -> tuple[str, str]:
    """The words that start every label and that end it, such as " half" in `blue top half`."""
    first = next(iter(labels), "")
    joints = [at for at, character in enumerate(first) if character in _JOINERS]
    starts = (first[: at + 1] for at in reversed(joints))
    before = next((start for start in starts if all(label.startswith(start) for label in labels)), "")
    ends = (first[at:] for at in joints)
    after = next((end for end in ends if all(label[len(before) :].endswith(end) for label in labels)), "")
    return before, after


def _by_sign(labels: Collection[str]) -> Rule:
    other: dict[str, str] = {}
    plus = "+" if any(label.startswith("+") for label in labels) else ""
    for label in labels:
        if label[0] == "-" and label[1:2].isalnum():
            bare = label[1:]
            positive = "+" + bare if "+" + bare in labels else bare if bare in labels else plus + bare
            other[label], other[positive] = positive, label
        elif label[-1] == "-" and label[:-1].isdigit() and label[:-1] in labels:
            other[label], other[label[:-1]] = label[:-1], label
    unmarked = set()
    for label in labels if other else ():
        bare = label.removeprefix("+")
        if label not in other and "-" + bare not in other and bare.isdigit() and label.strip("0"):
            other[label], other["-" + bare] = "-" + bare, label
            if label == bare:
                unmarked.add(label)
    return _rule("sign", Sense.CLEAR, other, labels, unmarked)


def _by_case(labels: Collection[str]) -> Rule:
    spellings: dict[str, list[str]] = {}
    for label in labels:
        spellings.setdefault(label.lower(), []).append(label)
    other: dict[str, str] = {}
    for twins in spellings.values():
        if len(twins) == 2:
            other[twins[0]], other[twins[1]] = twins[1], twins[0]
    lengths, unmarked = set(map(len, other)), set()
    for label, *twins in spellings.values():
        swapped = label.swapcase()
        if not twins and len(label) in lengths and swapped != label and swapped.swapcase() == label:
            other[label] = swapped
            unmarked.add(label)
    return _rule("letter case", Sense.CLEAR, other, labels, unmarked)


def _parts(labels: Collection[str], split: str) -> dict[str, tuple[str, str]]:
    """The picture and the mark of each label that can be split in this way."""
    matches = filter(None, map(re.compile(split).fullmatch, labels))
    return {match[0]: (match["picture"], match["mark"]) for match in matches}


def _names(marks: Iterable[str]) -> tuple[list[str], Sense]:
    names = [mark.strip(_JOINERS + "()[]{}") or mark.strip()[-1:] or mark for mark in marks]
    return names, _SENSES.get(frozenset(name.lower() for name in names), Sense.NONE)


def _by_picture(parts: dict[str, tuple[str, str]], split: str) -> Iterator[Rule]:
    """A picture with exactly two marks is a pair, whichever marks the other pictures have."""
    pictures: dict[str, dict[str, str]] = {}
    for label, (picture, mark) in parts.items():
        pictures.setdefault(picture, {})[mark] = label
    other, opposite, senses = dict[str, str](), dict[str, str](), []
    for picture, marks in (each for each in pictures.items() if len(each[1]) == 2):
        (names, sense), (one, two) = _names(marks), marks.values()
        # Marks that we do not know count only if they stand apart from a picture that is no mark itself.
        is_apart = split in _SPLITS[:_SPLITS_APART] and picture.lower() not in _WORDS
        if sense is Sense.CLEAR or (is_apart and not _are_shades(names)):
            other |= {one: two, two: one}
            opposite |= dict(zip(marks, reversed(marks), strict=True))
            senses.append(sense)
    if len(opposite) > 2:
        for label, (picture, mark) in parts.items():
            if len(pictures[picture]) == 1 and mark in opposite:
                other[label] = (
                    opposite[mark] + picture if label.startswith(mark) else picture + opposite[mark]
                )
        rule = _rule("each picture's own two marks", max(senses), other, parts, set())
        may_be_plain = not rule.sense and all(map(_SHADE_OR_COLOUR.fullmatch, pictures))
        yield replace(rule, is_by_picture=True, may_be_plain=may_be_plain)


def _are_shades(marks: list[str]) -> bool:
    """`light blue` and `dark blue` are two colours, and `Owl cat` and `Owl Cat` a slip."""
    return marks[0].lower() == marks[1].lower() or any(map(_SHADE_OR_COLOUR.fullmatch, marks))


def _by_marks(parts: dict[str, tuple[str, str]], split: str, label_count: int) -> Iterator[Rule]:
    leading = split.startswith("(?P<mark>")
    counts = Counter(mark for _, mark in parts.values())
    commonest = sorted(counts, key=lambda mark: (-counts[mark], mark))[:6]
    for marks in combinations(commonest, 2):
        names, sense = _names(marks)
        if names[0].lower() == names[1].lower() or not (sense or list(marks) == commonest[:2]):
            continue
        opposite = {marks[0]: marks[1], marks[1]: marks[0]}
        other = {
            label: opposite[mark] + picture if leading else picture + opposite[mark]
            for label, (picture, mark) in parts.items()
            if mark in opposite
        }
        unmarked = {label for label in other if not parts[label][1]}
        spelled_out = sense is Sense.CLEAR and min(map(len, marks)) > 1
        name = f"the marks {' and '.join(sorted(name[:20] for name in names if name))}"
        rule = _rule(name, sense, other, parts, unmarked, spelled_out)
        if _is_likely(rule, names, label_count):
            yield rule


def _is_likely(rule: Rule, marks: list[str], label_count: int) -> bool:
    """Whether the rule shows more than the chance likeness of some plain colours."""
    covers_all = len(rule.other) == label_count
    if rule.sense is Sense.CLEAR:
        short = all(len(label) == 2 for label in rule.other)
        return bool(rule.matched) or (covers_all and not rule.unmarked and (rule.spelled_out or short))
    if rule.sense is Sense.SOME:
        return len(rule.matched) >= 4 or len(rule.matched) == label_count
    # "cat" and "car" are two words.
    are_words = all(len(label) > 2 and label.isalpha() and label.islower() for label in rule.matched)
    return len(rule.matched) >= 4 and not (are_words or _are_shades(marks))


def _rule(
    name: str,
    sense: Sense,
    other: dict[str, str],
    labels: Collection[str],
    unmarked: set[str],
    spelled_out: bool = False,
) -> Rule:
    # Odd labels, such as a' beside a'', could end up in two pairs, or have a half too long to write.
    taken: dict[str, str] = {}
    for label, half in other.items():
        if label not in taken and half not in taken and len(half) <= MAX_LABEL_LENGTH:
            taken[label], taken[half] = half, label
    shown = {label: half for label, half in taken.items() if label in labels}
    matched = frozenset(label for label, half in shown.items() if half in labels)
    return Rule(name, sense, shown, matched, frozenset(unmarked & shown.keys()) - matched, spelled_out)
