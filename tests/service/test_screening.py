"""Analyses, the filters on them, batch names and CSV: from the API, and the same from `edgematch solve`."""

import csv
import io
import json
import random
from dataclasses import asdict
from functools import cache

import pytest

import edgematch
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import SAMPLE_IN, endless, named, planted, puzzle_of
from tests.harness.servers import eventually

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", '=HYPERLINK("x","y")']
FILTERS = [
    {},
    {"unique": True},
    {"unique": False},
    {"complete": True},
    {"complete": False},
    {"complete": False, "max_distinct": 9},
    {"complete": False, "min_difficulty": 1, "unique": True},
    {"min_difficulty": 0},
    {"min_difficulty": 300},
    {"min_difficulty": 1200},
    {"max_difficulty": 0},
    {"min_difficulty": 267.75, "max_difficulty": 267.75},
    {"outcome": "unsolvable", "unique": True},
    {"outcome": "unsolvable", "max_difficulty": 1e9},
    {"min_distinct": 1, "max_distinct": 1, "unique": True, "min_difficulty": 300},
    {"state": "done", "unique": True},
    {"state": "failed", "unique": True},
]


@cache
def candidates():
    """Some are an earlier one in another order, some stop at one solution, and some are not analysed."""
    rng, problems = random.Random(1), [named("Planes")]
    pairs = [[label, label + 1] for label in range(0, 8, 2)]
    for number in range(300):
        pieces = planted(rng, 3, 3, 4) if number % 4 else [rng.choices(range(8), k=4) for _ in range(9)]
        problem = {"pieces": pieces, "pairs": pairs}
        if number % 5 == 0:
            earlier = rng.choice(problems)
            problem = {"pieces": rng.sample(earlier["pieces"], 9), "pairs": earlier["pairs"]}
        own = {7: {"max_solutions": 1}, 11: {"analyse": False}}
        problems.append(problem | {"name": f"c{number}"} | own.get(number % 13, {}))
    return problems


def passing(jobs, outcome=None, complete=None, unique=False, state="done", **bounds):
    fingerprints = [job.get("fingerprint") for job in jobs]

    def within(job, name, bound):
        value = job.get("difficulty") if "difficulty" in name else job["distinct_count"]
        if value is None or (name == "max_distinct" and not job["complete"]):
            return False
        return value >= bound if name.startswith("min") else value <= bound

    return [
        job["name"]
        for at, job in enumerate(jobs)
        if (state, outcome or job["outcome"]) == ("done", job["outcome"])
        and complete in (None, job["complete"])
        and not (unique and fingerprints[at] and fingerprints[at] in fingerprints[:at])
        and all(within(job, *each) for each in bounds.items())
    ]


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_only_a_job_that_asks_is_analysed(service):
    plain, analysed = service.solve(SAMPLE_IN), service.solve(SAMPLE_IN, analyse=True)
    assert [job["difficulty"] for job in analysed] == [505.375, None, 182.3125]
    for job, problem in zip(analysed, edgematch.read(SAMPLE_IN), strict=True):
        assert (
            asdict(edgematch.analyse(problem.puzzle)).items() <= service.get(f"/v1/jobs/{job['id']}").items()
        )
        found = service.get("/v1/puzzles", fingerprint=job["fingerprint"].upper())["items"]
        assert {each["fingerprint"] for each in found} == {job["fingerprint"]}
        assert job["puzzle_id"] in [each["id"] for each in found]
    assert "fingerprint" not in plain[0] | service.get(f"/v1/jobs/{plain[0]['id']}")
    assert service.solve(named("Planes") | {"analyse": True})[0]["difficulty"] == 267.75


def test_each_filter_passes_what_it_should_in_every_format(service):
    batch = service.submit(candidates(), analyse=True)
    jobs = service.results(batch, solutions=0)
    assert len(passing(jobs, unique=True)) < len(jobs) - 40
    assert passing(jobs, complete=False)
    for filters in FILTERS:
        expected = passing(jobs, **filters)
        assert [job["name"] for job in service.pages(f"{batch}/jobs", limit=7, **filters)] == expected, (
            filters
        )

        def download(format, filters=filters):
            return service.client.get(f"{batch}/results", params=filters | {"format": format}).text

        assert [json.loads(line)["name"] for line in download("ndjson").splitlines()] == expected
        assert [row["name"] for row in table(download("csv"))] == expected
        assert [line[:-1] for line in download("judge").splitlines() if line.endswith(":")] == expected


@pytest.mark.parametrize("filters", FILTERS, ids=str)
def test_the_command_filters_as_the_api_does(embedded, tmp_path, filters):
    (file := tmp_path / "candidates.json").write_text(json.dumps(candidates()))
    flags = [
        {True: f"--{name}", False: f"--no-{name}"}[value] if isinstance(value, bool) else f"--{name}={value}"
        for key, value in filters.items()
        if (name := key.replace("_", "-"), value) != ("unique", False)
    ]
    served = embedded.client.get(
        f"{embedded.submit(candidates(), analyse=True)}/results",
        params=filters | {"format": "csv", "wait": 60},
    )
    printed = embedded.run("solve", file, "--analyse", "--format=csv", *flags).stdout
    keys = printed.partition("\n")[0].split(",")
    assert keys[-3:] == ["distinct_count", "fingerprint", "difficulty"]
    assert table(printed) == [{key: row[key] for key in keys} for row in table(served.text)]


