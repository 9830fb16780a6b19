"""The document's schemas for JSON input, against the reader that really takes it."""

import json

import pytest
from jsonschema_rs import Draft202012Validator

import edgematch
from edgematch import InputError
from edgematch._read.json.settings import SETTING_KEYS
from tests.harness.puzzles import cases

ONE = {"pieces": [list("abcd")]}


@pytest.fixture(scope="module")
def document(embedded):
    return embedded.get("/openapi.json")


def json_body(document, path):
    return document["paths"][path]["post"]["requestBody"]["content"]["application/json"]


def fits(document, value, path="/v1/batches"):
    schema = json_body(document, path)["schema"] | {"components": document["components"]}
    return Draft202012Validator(schema).is_valid(value)


def is_read(value):
    try:
        return bool(edgematch.read(json.dumps(value), match="equal"))
    except InputError:
        return False


def test_a_problem_has_the_keys_that_the_reader_knows(document):
    described = document["components"]["schemas"]["ProblemIn"]["properties"]
    assert described.keys() == {"name", "pieces", "backs", *SETTING_KEYS}


def test_the_examples_fit_their_schemas_and_are_solved(document, embedded):
    for example in json_body(document, "/v1/solve")["examples"].values():
        assert fits(document, example["value"], "/v1/solve")
        assert {result["outcome"] for result in embedded.solve(example["value"])} == {"solved"}
    example = json_body(document, "/v1/check")["example"]
    assert fits(document, example, "/v1/check")
    assert embedded.client.post("/v1/check", json=example).json()["accepted"]


@pytest.mark.parametrize("name", ["real-puzzles", "corner-cases", "fixed-and-wild"])
def test_the_json_that_we_write_fits(document, name):
    given = {"problems": [case["problem"] | {"time_limit": 1.5, "analyse": True} for case in cases(name)]}
    written = json.loads(edgematch.to_input(edgematch.read(json.dumps(given))))
    assert (fits(document, given), fits(document, written), is_read(written)) == (True, True, True)


@pytest.mark.parametrize("key", ["name", "pieces", *SETTING_KEYS, "unknown"])
def test_both_take_and_refuse_the_same_values(document, key):
    """No value here is wrong only for what the rest of the problem says, which a schema cannot know."""
    values = [
        None,
        True,
        1,
        0,
        -1,
        1.5,
        "",
        "equal",
        "nwse",
        "x" * 65,
        "x" * 201,
        [],
        {},
        [["a", 1]],
        [["a"]],
    ]
    values += [
        [{"piece": 1, "row": 1, "col": 1} | more] for more in ({}, {"turns": 3}, {"turns": 6}, {"x": 1})
    ]
    values += [
        [piece]
        for piece in ([1, 2, 3, "4"], [1, 2, 3], [1, 2], [1, 2, 3, None], {"id": 1}, {"edges": [*"abcd"]})
    ]
    values += ["rectangle:1x1", {"cells": [[None, 1, None, 1]]}, {"cells": []}, {"cells": [[None]]}]
    values += [[{"top": 1, "right": 2, "bottom": 3} | more] for more in ({}, {"left": 4, "id": "x"})]
    size = {} if key in ("pieces", "board") else {"rows": 1, "cols": 1}
    problems = [ONE | size | {key: value} for value in values]
    assert [problem for problem in problems if fits(document, problem) != is_read(problem)] == []
