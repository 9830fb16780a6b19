"""The public Python client, against real servers."""

import json
import logging
import pickle
import socket
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import edgematch
from edgematch import Fixed, InputError
from edgematch_service.client import Batch, Client, ClientError, RefusedError, Result, UnavailableError
from tests.harness.proxy import unsteady_proxy
from tests.harness.puzzles import CASES, ROOT, SAMPLE_IN, endless, judge_problems
from tests.harness.servers import eventually

PLANES = ROOT / "examples/planes.txt"
[PROBLEM] = edgematch.read(PLANES.read_bytes())
AS_JSON = {"pieces": [list(piece.edges) for piece in PROBLEM.puzzle.pieces]}
EASY = {"name": "easy", "pairs": [], "pieces": [list("abcd")]}


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def client(embedded):
    with Client(embedded.url) as client:
        yield client


def solved(client, data, **options):
    return list(client.results(client.submit(data, **options)["id"]))


def test_a_batch_is_submitted_awaited_and_read(service, capfd):
    with Client(service.url) as client:
        submitted = client.submit(SAMPLE_IN)
        batch = client.wait(submitted["id"])
        results = list(client.results(batch["id"]))
        assert client.cancel(batch["id"]) == batch
    assert (batch["state"], submitted["total"]) == ("done", 3)
    assert batch == service.get(f"/v1/batches/{batch['id']}")
    assert results == service.results(f"/v1/batches/{batch['id']}")
    assert capfd.readouterr() == ("", "")


def test_the_results_of_done_jobs_wait_for_the_whole_batch(client):
    batch = client.submit([EASY, endless() | {"time_limit": 1}])
    assert [result["outcome"] for result in client.results(batch["id"], state="done")] == [
        "solved",
        "unknown",
    ]


def test_the_types_have_the_keys_of_the_replies(client):
    batch = client.submit(PLANES, analyse=True, name="typed")
    [result] = client.results(batch["id"])
    assert (batch["name"], result["difficulty"]) == ("typed", 267.75)
    assert batch.keys() == Batch.__annotations__.keys()
    assert result.keys() == Result.__annotations__.keys()