def test_unique_passes_jobs_that_have_not_ended(service):
    planes = named("Planes")
    batch = service.submit([planes, endless(1), planes, {"pieces": [[1, 2, 3, 4]]}], analyse=True)
    eventually(lambda: service.get(batch)["counts"]["done"] == 3)
    for _ in ("running", "cancelled"):
        jobs = list(service.pages(f"{batch}/jobs", unique=True, limit=1))
        assert [(job["index"], job["fingerprint"] is None) for job in jobs] == [
            (0, False),
            (1, True),
            (3, False),
        ]
        service.client.post(f"{batch}/cancel")
    assert service.client.get(f"{batch}/results?format=judge&unique=true").status_code == 409
    assert service.client.get(f"{batch}/results?format=judge&min_difficulty=1").status_code == 200


def test_puzzles_are_filtered_by_complete(stores, start_service):
    service = start_service(**stores)
    jobs = service.solve([named("Planes") | {"max_solutions": 1}, {"pieces": [[1, 2, 3, 4]]}])
    for job in jobs:
        assert [each["id"] for each in service.pages("/v1/puzzles", complete=job["complete"])] == [
            job["puzzle_id"]
        ]


def test_a_csv_has_the_scalar_keys_and_no_formula(service):
    names = [*FORMULAS, 'a,"b"', "猫"]
    problems = [{"name": name, "pieces": [[1, 2, 3, 4]]} for name in names]
    reply = service.client.post("/v1/solve", json=problems, headers={"Accept": "text/csv"})
    assert reply.headers["Content-Type"] == "text/csv; charset=utf-8"
    rows, results = table(reply.text), service.results(reply.headers["Location"])
    assert [row["name"] for row in rows] == [*(f"'{name}" for name in FORMULAS), 'a,"b"', "猫"]
    assert [result["name"] for result in results] == names
    assert list(rows[0]) == [key for key in results[0] if key not in ("progress", "puzzle", "solutions")]
    assert (rows[0]["complete"], rows[0]["stopped_by"], rows[0]["index"]) == ("true", "", "0")


def test_no_cell_is_a_formula_where_semicolons_separate(embedded):
    names = ["a;=1+1;", "a; @b;-c", 'a;"+1",b', "a;b=c"]
    problems = [{"name": name, "pieces": [[1, 2, 3, 4]]} for name in names]
    text = embedded.client.post("/v1/solve?format=csv", json=problems).text
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=";") for cell in row]
    assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))] == []
    assert [row["name"] for row in table(text)] == ["a;'=1+1;", "a;' @b;'-c", 'a;\'"+1",b', "a;b=c"]


def test_a_batch_is_found_by_its_exact_name(service):
    name = f"50% '猫' {random.random()}"
    batches = [service.submit(SAMPLE_IN, name=each) for each in (name, name + "!", name)]
    assert service.get(batches[0])["name"] == name
    found = service.pages("/v1/batches", name=name, limit=1)
    assert [f"/v1/batches/{each['id']}" for each in found] == [batches[2], batches[0]]
    assert service.get("/v1/batches", name="50%")["items"] == []


@pytest.mark.parametrize("option", ["name=a", "analyse=true"])
def test_an_idempotency_key_covers_the_new_options(embedded, option):
    key = {"Idempotency-Key": f"screening {option}"}
    statuses = [
        embedded.client.post(f"/v1/batches?{query}", content=SAMPLE_IN, headers=key).status_code
        for query in (option, option, "")
    ]
    assert statuses == [202, 202, 422]


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "/v1/batches?name=a%00b"),
        ("POST", "/v1/batches?name=" + "n" * 201),
        ("POST", "/v1/batches?analyse=maybe"),
        ("GET", "/v1/batches?name=%00"),
        ("GET", "/v1/puzzles?fingerprint=abc"),
        ("GET", f"/v1/batches/{'0' * 32}/jobs?min_difficulty=nan"),
    ],
)
def test_a_bad_value_is_named(service, method, path):
    reply = service.client.request(method, path, content=SAMPLE_IN)
    assert reply.status_code == 422
    assert path.partition("?")[2].partition("=")[0] in reply.json()["detail"]


def test_a_larger_board_is_analysed_whether_its_search_is_new_stored_or_stopped(stores, start_service):
    """Its analysis takes more than one turn."""
    service, pairs = start_service(**stores), [[label, label + 1] for label in range(0, 12, 2)]
    problem = {"pieces": planted(random.Random(1), 5, 5, 6), "pairs": pairs}
    expected = asdict(edgematch.analyse(puzzle_of(problem)))
    for limits in ({"max_solutions": 1}, {}, {}):
        assert expected.items() <= service.solve(problem, analyse=True, **limits)[0].items()
    (job,) = service.solve(endless(1), analyse=True, time_limit=0.5)
    assert (job["outcome"], job["difficulty"], len(job["fingerprint"])) == ("unknown", None, 32)
    assert_store_is_whole(service)
