"""Callbacks, to receivers that these tests start on loopback."""

from base64 import b64encode
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from edgematch_service.receivers import receiver_of
from tests.harness.puzzles import SAMPLE_IN, endless
from tests.harness.receiver import HANG, Receiver
from tests.harness.servers import eventually
from tests.harness.service import Service, edgematch_after

SECRET = "whsec_" + b64encode(b"a secret of thirty-two bytes ...").decode()
RED, BLUE = ("whsec_" + b64encode(24 * letter).decode() for letter in (b"r", b"b"))


def brisk(**seconds):
    """The command with shorter waits than a test could sit out."""
    return edgematch_after(f"from edgematch_service.api import callbacks; vars(callbacks).update({seconds})")


@pytest.fixture
def start_receiver():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(closing(Receiver(*arguments)))


def allowing(*urls):
    return {"callback_urls": ",".join(urls), "callback_secret": SECRET}


def settled(service, batch):
    eventually(lambda: service.get(batch)["callback"]["state"] != "waiting")
    return service.get(batch)["callback"]


def failure(service, batch):
    eventually(lambda: service.get(batch)["callback"]["error"])
    return service.get(batch)["callback"]


def test_a_finished_or_cancelled_batch_is_posted_once_and_signed(stores, start_service, start_receiver):
    receiver = start_receiver()
    service = start_service(**stores, **allowing(f"{receiver.url}/hooks"))
    waiting = service.submit(endless(1), callback=f"{receiver.url}/hooks")
    batch = service.submit(SAMPLE_IN, name="é <b>", callback=f"{receiver.url}/hooks/a%20b?token=1&x=/../")
    assert settled(service, batch) == {"state": "delivered", "attempts": 1, "error": None}
    assert service.get(waiting)["callback"] == {"state": "waiting", "attempts": 0, "error": None}

    (post,) = receiver.posts
    event, shown = Webhook(SECRET).verify(post.body, post.headers), service.get(batch)
    assert (post.path, post.headers["content-type"]) == ("/hooks/a%20b?token=1&x=/../", "application/json")
    assert (event["type"], event["timestamp"]) == ("batch.finished", shown["finished_at"])
    assert event["data"] | {"callback": None} == shown | {"callback": None}
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(post.body.replace(b"done", b"dune"), post.headers)

    service.client.post(f"{waiting}/cancel")
    assert settled(service, waiting)["state"] == "delivered"
    _, second = receiver.posts
    assert Webhook(SECRET).verify(second.body, second.headers)["data"]["state"] == "cancelled"
    assert second.headers["webhook-id"] != post.headers["webhook-id"]
    assert service.client.delete(batch).status_code == 204
    assert service.get(service.submit(SAMPLE_IN))["callback"] is None


def test_it_is_tried_again_under_one_id_ever_more_slowly_and_across_a_crash(
    stores, start_service, start_receiver
):
    receiver = start_receiver({"/": [500, 404, 503, 200]})
    service = start_service(**stores, program=brisk(_FIRST_RETRY_SECONDS=0.5), **allowing(receiver.url))
    batch = service.submit(SAMPLE_IN, callback=receiver.url)
    eventually(lambda: service.get(batch)["callback"]["error"] == "the receiver answered 503")
    service.kill()
    service.start()
    assert settled(service, batch) == {"state": "delivered", "attempts": 4, "error": None}
    assert len({post.headers["webhook-id"] for post in receiver.posts}) == 1
    for least, (earlier, later) in zip((0.5, 1, 2), pairwise(receiver.posts), strict=True):
        assert later.at - earlier.at > 0.99 * least
        Webhook(SECRET).verify(later.body, later.headers)


def test_an_attempt_that_a_crash_cut_short_is_made_again(start_service, start_receiver):
    receiver = start_receiver({"/": [HANG, 200]})
    service = start_service(program=brisk(_CLAIM_SECONDS=3), **allowing(receiver.url))
    batch = service.submit(SAMPLE_IN, callback=receiver.url)
    eventually(lambda: receiver.posts)
    service.kill()
    service.start()
    assert settled(service, batch) == {"state": "delivered", "attempts": 2, "error": None}


@pytest.mark.parametrize("stores", ["distributed"], indirect=True)
def test_two_api_processes_post_each_callback_once(stores, start_service, start_receiver):
    receiver = start_receiver()
    service, _ = (start_service(**stores, workers=0, **allowing(receiver.url)) for _ in range(2))
    batches = [service.submit(SAMPLE_IN, callback=receiver.url) for _ in range(40)]
    for batch in batches:
        service.client.post(f"{batch}/cancel")
    assert {settled(service, batch)["attempts"] for batch in batches} == {1}
    assert len(receiver.posts) == 40


def test_it_has_failed_after_a_day(start_service, start_receiver):
    receiver = start_receiver()
    service = start_service(**allowing(receiver.url))
    receiver.close()
    batch = service.submit(SAMPLE_IN, callback=receiver.url)
    assert failure(service, batch)["state"] == "waiting"
    service.change("UPDATE batches SET finished_at = datetime(finished_at, '-1 day')")
    callback = settled(service, batch)
    assert (callback["state"], callback["error"][:25]) == ("failed", "cannot reach the receiver")


