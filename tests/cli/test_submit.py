import json
import re
import signal
import socket
import sys
from contextlib import closing
from importlib.util import find_spec

import pytest

from edgematch import read, to_input
from tests.harness.proxy import unsteady_proxy
from tests.harness.puzzles import ROOT, SAMPLE_IN, SAMPLE_OUT, endless, with_first_id
from tests.harness.receiver import Receiver
from tests.harness.servers import eventually
from tests.harness.service import Service

SAMPLE = "examples/judge-sample.in"
EASY = {"name": "easy", "pairs": [], "pieces": [list("abcd")]}
NONE = {"name": "hopeless", "rows": 1, "pairs": [], "pieces": [list("abcd"), list("efgh")]}


def newest_batch(service):
    eventually(lambda: service.get("/v1/batches")["items"])
    return f"/v1/batches/{service.get('/v1/batches')['items'][0]['id']}"


def start_submit(edgematch, service, problems, *flags):
    path = service.folder / "problems.json"
    path.write_text(json.dumps(problems))
    return edgematch.start("submit", path, "--server", service.url, *flags)


def test_the_sample_comes_back_byte_for_byte(edgematch, embedded):
    assert edgematch("submit", SAMPLE, env={"EDGEMATCH_SERVER": embedded.url}) == (0, SAMPLE_OUT.decode(), "")


def test_options_notes_and_json_are_those_of_solve(edgematch, embedded):
    flags = ["examples/planes.txt", "--format", "json", "--rows", 1, "--no-rotate", "--max-solutions", 3]
    here, there = edgematch("solve", *flags), edgematch("submit", *flags, "--server", embedded.url)
    [expected], [result] = (json.loads(ran.out)["results"] for ran in (here, there))
    assert {key: result[key] for key in expected} == expected
    assert there.err
    assert there.err in here.err


def test_bad_input_is_refused_as_solve_refuses_it(edgematch, embedded):
    file = "tests/cases/refused/unknown-label-line-14.txt"
    assert edgematch("submit", file, "--server", embedded.url) == edgematch("solve", file)


def test_an_unknown_problem_is_named_and_the_rest_are_printed(edgematch, embedded):
    data = json.dumps([EASY, endless(), NONE])
    ran = edgematch("submit", "-", "--server", embedded.url, "--time-limit", 0.05, input=data)
    assert ran[:2] == edgematch("solve", "--time-limit", 0.05, input=data)[:2]
    assert ran.status == 1
    assert "problem endless 0 (job " in ran.err


def test_a_terminal_shows_how_far_a_long_search_has_come(edgematch, embedded):
    flags = "--server", embedded.url, "--time-limit", 3
    ran = edgematch.on_terminal("submit", "-", *flags, input=json.dumps(endless(7)))
    assert re.search(r"problem endless 7: under 1%, .* left on one core", ran.err)
    assert "submit it again to go on" in ran.err


@pytest.mark.parametrize(
    "flags", ["judge", "json", "ndjson", "csv", "csv --outcome solved", "judge --state done"]
)
def test_a_cancelled_job_is_named(edgematch, start_service, flags):
    service = start_service()
    process = start_submit(edgematch, service, [EASY, endless()], "--format", *flags.split())
    batch = newest_batch(service)
    eventually(lambda: service.get(batch)["counts"]["done"])
    service.client.post(f"{batch}/cancel")
    ran = edgematch.finish(process)
    assert (ran.status, "easy" in ran.out) == (1, True)
    assert ran.err.startswith("edgematch: problem endless")
    assert ran.err.endswith("cancelled\n")


def test_it_rides_out_a_restart(edgematch, start_service):
    service = start_service(lease_seconds=1)
    process = start_submit(edgematch, service, [endless()])
    batch = newest_batch(service)
    service.kill()
    assert b"trying again" in process.stderr.readline()
    service.start()
    service.client.post(f"{batch}/cancel")
    assert "cancelled" in edgematch.finish(process).err
    assert len(service.get("/v1/batches")["items"]) == 1


