"""Each file in cases/field gives its counts, or a note or refusal that says what to do."""

import json
import re

import pytest

from tests.harness.puzzles import CASES, SAMPLE_IN, cases

FIELD = CASES / "field"
ORDER_NOTE = "try sides=TLRB; the true order may be a turn or a mirror image"


def counts(ran):
    results = json.loads(ran.out)["results"] if ran.out else [None]
    return results[0] and {key: results[0][key] for key in ("solution_count", "distinct_count")}


@pytest.mark.parametrize("case", cases("field/index"), ids=lambda case: case["file"])
def test_a_published_file_behaves_as_its_index_says(edgematch, case):
    command = ["solve", FIELD / case["file"], "--format", "json", *case["flags"]]
    ran = edgematch(*command)
    if case["expect"] is None or counts(ran) != case["expect"]:
        assert re.search(case["or_says"], ran.err)
    if "sure_with" in case:
        assert counts(edgematch(*command, *case["sure_with"])) == case["expect"]


def test_what_solve_writes_for_a_framed_board_check_accepts(edgematch):
    arguments = [FIELD / "framed-centre-turned.txt", "--border", 0]
    assert edgematch("check", *arguments, "-", input=edgematch("solve", *arguments).out).status == 0


@pytest.mark.parametrize("format", ["judge", "json", "svg"])
def test_solve_names_another_order_but_does_not_take_it(edgematch, format):
    command = ["solve", FIELD / "tetravex-words.txt", "--no-rotate", "--format", format]
    ran = edgematch(*command)
    assert ORDER_NOTE in ran.err
    answer = {"judge": "1:\nNo Solution\n", "json": '"outcome": "unsolvable"', "svg": "no solution to draw"}
    assert (ran.status, answer[format] in ran.out + ran.err) == (int(format == "svg"), True)
    assert "sides=" not in edgematch(*command, "--sides", "TRBL").err


def test_judge_text_gets_no_other_order(edgematch):
    ran = edgematch("solve", input=b"".join(SAMPLE_IN.splitlines(keepends=True)[10:20]))
    assert (ran.out, "sides" in ran.err) == ("2:\nNo Solution\n\n", False)


def test_the_service_names_the_order_too(edgematch, embedded):
    path = FIELD / "tetravex-words.txt"
    assert ORDER_NOTE in edgematch("submit", path, "--no-rotate", "--server", embedded.url).err
    ran = edgematch("submit", path, "--no-rotate", "--sides", "TLRB", "--server", embedded.url)
    assert (ran.status, "No Solution" in ran.out, "sides=" in ran.err) == (0, False, False)

    reply = embedded.client.post("/v1/solve?rotate=false&format=json", content=path.read_bytes())
    assert ORDER_NOTE in reply.headers["Edgematch-Read-As"]
    assert embedded.get(f"/v1/puzzles/{reply.json()['results'][0]['puzzle_id']}/fixes")["sides"] == ["TLRB"]
    assert json.loads(edgematch("fix", path, "--no-rotate", "--format", "json").out)["results"][0][
        "sides"
    ] == ["TLRB"]
