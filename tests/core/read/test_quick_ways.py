"""Each format has a quick way for plain input. It gives what the general way gives, faults included."""

import json
import random
import subprocess
import sys

import pytest

import edgematch
from edgematch._model.errors import TooLargeError
from edgematch._read import collector, judge, text
from edgematch._read.json.quick import QuickProblems
from edgematch._read.list import reader
from edgematch._read.reading import Limits, Options, read_input
from tests.harness.puzzles import SAMPLE_IN, judge_problems

SEEDS = range(150)
SCRAPS = [*'\n\n\t  ,,;:"#@0-1é\u2212}]', "-0", "bl", "//", "e\u0301", '"name": 1, ', '"x": 1, ', "9" * 70]
LABEL_SETS = [["a", "A", "b", "B"], [1, -1, 2, -2, 0, "-0"], ["owl head", "owl tail", "é head", "é tail"]]


def judge_text(rng):
    text = "".join(judge_problems(rng.randint(1, 12), rng.random()))
    return rng.choice(
        [text, text + "0\n", text.lower(), text.replace("\n", " \n\n"), text.replace(" ", "\t")]
    )


def json_text(rng):
    labels = rng.choice(LABEL_SETS)
    settings = [{}, {"rows": 1}, {"pairs": [labels[:2]]}, {"sides": "LTBR"}, {"time_limit": 1.5, "wild": "?"}]
    problems = []
    for number in range(12):
        name = rng.choice([{}, {"name": number}, {"name": f"no. {number}"}])
        pieces = {"pieces": [rng.choices(labels, k=4) for _ in range(4)]}
        members = list((name | pieces | rng.choice(settings)).items())
        problems.append(dict(rng.sample(members, len(members))))
    wrapped = rng.choice([problems, [problems], [{"problems": problems}]])
    return "\n".join(json.dumps(value, ensure_ascii=False, indent=rng.choice([None, 1])) for value in wrapped)


def table_text(rng):
    labels, separator = rng.choice(LABEL_SETS), rng.choice(",;\t")
    header = ["puzzle", "top", "right", "bottom", "left", "id"][: rng.choice([5, 6])]
    rng.shuffle(header)
    rows = [
        {"puzzle": f"p{name}", "id": id}
        | {side: rng.choice(labels) for side in ("top", "right", "bottom", "left")}
        for name in range(110)
        for id in "wxyz"
    ]
    if rng.random() < 0.3:
        rng.shuffle(rows)
    return "\n".join(
        separator.join(map(str, cells)) for cells in [header, *([row[key] for key in header] for row in rows)]
    )


def slipped(rng, text):
    """With up to two slips near its end, where the quick way is under way."""
    for _ in range(rng.randrange(3)):
        at = rng.randrange(len(text) * 3 // 4, len(text))
        text = text[:at] + rng.choice(["", rng.choice(SCRAPS)]) + text[at + rng.randrange(2) :]
    return text


def outcome(data):
    try:
        reading = read_input(data)
    except edgematch.InputError as error:
        return str(error)
    return reading.batch, reading.notes


@pytest.mark.parametrize(
    ("make", "owner", "quick_way"),
    [
        (judge_text, judge._JudgeReader, "_read_run"),
        (json_text, QuickProblems, "take"),
        (table_text, reader, "read_quickly"),
    ],
    ids=["judge", "json", "table"],
)
def test_the_quick_way_agrees_with_the_general_one(monkeypatch, make, owner, quick_way):
    monkeypatch.setattr(text, "_BLOCK", 2000)  # short paragraphs
    inputs = [slipped(rng, make(rng)) for rng in map(random.Random, SEEDS)]
    original, taken = getattr(owner, quick_way), []

    def counted(*arguments):
        taken.append(original(*arguments))
        return taken[-1]

    monkeypatch.setattr(owner, quick_way, counted)
    quick = list(map(outcome, inputs))
    monkeypatch.setattr(owner, quick_way, lambda *arguments: 0)
    assert quick == list(map(outcome, inputs))
    assert sum(map(bool, taken)) > len(inputs) // 2
    assert 0.1 < sum(isinstance(each, str) for each in quick) / len(quick) < 0.8


@pytest.mark.parametrize(
    ("second", "labels"),
    [("[-0, 0, 1, 1]", ("-0", "0", "1", "1")), ('["\u22121", 0, 1, 1]', ("-1", "0", "1", "1"))],
)
def test_known_labels_are_spelt_as_new_ones_are(second, labels):
    first = '{"pairs": [], "pieces": [[0, 1, "-0", "\u22121"]]}'
    problems = edgematch.read(f'{first}{{"pieces": [{second}]}}', match="equal")
    assert problems[1].puzzle.pieces[0].edges == labels


def test_a_key_given_twice_is_refused_in_a_later_problem_too():
    with pytest.raises(edgematch.InputError, match="problem 2: the key 'rows' is given twice"):
        edgematch.read('{"pieces": [[1, 1, 1, 1]]} {"rows": 1, "rows": 1, "pieces": [[1, 1, 1, 1]]}')


def test_a_limited_batch_may_have_only_so_many_pairs(monkeypatch):
    monkeypatch.setattr(collector, "_MAX_PAIRS", 5)
    problems = [{"pieces": [[1, 1, 1, 1]], "pairs": [[1, number]]} for number in range(2, 8)]
    assert len(read_input(json.dumps(problems[:5] * 3), Options(), Limits(max_problems=99)).batch) == 15
    assert len(read_input(json.dumps(problems)).batch) == 6
    with pytest.raises(TooLargeError, match="different pairs"):
        read_input(json.dumps(problems), Options(), Limits(max_problems=99))


def test_judge_text_loads_no_other_reader():
    program = "import sys, edgematch; edgematch.read(sys.stdin.buffer.read()); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", program], input=SAMPLE_IN, capture_output=True, check=True)
    assert {b"openpyxl", b"msgspec", b"edgematch._read.list.reader"}.isdisjoint(ran.stdout.split())