def test_ctrl_c_leaves_the_batch_running_and_says_how_to_fetch_or_cancel_it(edgematch, embedded):
    path = embedded.folder / "titled.json"
    path.write_text(f"A title\n{json.dumps(endless())}")
    flags = "--format", "csv", "--no-complete", "--max-distinct", 0
    process = edgematch.start("submit", path, "--server", embedded.url, *flags)
    # The note on the skipped title comes with the server's first reply.
    assert b"title" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    ran = edgematch.finish(process)
    batch = newest_batch(embedded)
    assert embedded.client.post(f"{batch}/cancel").json()["counts"]["cancelled"] == 1
    assert ran[:2] == (130, "")
    assert f"'{embedded.url}{batch}/results?format=csv&complete=false&max_distinct=0&wait=60'" in ran.err
    assert f"{embedded.url}{batch}/cancel" in ran.err


def test_lost_refused_and_broken_replies_make_one_batch_and_one_output(edgematch, embedded):
    with unsteady_proxy(embedded) as (url, served):
        ran = edgematch("submit", SAMPLE, "--server", url)
    assert ran[:2] == (0, SAMPLE_OUT.decode())
    assert ran.err.count("trying again") == len({path for path, _ in served})
    batches = [reply.json()["id"] for path, reply in served if path == "/v1/batches"]
    assert batches == batches[:1] * 4


def test_it_gives_up_on_a_server_that_stays_full(edgematch, start_service):
    service = start_service(max_waiting_jobs=1)
    service.submit([endless()])
    ran = edgematch("submit", SAMPLE, "--server", service.url, "--retry-for", 1)
    assert ran[:2] == (1, "")
    assert "429" in ran.err


def test_the_api_key_is_sent_and_never_shown(edgematch, start_service):
    service = start_service(api_keys="right-key")
    command = ["submit", SAMPLE, "--server", service.url]
    assert edgematch(*command, env={"EDGEMATCH_API_KEY": "right-key"}).out == SAMPLE_OUT.decode()
    refused = edgematch(*command, env={"EDGEMATCH_API_KEY": "wrong-key"})
    assert refused.status == 1
    assert "EDGEMATCH_API_KEY" in refused.err
    assert "wrong-key" not in refused.err


def test_a_server_that_was_never_reached_is_not_waited_for(edgematch):
    # The port is held, so that nothing else can answer on it, but it takes no connections.
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        ran = edgematch("submit", SAMPLE, "--server", f"http://user:secret@{address}")
    assert ran[:2] == (1, "")
    assert f"cannot reach http://{address}" in ran.err
    assert "edgematch serve" in ran.err
    assert "secret" not in ran.err


