"""A client that openapi-python-client makes from a running server's document."""

import os
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from io import BytesIO
from pathlib import Path

import pytest

from tests.harness.puzzles import ROOT, SAMPLE_IN, SAMPLE_OUT, endless, named
from tests.harness.service import Service


class Generated:
    """`call("batches.solve", ...)` gives the parsed reply."""

    def __init__(self, package, url, key):
        self.package = package
        self.models = import_module(f"{package}.models")
        module, settings = import_module(package), {"base_url": url, "httpx_args": {"trust_env": False}}
        self.stranger = module.Client(**settings)
        self.client = module.AuthenticatedClient(token=key, **settings) if key else self.stranger

    def file(self, data):
        return import_module(f"{self.package}.types").File(BytesIO(data), "input")

    def call(self, name, /, *arguments, client=None, **options):
        endpoint = import_module(f"{self.package}.api.{name}")
        return endpoint.sync_detailed(*arguments, client=client or self.client, **options).parsed


@pytest.fixture(scope="module", params=["", "a-key"], ids=["open", "keyed"])
def made(request, tmp_path_factory):
    folder, key = tmp_path_factory.mktemp("generated"), request.param
    package, programs = f"generated_{len(key)}", Path(sys.executable).parent
    settings = {"api_keys": key} if key else {}
    with closing(Service(folder, **settings)) as service, pytest.MonkeyPatch.context() as patch:
        flags = "--url", f"{service.start().url}/openapi.json", "--meta", "none", "--output-path", package
        # It tidies its code with ruff, which it looks for on the path.
        patch.setenv("PATH", str(programs), prepend=os.pathsep)
        patch.setenv("no_proxy", "*")
        command = [programs / "openapi-python-client", "generate", *flags, "--fail-on-warning"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert (run.returncode, run.stderr) == (0, ""), run.stdout
        paths = service.get("/openapi.json")["paths"].values()
        operations = {operation["operationId"] for path in paths for operation in path.values()}
        endpoints = list((folder / package).glob("api/*/[!_]*.py"))
        assert {file.stem for file in endpoints} == operations
        patch.syspath_prepend(folder)
        for file in endpoints:
            import_module(f"{package}.api.{file.parent.name}.{file.stem}")
        yield Generated(package, service.url, key)


def test_it_solves_a_puzzle_that_it_sends_as_json(made):
    models = made.models
    pieces = [
        ["sky", "head", "sky", "sky"],
        models.PieceIn(id="middle", edges=["sky", 1, "sky", "tail"]),
        models.SidesIn(top="sky", right="sky", bottom="sky", left=1),
    ]
    fixed = [models.FixedIn(piece="middle", row=1, col=2, turns=0)]
    problem = models.ProblemIn(name="owls", rows=1, pairs=[["head", "tail"]], fixed=fixed, pieces=pieces)
    [result] = made.call("batches.solve", body=problem, border="sky").results
    assert [cell.piece for cell in result.solutions[0].grid[0]] == ["1", "middle", "3"]
    # A key that was not set is not sent, so the query's border holds.
    assert (result.name, result.puzzle.border) == ("owls", "sky")
    again = models.ProblemIn.from_dict(result.puzzle.to_dict())
    assert made.call("batches.solve", body=again).results[0].puzzle_id == result.puzzle_id


def test_it_follows_a_batch_to_its_results(made):
    body = made.models.ProblemsIn.from_dict({"problems": [named("Planes") | {"analyse": True}]})
    batch = made.call("batches.submit_batch", body=body, name="planes", idempotency_key="once")
    assert made.call("batches.get_batch", batch.id, wait=60).state == "done"
    assert [each.id for each in made.call("batches.list_batches", name="planes").items] == [batch.id]
    [job] = made.call("batches.list_jobs", batch.id).items
    [result] = made.call("batches.get_results", batch.id, unique=True).results
    assert (result.difficulty, result.fingerprint) == (267.75, job.fingerprint)
    assert made.call("jobs.get_result", job.id) == result
    assert made.call("puzzles.get_puzzle", job.puzzle_id).solution_count == 4
    assert made.call("puzzles.get_best", job.puzzle_id).placed == 9
    assert b"<svg" in made.call("puzzles.get_cards", job.puzzle_id).payload.read()


def test_it_sends_files_and_answers_to_check(made):
    models, sample = made.models, made.file(SAMPLE_IN)
    assert len(made.call("batches.solve", body=sample, format_=models.SolveFormatType0.JSON).results) == 3
    form = models.SubmitBatchFilesBody(file=made.file(SAMPLE_IN))
    assert made.call("batches.submit_batch", body=form).total == 3
    photograph = made.file((ROOT / "examples/cards.jpg").read_bytes())
    assert len(made.call("photos.read_photo", body=photograph).cards) == 9
    answers = models.CheckIn(input_=SAMPLE_IN.decode(), output=SAMPLE_OUT.decode())
    assert made.call("check.check", body=answers).accepted


def test_it_parses_unfinished_work_and_refusals(made):
    batch = made.call("batches.solve", body=made.models.ProblemIn.from_dict(endless()), wait=0)
    assert made.call("batches.get_results", batch.id).status == 409
    assert made.call("batches.cancel_batch", batch.id).counts.cancelled == 1
    refusal = made.call("batches.solve", body=made.models.ProblemIn(name="short", pieces=[list("ab")]))
    assert (refusal.status, refusal.errors[0].problem) == (422, "short")
    status = made.call("batches.get_batch", "0", client=made.stranger).status
    assert status == (404 if made.client is made.stranger else 401)