@pytest.mark.parametrize(
    "data",
    [
        PLANES,
        PLANES.read_text(),
        PLANES.read_text().encode("utf-16"),
        AS_JSON,
        [AS_JSON],
        {"problems": [AS_JSON]},
        PROBLEM,
        PROBLEM.puzzle,
        [PROBLEM],
        iter([PROBLEM.puzzle]),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_kind_of_data_is_the_same_puzzle(client, data):
    [result] = solved(client, data)
    assert edgematch.read(json.dumps(result["puzzle"]))[0].puzzle == PROBLEM.puzzle


@pytest.mark.parametrize(
    "options",
    [
        {"rotate": False, "rows": 1, "border": None, "match": "equal"},
        {"pairs": []},
        {"pairs": [("+1", -1), ["a&b", "é ü"]]},
        {"pairs": "+1:-1", "wild": "?"},
        {"pairs": [], "fixed": [Fixed("1", 2, 2, turns=0), {"piece": 2, "row": 1, "col": 1}]},
        {"pairs": [], "fixed": []},
    ],
    ids=str,
)
def test_options_mean_what_they_do_in_the_library(client, options):
    data = json.dumps({"pieces": [["a&b", "é ü", "+1", "-1"]] * 4})
    [result] = solved(client, data, **options)
    assert edgematch.read(json.dumps(result["puzzle"])) == edgematch.read(data, **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pairs": [("a:b,c", "d")]}, "cannot hold 'a:b,c'"),
        ({"pairs": [("a ", "d")]}, "cannot hold 'a '"),
        ({"pairs": ["ab"]}, "2 labels"),
        ({"pairs": [("a", None)]}, "text or whole numbers"),
        ({"fixed": [Fixed("1@1:1,2", 2, 2)]}, "cannot hold"),
        ({"fixed": [{"piece": "1"}]}, "keys piece, row and col"),
        ({"name": "\udcff"}, "not valid Unicode"),
        ({"idempotency_key": "two\nlines"}, "printable ASCII"),
        ({"idempotency_key": ""}, "printable ASCII"),
    ],
)
def test_an_option_that_would_be_misread_is_not_sent(client, options, cause):
    with pytest.raises(InputError, match=cause):
        client.submit(PLANES, **options)


@pytest.mark.parametrize("data", [None, 7, [list("abcd")], ["a b c d"]])
def test_data_of_another_kind_is_refused(client, data):
    with pytest.raises(TypeError, match="data must be"):
        client.submit(data)


def test_a_guess_is_told_to_whoever_asks(client):
    notes = []
    client.submit(f"Café tiles\n{json.dumps(EASY)}", on_note=notes.append)
    assert ["title" in note for note in notes] == [True]


def test_only_a_key_of_the_callers_own_finds_an_earlier_batch(client):
    assert client.submit(EASY)["id"] != client.submit(EASY)["id"]
    assert len({client.submit(EASY, idempotency_key="order 17")["id"] for _ in range(2)}) == 1
    with pytest.raises(RefusedError) as refusal:
        client.submit(PLANES, idempotency_key="order 17")
    assert refusal.value.status == 422


def test_a_refusal_carries_the_status_and_the_faults(client, embedded):
    bad = CASES / "refused/unknown-label-line-14.txt"
    with pytest.raises(InputError) as here:
        edgematch.read(bad.read_bytes())
    with pytest.raises(RefusedError) as there:
        client.submit(bad)
    # An error that is raised in a pool of processes comes back as a pickle.
    error = pickle.loads(pickle.dumps(there.value))
    assert (error.status, error.detail, error.errors) == (422, str(here.value.errors[0]), here.value.errors)
    assert str(error).startswith(f"{embedded.url} answered 422")


def test_results_wait_for_the_batch_and_take_filters(client):
    batch = client.submit([EASY, endless(11)], time_limit=0.5)
    assert batch["finished_at"] is None
    assert [each["name"] for each in client.results(batch["id"], outcome="unknown")] == ["endless 11"]
    [result] = client.results(batch["id"], complete=True, solutions=0)
    assert (result["name"], result["solutions"]) == ("easy", [])


def test_a_bad_filter_is_refused_without_waiting_and_a_cancelled_job_is_a_result(client):
    batch = client.submit(endless(12))["id"]
    with pytest.raises(RefusedError, match="no parameter 'outcom'"):
        next(client.results(batch, outcom="solved"))
    with pytest.raises(TypeError, match="format"):
        client.results(batch, format="csv")
    assert client.cancel(batch)["state"] == client.wait(batch)["state"] == "cancelled"
    assert [result["state"] for result in client.results(batch)] == ["cancelled"]


def test_an_id_cannot_lead_to_another_route(client):
    batch = client.submit(EASY)
    for ending in ("?", "#", " ", "%"):
        with pytest.raises(RefusedError) as refusal:
            client.wait(batch["id"] + ending)
        assert refusal.value.status == 404
    for bad in ("", "..", f"{batch['id']}/jobs"):
        with pytest.raises(InputError, match="not the id of a batch"):
            client.wait(bad)
    with pytest.raises(TypeError, match="id is text"):
        client.cancel(batch)


def test_lost_refused_and_broken_replies_make_one_batch_and_each_result_once(embedded):
    data = "".join(judge_problems(300, seed=1))
    with unsteady_proxy(embedded) as (url, served), Client(url) as client:
        batch = client.submit(data, wait=60)
        assert [result["index"] for result in client.results(batch["id"])] == list(range(300))
    assert [reply.json()["id"] for _, reply in served[:4]] == [batch["id"]] * 4
    assert len(served) == 8


def test_waiting_rides_out_a_restart(start_service, caplog):
    caplog.set_level(logging.INFO, "edgematch_service.client")
    service = start_service(lease_seconds=1)
    with Client(service.url, retry_for=60) as client, ThreadPoolExecutor(1) as pool:
        batch = client.submit([EASY, endless()], time_limit=2)
        results = pool.submit(list, client.results(batch["id"]))
        service.kill()
        eventually(lambda: "trying again" in caplog.text)
        service.start()
        assert [result["outcome"] for result in results.result()] == ["solved", "unknown"]


def test_results_are_not_held_in_memory(client):
    batch = client.wait(client.submit("".join(judge_problems(10_000, seed=2)))["id"])
    tracemalloc.start()
    try:
        size = sum(len(json.dumps(result)) for result in client.results(batch["id"]))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3_000_000 < size / 4


def test_it_gives_up_on_a_full_server_and_on_one_that_is_not_there(start_service):
    service = start_service(max_waiting_jobs=1)
    service.submit([endless()])
    with Client(service.url, retry_for=1) as client, pytest.raises(UnavailableError) as full:
        client.submit(SAMPLE_IN)
    # The port is held, so that nothing else can answer on it, but it takes no connections.
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with pytest.raises(UnavailableError) as absent:
            Client(f"127.0.0.1:{held.getsockname()[1]}", retry_for=0).submit(SAMPLE_IN)
    assert (full.value.status, absent.value.status) == (429, None)


def test_only_the_key_that_is_given_is_sent(start_service, monkeypatch):
    service = start_service(api_keys="right-key")
    monkeypatch.setenv("EDGEMATCH_API_KEY", "right-key")
    with Client(service.url, "right-key") as client:
        assert len(solved(client, SAMPLE_IN)) == 3
    with Client(service.url) as client, pytest.raises(ClientError) as refusal:
        client.submit(SAMPLE_IN)
    assert refusal.value.status == 401


@pytest.mark.parametrize("bad", [{"url": "ftp://"}, {"api_key": "a\nb"}, {"retry_for": float("nan")}])
def test_a_bad_argument_is_named(embedded, bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} "):
        Client(**{"url": embedded.url} | bad)


def test_importing_it_loads_no_server():
    code = "import sys, edgematch_service.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "httpx2" in loaded
    assert {"celery", "fastapi", "pydantic", "sqlalchemy"}.isdisjoint(loaded)
