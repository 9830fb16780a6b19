"""The benchmarks still run. Their figures mean nothing at this size, but they check every answer."""

import json
import random
import subprocess
import sys
from collections import Counter

import pytest

import edgematch
from benchmarks.boards import Boards
from tests.harness.photos import PUZZLE, photograph
from tests.harness.puzzles import ROOT, puzzle_of
from tests.harness.servers import needs_kernel


@pytest.mark.parametrize("kind", ["halves", "Tetravex", "framed"])
def test_a_hard_board_follows_from_its_seed_and_has_a_solution(kind):
    first, again, other = (Boards(kind, 3, 4, 9).problem(random.Random(seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert edgematch.solve(puzzle_of(first)).outcome == "solved"


def test_a_framed_board_spreads_its_colours_evenly():
    pieces = Boards("framed", 7, 7, 6).problem(random.Random(1))["pieces"]
    counts = Counter(label for piece in pieces for label in piece)
    assert sorted(counts.values()) == [16] * 3 + [20] * 6 + [28]


@pytest.mark.parametrize(
    ("section", "last_row"),
    [
        ("small", "20 problems, whole process"),
        ("formats", "as CSV"),
        ("hard-published", "53,312 distinct"),
        ("analysis", "`edgematch.analyse`, a problem"),
        ("photos", "A first reading"),
    ],
)
def test_a_section_runs_alone(section, last_row):
    needs_kernel()
    sizes = "--problems=20", "--repeats=1", "--seeds=1", "--time-limit=0.1"
    command = [sys.executable, "-m", "benchmarks", section, *sizes]
    assert last_row in subprocess.check_output(command, cwd=ROOT, encoding="utf-8").splitlines()[-1]


def test_a_folder_of_photographs_is_judged_by_its_labels(tmp_path):
    shot, pieces = photograph(), [piece.edges for piece in PUZZLE.pieces]
    (tmp_path / "a.jpg").write_bytes(shot.data)
    (tmp_path / "b.jpg").write_bytes(shot.data)
    right = {"file": "a.jpg", "pieces": pieces, "corners": shot.corners.tolist()}
    mislabelled = right | {"file": "b.jpg", "pieces": pieces[::-1]}
    (tmp_path / "index.jsonl").write_text(f"{json.dumps(right)}\n{json.dumps(mislabelled)}\n")
    command = [sys.executable, "-m", "benchmarks", "photos", "--photos", tmp_path]
    assert "| 1 of 2; not b.jpg" in subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
