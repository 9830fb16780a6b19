import csv
import io
import json
import re
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread

import pytest
from playwright.sync_api import expect

from edgematch import generate, to_input
from tests.harness.page import MARKUP, button, download, heading, link, solve
from tests.harness.puzzles import SAMPLE_IN, endless, judge_input, named


def open_batch(page, service, body, **options):
    batch = service.submit(body, **options)
    page.goto(f"{service.url}/#{batch.removeprefix('/v1')}")
    return batch


def jobs(page):
    return page.get_by_role("table", name="Jobs").get_by_role("link")


def bars(page, title):
    return page.get_by_role("list", name=title).get_by_role("listitem")


def test_a_batch_is_named_and_analysed_and_found_by_its_name(page, screen):
    name = f"{MARKUP} {screen}"
    page.goto("/")
    page.get_by_text("Options").click()
    page.get_by_label("Batch name").fill(name)
    page.get_by_label("Analyse").select_option("Yes")
    page.get_by_label("Puzzle input").fill(SAMPLE_IN.decode())
    button(page, "Solve").click()
    expect(heading(page, name)).to_be_visible()
    expect(page.locator("tbody td:last-child")).to_have_text(["505.38", "–", "182.31"])
    expect(bars(page, "Distinct solutions")).to_have_text(
        ["0: 1 job", "1: 0 jobs", "2: 1 job", "3–4: 0 jobs", "5–6: 0 jobs", "7–8: 1 job"]
    )
    expect(bars(page, "Difficulty")).to_have_text(
        ["150–200: 1 job", "200–300: 0 jobs", "300–500: 0 jobs", "500–506: 1 job", "None: 1 job"]
    )

    link(page, "Batches").click()
    page.get_by_role("searchbox", name="Batch name").fill(name[:-1])
    page.keyboard.press("Enter")
    expect(heading(page, "No batch has this name")).to_be_visible()
    page.get_by_role("searchbox", name="Batch name").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("table", name="Batches").get_by_role("link")).to_contain_text([name])
    page.reload()
    expect(page.locator("tbody tr")).to_have_count(1)


def test_a_job_shows_its_difficulty_and_a_fingerprint_that_leads_to_its_likes(page, embedded, screen):
    [job] = embedded.solve(named("Planes"), analyse=True)
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.get_by_role("region", name="Analysis")).to_contain_text("267.75")
    link(page, job["fingerprint"]).click()
    expect(page.get_by_role("table", name="Puzzles")).to_contain_text(job["puzzle_id"][:8])
    expect(page.get_by_label("Fingerprint")).to_have_value(job["fingerprint"])


def test_what_has_no_difficulty_says_why_and_what_was_not_analysed_says_nothing(page):
    solve(page, named("ACM Picture Puzzle sample 2") | {"analyse": True})
    expect(page.get_by_role("region", name="Analysis")).to_contain_text("without a solution")
    solve(page, named("Planes"))
    expect(page.get_by_role("region", name="Counts")).to_be_visible()
    expect(page.get_by_role("region", name="Analysis")).to_have_count(0)


def test_filters_narrow_the_list_the_spread_and_the_downloads_and_outlive_a_reload(page, embedded, screen):
    problems = json.loads(to_input(generate(12, seed=3), format="json"))["problems"]
    repeats = [problem | {"name": f"again {problem['name']}"} for problem in problems]
    batch = open_batch(
        page, embedded, [*problems, *repeats, endless(43) | {"time_limit": 0.05}], analyse=True
    )
    difficulties = [result["difficulty"] for result in embedded.results(batch)[:12]]
    least, most = sorted(difficulties)[3], sorted(difficulties)[-2]
    wanted = [str(number) for number, each in enumerate(difficulties, 1) if least <= each <= most]

    expect(bars(page, "Distinct solutions")).to_have_text(["1: 24 jobs", "Not known: 1 job"])
    page.get_by_role("combobox", name="Search").select_option("Cut short")
    expect(jobs(page)).to_have_text(["endless 43"])
    page.get_by_role("combobox", name="Search").select_option("Complete")
    expect(jobs(page)).to_have_count(24)
    page.get_by_label("Difficulty, at least").fill(str(least))
    page.get_by_label("Difficulty, at most").fill(str(most))
    page.get_by_label("Unique").select_option("First of each")
    expect(jobs(page)).to_have_text(wanted)
    page.reload()
    expect(jobs(page)).to_have_text(wanted)
    expect(page.get_by_text(f"Of all {len(wanted)} jobs that pass the filters.")).to_be_visible()
    rows = csv.DictReader(io.StringIO(download(page, "Download CSV").decode("utf-8-sig")))
    assert [row["name"] for row in rows] == wanted
    assert [json.loads(line)["name"] for line in download(page, "Download ndjson").splitlines()] == wanted


def test_the_spread_of_a_large_batch_is_of_its_first_jobs_and_is_fetched_once(page, embedded):
    batch = open_batch(page, embedded, judge_input(10_050, seed=2))
    expect(page.get_by_text("Of only the first 10,000 jobs.")).to_be_visible(timeout=60_000)
    texts = bars(page, "Distinct solutions").all_text_contents()
    counts = [int(re.search(r": ([\d,]+)", text)[1].replace(",", "")) for text in texts]
    unsolvable = embedded.results(batch, outcome="unsolvable", solutions=0)
    assert (sum(counts), counts[0]) == (10_000, sum(job["index"] < 10_000 for job in unsolvable))
    assert len(counts) <= 8
    expect(page.get_by_role("list", name="Difficulty")).to_have_count(0)

    page.evaluate("performance.clearResourceTimings()")
    link(page, "Next").click()
    expect(jobs(page).first).to_have_text("26")
    expect(page.get_by_text("Of only the first 10,000 jobs.")).to_be_visible()
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert [address for address in fetched if "limit=1000" in address] == []


@pytest.fixture
def receiver():
    """Its address, and an event until which it refuses callbacks."""
    ready = Event()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response_only(204 if ready.is_set() else 503)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/hooks", ready
        server.shutdown()


def test_a_callback_is_followed_until_it_is_delivered(start_service, receiver, page):
    address, ready = receiver
    service = start_service(callback_urls=address, callback_secret=f"whsec_{b64encode(b's' * 32).decode()}")
    open_batch(page, service, SAMPLE_IN, callback=address)
    state = page.get_by_role("region", name="Progress").get_by_role("status")
    expect(state).to_contain_text(re.compile(r"Callback waiting after \d+ attempts?\. Last error: .*503"))
    ready.set()
    expect(state).to_have_text(re.compile(r"^Callback delivered after \d+ attempts\.$"))


def test_a_longer_search_of_an_analysed_job_is_analysed_too(page):
    solve(page, named("Planes") | {"max_solutions": 1, "analyse": True})
    button(page, "Search longer").click()
    expect(page.get_by_role("note")).to_contain_text("goes on from where")
    expect(page.get_by_role("region", name="Analysis")).to_contain_text("267.75")