@pytest.mark.parametrize(
    ("scheme", "status", "advice"),
    [
        pytest.param(
            "socks5",
            1,
            "pip install 'httpx2[socks]'",
            marks=pytest.mark.skipif(bool(find_spec("socksio")), reason="the extra is installed"),
        ),
        ("socks4", 2, "socks5"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_one_line(edgematch, embedded, scheme, status, advice):
    env = {"all_proxy": f"{scheme}://user:secret@127.0.0.1:{embedded.port}", "no_proxy": ""}
    # The proxy is refused before any request is made.
    ran = edgematch("submit", SAMPLE, "--server", "puzzles.invalid", env=env)
    [line] = ran.err.splitlines()
    assert (ran.status, advice in line, "secret" in line) == (status, True, False)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "http://127.0.0.1"])
def test_loopback_never_goes_through_a_proxy(edgematch, embedded, host):
    with closing(Receiver()) as proxy:
        env = {"http_proxy": proxy.url, "all_proxy": "socks5://127.0.0.1:9", "no_proxy": ""}
        ran = edgematch("submit", SAMPLE, "--server", f"{host}:{embedded.port}", env=env)
    assert (ran.status, ran.out, proxy.posts) == (0, SAMPLE_OUT.decode(), [])


@pytest.mark.parametrize("address", ["puzzles.invalid:8000", "puzzles.invalid/prefix"])
def test_beyond_loopback_no_scheme_means_https(edgematch, address):
    """The proxy takes no tunnel, but would see a request in plain HTTP."""
    with closing(Receiver()) as proxy:
        env = {"http_proxy": proxy.url, "https_proxy": proxy.url, "no_proxy": "", "EDGEMATCH_API_KEY": "key"}
        ran = edgematch("submit", SAMPLE, "--server", address, "--retry-for", 0.1, env=env)
    assert (ran.status, f"cannot reach https://{address}" in ran.err, proxy.posts) == (1, True, [])


def test_a_bad_address_is_refused(edgematch):
    refusal = "edgematch: --server must be an address such as http://127.0.0.1:8000\n"
    assert edgematch("submit", SAMPLE, "--server", "ftp://") == (2, "", refusal)


def test_a_bad_key_is_refused(edgematch, embedded):
    ran = edgematch("submit", SAMPLE, "--server", embedded.url, env={"EDGEMATCH_API_KEY": "clé"})
    assert ran == (2, "", "edgematch: EDGEMATCH_API_KEY holds a character that a header cannot carry\n")


def test_fixed_and_wild_reach_the_server(edgematch, embedded):
    arguments = "examples/planes.txt", "--fixed", "2@2:2:1", "--wild", "?"
    submitted = edgematch("submit", *arguments, "--server", embedded.url)
    assert submitted[:2] == edgematch("solve", *arguments)[:2]
    assert submitted.out != edgematch("solve", "examples/planes.txt").out


@pytest.mark.parametrize("format", ["csv", "ndjson"])
def test_a_named_batch_is_printed_as_the_server_sends_it(edgematch, embedded, format):
    data, name = json.dumps([EASY | {"name": '=1+1, "é"'}, EASY]), f"=tiles & {format}"
    ran = edgematch("submit", "-", "--server", embedded.url, "--format", format, "--name", name, input=data)
    [batch] = embedded.get("/v1/batches", name=name)["items"]
    sent = embedded.client.get(f"/v1/batches/{batch['id']}/results", params={"format": format})
    assert ran == (0, sent.content.decode(), "")


@pytest.mark.parametrize("format", ["judge", "csv", "ndjson", "json"])
def test_a_filter_applies_to_every_format(edgematch, embedded, format):
    data = json.dumps([EASY, NONE])
    flags = "--format", format, "--outcome", "unsolvable"
    ran = edgematch("submit", "-", "--server", embedded.url, *flags, input=data)
    assert (ran.status, "hopeless" in ran.out, "easy" in ran.out) == (0, True, False)


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (["--analyse"], [505.375, None, 182.3125] * 2),
        (["--unique"], [505.375, None, 182.3125]),
        (["--min-difficulty", 200], [505.375] * 2),
        (["--max-difficulty", 200], [182.3125] * 2),
        (["--min-difficulty", 0, "--unique"], [505.375, 182.3125]),
    ],
)
def test_screening_flags_ask_for_the_analysis(edgematch, embedded, flags, kept):
    twice = to_input(read(SAMPLE_IN) * 2)
    ran = edgematch("submit", "-", "--server", embedded.url, "--format", "ndjson", *flags, input=twice)
    assert [json.loads(line)["difficulty"] for line in ran.out.splitlines()] == kept


@pytest.mark.parametrize(("filter", "status"), [("--outcome=solved", 0), ("--state=done", 1)])
def test_judge_text_names_an_unknown_problem_only_if_it_passes_the_filter(
    edgematch, embedded, filter, status
):
    flags = "--server", embedded.url, "--time-limit", 0.05, filter
    ran = edgematch("submit", "-", *flags, input=json.dumps([EASY, endless()]))
    assert ran.out == edgematch("solve", input=json.dumps(EASY)).out
    assert (ran.status, ran.err.count("problem endless 0 (job ")) == (status, status)
    assert ("time ran out for 1 of the problems that were left out" in ran.err) == (not status)


def test_a_failed_job_is_named_though_a_filter_hides_it(edgematch, tmp_path):
    data = json.dumps([with_first_id(EASY | {"name": "broken"}, "memory"), EASY])
    with closing(Service(tmp_path, program=(sys.executable, ROOT / "tests/faults/poisoned.py"))) as service:
        flags = "--server", service.start().url, "--format", "csv", "--min-distinct", 1
        ran = edgematch("submit", "-", *flags, input=data)
    assert (ran.status, "easy" in ran.out, "broken" in ran.out) == (1, True, False)
    assert re.fullmatch(r"edgematch: problem broken \(job \w+\): failed: .*out of memory\n", ran.err)


def test_a_callback_reaches_the_server_which_may_refuse_it(edgematch, embedded):
    ran = edgematch("submit", SAMPLE, "--server", embedded.url, "--callback", f"{embedded.url}/hook")
    assert (ran.status, ran.out, "CALLBACK_URLS" in ran.err) == (2, "", True)
