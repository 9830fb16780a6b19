"""Each file in cases/field gives its counts, or a refusal that says what to do."""

import json
import re

import pytest

from edgematch_service.client import Client, RefusedError
from tests.harness.puzzles import CASES, SAMPLE_IN, cases

FIELD = CASES / "field"
MISORDERED = FIELD / "tetravex-words.txt", "--no-rotate"
ADVICE = "sides=TLRB if the labels run top, left, right, bottom"


def counts(ran):
    assert ran.status == 0, ran.err
    return {key: json.loads(ran.out)["results"][0][key] for key in ("solution_count", "distinct_count")}


@pytest.mark.parametrize("case", cases("field/index"), ids=lambda case: case["file"])
def test_a_published_file_behaves_as_its_index_says(edgematch, case):
    command = ["solve", FIELD / case["file"], "--format", "json", *case["flags"]]
    ran = edgematch(*command)
    if ran.status == 2:
        assert (ran.out, bool(re.search(case["or_says"], ran.err))) == ("", True), ran.err
    else:
        assert counts(ran) == case["expect"]
    if "sure_with" in case:
        assert counts(edgematch(*command, *case["sure_with"])) == case["expect"]


def test_what_solve_writes_for_a_framed_board_check_accepts(edgematch):
    arguments = [FIELD / "framed-centre-turned.txt", "--border", 0]
    assert edgematch("check", *arguments, "-", input=edgematch("solve", *arguments).out).status == 0


@pytest.mark.parametrize(
    ("format", "status", "answer"),
    [("judge", 0, "1:\nNo Solution\n"), ("json", 0, '"unsolvable"'), ("svg", 1, "no solution to draw")],
)
def test_solve_says_no_solution_only_of_a_stated_order(edgematch, format, status, answer):
    ran = edgematch("solve", *MISORDERED, "--format", format)
    assert (ran.status, ran.out, ADVICE in ran.err) == (2, "", True)
    ran = edgematch("solve", *MISORDERED, "--format", format, "--sides", "TRBL")
    assert (ran.status, answer in ran.out + ran.err, "sides=" in ran.err) == (status, True, False)


def test_the_commands_for_unsolvable_puzzles_take_a_list_as_it_stands(edgematch, embedded):
    assert json.loads(edgematch("fix", *MISORDERED, "--format", "json").out)["results"][0]["sides"] == [
        "TLRB"
    ]
    assert "no board is better" in edgematch("best", *MISORDERED).err
    assert edgematch("cards", *MISORDERED).out.startswith("<svg")
    assert edgematch("check", *MISORDERED, "-", input="1: No Solution").status == 0
    check = {"input": (FIELD / "constructor-nwes.txt").read_text(), "output": "1: No Solution"}
    assert embedded.client.post("/v1/check", json=check).json()["accepted"]


def test_judge_text_gets_no_other_order(edgematch):
    ran = edgematch("solve", input=b"".join(SAMPLE_IN.splitlines(keepends=True)[10:20]))
    assert (ran.out, "sides" in ran.err) == ("2:\nNo Solution\n\n", False)


def test_every_door_of_the_service_refuses_alike_and_stores_nothing(edgematch, embedded):
    path, before = MISORDERED[0], embedded.get("/v1/batches", limit=1)
    assert edgematch("submit", *MISORDERED, "--server", embedded.url) == edgematch("solve", *MISORDERED)
    for route in ("solve", "batches"):
        reply = embedded.client.post(f"/v1/{route}?rotate=false", content=path.read_bytes())
        assert (reply.status_code, ADVICE in reply.json()["detail"]) == (422, True)
        assert reply.json()["errors"][0]["choices"][0]["options"] == {"sides": "TLRB"}
    with Client(embedded.url) as client, pytest.raises(RefusedError) as caught:
        client.submit(path, rotate=False)
    assert caught.value.errors[0].choices[0].options == {"sides": "TLRB"}
    assert embedded.get("/v1/batches", limit=1) == before

    ran = edgematch("submit", *MISORDERED, "--sides", "TLRB", "--server", embedded.url)
    assert (ran.status, "No Solution" in ran.out, "sides=" in ran.err) == (0, False, False)
    (job,) = embedded.solve(path.read_bytes(), rotate=False, sides="TRBL")
    assert embedded.get(f"/v1/puzzles/{job['puzzle_id']}/fixes")["sides"] == ["TLRB"]


def test_an_empty_border_and_a_workbook_reach_the_server(edgematch, embedded):
    for arguments in ([FIELD / "frame-without-flag.txt", "--border", ""], [FIELD / "workbook.xlsx"]):
        own = counts(edgematch("solve", *arguments, "--format", "json"))
        assert counts(edgematch("submit", *arguments, "--format", "json", "--server", embedded.url)) == own
        assert own["solution_count"] > 1