def test_a_receiver_that_hangs_delays_no_job_and_no_other_receiver(stores, start_service, start_receiver):
    slow, other = start_receiver({"/slow": [HANG]}), start_receiver()
    service = start_service(**stores, **allowing(slow.url, other.url))
    hung = [service.submit(SAMPLE_IN, callback=f"{slow.url}/slow") for _ in range(10)]
    hung += [service.submit(SAMPLE_IN, callback=f"{slow.url}/slow?{number}") for number in range(10)]
    eventually(lambda: len(slow.posts) >= 8)
    for url in (other.url, f"{slow.url}/quick"):
        assert settled(service, service.submit(SAMPLE_IN, callback=url))["state"] == "delivered"
    # Those two did not wait for any attempt to time out.
    assert service.get(hung[0])["callback"] == {"state": "waiting", "attempts": 1, "error": None}
    assert sum(post.path.startswith("/slow") for post in slow.posts) == 8


def test_an_attempt_that_gets_no_answer_ends(start_service, start_receiver):
    receiver = start_receiver({"/": [HANG]})
    service = start_service(program=brisk(_TIMEOUT_SECONDS=0.2), **allowing(receiver.url))
    assert (
        failure(service, service.submit(SAMPLE_IN, callback=receiver.url))["error"]
        == "no answer within 0.2 s"
    )


def test_a_team_has_receivers_and_a_secret_of_its_own(start_service, start_receiver):
    receiver = start_receiver()
    red, blue, other = (f"{receiver.url}/{path}" for path in ("red", "blue", "other"))
    service = start_service(
        team_keys="red:r1,blue:b1,green:g1",
        api_keys="all",
        team_callback_urls=f"red:{red},blue:{blue}",
        team_callback_secrets=f"red:{RED},blue:{BLUE}",
        **allowing(other),
    )
    for key, own, secret in [
        ("r1", red, RED),
        ("b1", blue, BLUE),
        ("all", other, SECRET),
        ("g1", None, None),
    ]:
        for url in {red, blue, other} - {own}:
            reply = service.use(key).client.post("/v1/batches", content=SAMPLE_IN, params={"callback": url})
            assert (reply.status_code, "TEAM_CALLBACK_URLS" in reply.text) == (422, key != "all")
        if own:
            assert settled(service, service.submit(SAMPLE_IN, callback=own))["state"] == "delivered"
            assert Webhook(secret).verify(receiver.posts[-1].body, receiver.posts[-1].headers)
    assert [post.path for post in receiver.posts] == ["/red", "/blue", "/other"]


def test_410_stops_all_that_wait_for_that_url_and_no_other(stores, start_service, start_receiver):
    receiver = start_receiver({"/gone": [410, 204]})
    service, gone = start_service(**stores, **allowing(receiver.url)), f"{receiver.url}/gone"
    same, other = (service.submit(endless(1), callback=url) for url in (gone, f"{gone}?other"))
    failed = {"state": "failed", "error": "the receiver answered 410"}
    assert settled(service, service.submit(SAMPLE_IN, callback=gone)) == failed | {"attempts": 1}
    assert service.get(same)["callback"] == failed | {"attempts": 0}
    assert service.get(other)["callback"]["state"] == "waiting"
    # Naming it in a new submit is how a receiver signs up again.
    assert settled(service, service.submit(SAMPLE_IN, callback=gone))["state"] == "delivered"


def test_retry_after_puts_off_the_next_attempt_and_prune_waits_for_it(start_service, start_receiver):
    receiver = start_receiver({"/": [429]})
    service = start_service(program=brisk(_FIRST_RETRY_SECONDS=60), **allowing(receiver.url))
    in_an_hour = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    waits = {"600": 600, in_an_hour: 3600, "9" * 400: 86_400, "1": 60, "soon": 60, "-5": 60}
    for header, seconds in waits.items():
        receiver.headers = {"Retry-After": header}
        batch = service.submit(SAMPLE_IN, callback=receiver.url)
        assert failure(service, batch)["state"] == "waiting"
        ((due_at,),) = service.sql("SELECT due_at FROM callbacks ORDER BY batch_number DESC LIMIT 1")
        assert due_at - datetime.now(UTC).timestamp() == pytest.approx(seconds, abs=30)

    service.solve(SAMPLE_IN)
    pruned = service.run("prune", "--older-than", "0s").stdout
    assert pruned == "deleted 1 batch\nkept 6 whose callback is still waiting\n"
    assert len(service.get("/v1/batches")["items"]) == 6


def test_a_callback_does_not_wait_out_a_step_of_the_clock(stores, start_service, start_receiver):
    receiver = start_receiver()
    service = start_service(**stores, **allowing(receiver.url))
    batch = service.submit(endless(1), callback=receiver.url)
    service.change("UPDATE callbacks SET due_at = due_at + 3600")
    service.client.post(f"{batch}/cancel")
    assert settled(service, batch)["state"] == "delivered"


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(start_service, start_receiver, status):
    elsewhere = start_receiver()
    receiver = start_receiver({"/": [status]}, {"Location": elsewhere.url})
    service = start_service(**allowing(receiver.url, elsewhere.url))
    callback = failure(service, service.submit(SAMPLE_IN, callback=receiver.url))
    assert callback["error"] == f"the receiver answered {status}, and a callback follows no redirect"
    assert elsewhere.posts == []


