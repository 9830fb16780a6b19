"""Boards that are no plain rectangles, through the API, the workers, the store and its views."""

import json

import pytest

import edgematch
from tests.harness.answers import assert_views_agree_with_the_api
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import cases
from tests.harness.servers import needs_kernel

SMALL = [
    case
    for name in ("corners", "real")
    for case in cases(f"boards/{name}")
    if case["expect"]["distinct_count"] < 200
]
NAMED = {case["problem"]["name"]: case for name in ("real", "classics") for case in cases(f"boards/{name}")}


def test_every_board_is_answered_as_the_library_does_and_shows_in_the_views(service):
    needs_kernel()
    given = json.dumps([case["problem"] for case in SMALL])
    batch = service.submit(given, analyse=True)
    for case, problem, result in zip(SMALL, edgematch.read(given), service.results(batch), strict=True):
        assert {key: result[key] for key in case["expect"]} == case["expect"]
        own = json.loads(edgematch.to_json(edgematch.solve(problem.puzzle), name=problem.name))
        assert (result["puzzle"], result["solutions"]) == (own["puzzle"], own["solutions"])
        # A fingerprint that takes longer than this is left out here.
        assert edgematch.analyse(problem.puzzle, 0.05).fingerprint in (None, result["fingerprint"])
        assert result["fingerprint"]
    output = service.client.get(f"{batch}/results", params={"format": "judge"}).text
    assert service.client.post("/v1/check", json={"input": given, "output": output}).json()["accepted"]
    assert_views_agree_with_the_api(service, [batch])
    assert_store_is_whole(service)


def test_a_long_search_of_hexagons_is_stopped_and_goes_on(service):
    needs_kernel()
    case = NAMED["tantrix-pyramid-15"]
    (first,) = service.solve(case["problem"], max_solutions=1000)
    assert (first["stopped_by"], 0 < first["progress"]["fraction"] < 1) == ("max_solutions", True)
    (whole,) = service.solve(case["problem"], max_solutions=1_000_000)
    assert {key: whole[key] for key in case["expect"]} == case["expect"]


def test_options_give_the_board_and_every_route_of_a_puzzle_takes_it(embedded):
    pieces = "a b c\nb c a\nc c a\na b b\nb b b\n"
    options = {"board": "triangle:2", "spare": True, "flip": True, "frame": "a,a,a,a,a,a"}
    (result,) = embedded.solve(pieces, **options)
    path = f"/v1/puzzles/{result['puzzle_id']}"
    stored = embedded.get(path)
    assert (stored["rows"], stored["puzzle"]["board"], stored["outcome"]) == (
        None,
        "triangle:2",
        "unsolvable",
    )
    assert [len(row) for row in embedded.get(f"{path}/best")["grid"]] == [1, 3]
    assert embedded.get(f"{path}/fixes")["complete"]
    assert "back to back" in embedded.client.get(f"{path}/cards").text
    assert result["puzzle_id"] in [each["id"] for each in embedded.pages("/v1/puzzles", limit=3)]
    assert result["puzzle_id"] not in [each["id"] for each in embedded.pages("/v1/puzzles", cols=4)]


def test_two_faces_of_a_triangle_are_not_stored_as_a_hexagon(embedded):
    problems = [{"pieces": [list("abcdef")]}, {"pieces": [list("abc")], "backs": [list("def")]}]
    assert [job["solution_count"] for job in embedded.solve(problems)] == [1, 2]


def test_the_outline_says_where_cells_lie_and_which_touch(embedded):
    outline = embedded.get("/v1/outline", board="triangle:2")
    assert [(cell["row"], cell["col"], cell["angle"]) for cell in outline["cells"]] == [
        (1, 1, 60),
        (2, 1, 60),
        (2, 2, 120),
        (2, 3, 60),
    ]
    assert outline["cells"][0]["across"] == [None, [2, 2], None]
    assert len(embedded.get("/v1/outline", board="triangle:2", shape="hexagons")["cells"]) == 3


@pytest.mark.parametrize("board", ["triangle:17", "blob", '{"cells": [[1, null, null]]}'])
def test_an_outline_that_cannot_be_is_refused(embedded, board):
    assert embedded.client.get("/v1/outline", params={"board": board}).status_code == 422