def test_the_list_is_checked_again_at_delivery(start_service, start_receiver):
    receiver = start_receiver()
    service = start_service(**allowing(f"{receiver.url}/old"))
    batch = service.submit(endless(1), callback=f"{receiver.url}/old")
    service.settings |= allowing(f"{receiver.url}/new")
    service.restart()
    service.client.post(f"{batch}/cancel")
    assert (settled(service, batch)["state"], receiver.posts) == ("failed", [])
    assert "EDGEMATCH_CALLBACK_URLS" in service.get(batch)["callback"]["error"]


def test_a_url_off_the_list_is_refused_and_nothing_is_stored(start_service, start_receiver, embedded):
    receiver, elsewhere = start_receiver(), start_receiver()
    service = start_service(**allowing(f"{receiver.url}/hooks/"))
    here, there = (each.url.removeprefix("http://") for each in (receiver, elsewhere))
    causes = {
        "no entry": [
            f"http://{there}/hooks/a",
            f"https://{here}/hooks/a",
            f"http://localhost:{receiver.server_port}/hooks/a",
            *(
                f"http://{here}{path}"
                for path in ("", "/hooksmith", "/Hooks", "/hooks%2Fa", "//hooks", "?/hooks/")
            ),
        ],
        "dot segment": [
            f"http://{here}/hooks/{tail}"
            for tail in (
                "../a",
                "..",
                "./a",
                "%2e%2E/a",
                ".%2e/a",
                "%252e%252e/a",
                "..%2fa",
                "..%5ca",
                "..;/a",
            )
        ],
        "user name": [f"http://{each}/hooks/a" for each in (f"me@{here}", f"@{here}", f"{here}@{there}")],
        "must be an http": [
            "",
            f"{here}/hooks/a",
            f"ftp://{here}/hooks/a",
            *(f"http://{here}/hooks/{tail}" for tail in ("a#b", "..\\a", ".\t./a", "a\r\nX: y", "é", "a\0")),
        ],
        "longer than": [f"http://{here}/hooks/{'a' * 2000}"],
    }
    for cause, urls in causes.items():
        for url in urls:
            reply = service.client.post("/v1/batches", content=SAMPLE_IN, params={"callback": url})
            assert (reply.status_code, cause in reply.text) == (422, True), url
    assert (service.get("/v1/batches")["items"], receiver.posts, elsewhere.posts) == ([], [], [])
    by_default = embedded.client.post("/v1/solve", content=SAMPLE_IN, params={"callback": receiver.url})
    assert by_default.status_code == 422


def test_spellings_of_one_origin_are_the_same():
    """These are only parsed."""
    entry = receiver_of("https://Hooks.Example/in")
    assert receiver_of("HTTPS://hooks.example:443/in/a").entry_among([entry])
    assert not receiver_of("https://hooks.example:444/in").entry_among([entry])
    assert not receiver_of("https://hooks.example.test/in").entry_among([entry])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"callback_urls": "http://127.0.0.1/"}, "CALLBACK_URLS needs EDGEMATCH_CALLBACK_SECRET"),
        ({"callback_secret": "s3cret"}, "CALLBACK_SECRET: must be whsec_"),
        ({"callback_secret": "whsec_s3cret!"}, "CALLBACK_SECRET: must be whsec_"),
        ({"callback_secret": "whsec_"}, "CALLBACK_SECRET: must be whsec_"),
        ({"callback_secret": "whsec_" + b64encode(b"s" * 23).decode()}, "at least 24 bytes"),
        ({"team_callback_secrets": f"red:{RED},blue:whsec_s3cret"}, "SECRETS: entry 2 must be whsec_"),
        ({"team_callback_secrets": f"red:{RED},red:{BLUE}"}, "a team has two secrets"),
        ({"team_callback_secrets": f"red:{RED},blue:{RED}"}, "that team's alone"),
        ({"team_callback_urls": "http://127.0.0.1/s3cret"}, "TEAM_CALLBACK_URLS: entry 1 is not TEAM:URL"),
        (
            {"team_callback_urls": "red:http://127.0.0.1/", "callback_secret": SECRET},
            "'red', which has no secret",
        ),
        (allowing("http://127.0.0.1/", "127.0.0.1"), "CALLBACK_URLS: entry 2 must be an http"),
        (allowing("http://me:s3cret@127.0.0.1/"), "entry 1 may not hold a user name"),
        (allowing("http://127.0.0.1/?s3cret"), "entry 1 may not have a query"),
    ],
)
def test_a_bad_setting_stops_start_up_with_one_line(tmp_path, settings, message):
    with closing(Service(tmp_path, **settings)) as service:
        run = service.run("serve", "--port", str(service.port))
    assert (run.returncode, run.stderr.count("\n"), "s3cret" in run.stderr) == (2, 1, False)
    assert message in run.stderr
