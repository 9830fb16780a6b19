import json
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from PIL import Image

from tests.harness.photos import photograph, saved
from tests.harness.puzzles import ROOT, SAMPLE_IN

EXAMPLE = (ROOT / "examples/cards.jpg").read_bytes()


def test_a_reading_stores_nothing_and_can_be_submitted(start_service):
    service = start_service()
    raw = service.client.post("/v1/photos", content=EXAMPLE)
    form = service.client.post("/v1/photos", files={"file": ("cards.txt", EXAMPLE, "text/plain")})
    assert (raw.status_code, raw.json()) == (200, form.json())
    assert (
        service.sql("SELECT count(*) FROM batches") == service.sql("SELECT count(*) FROM puzzles") == [(0,)]
    )
    reading = raw.json()
    assert [(card["piece"], len(card["corners"])) for card in reading["cards"]] == [
        (n, 4) for n in "123456789"
    ]
    assert (reading["doubtful"], reading["sure"]) == ([], True)
    assert service.solve(reading["problem"])[0]["outcome"] == "solved"


def test_a_refusal_carries_the_cards_and_a_form_carries_what_is_told(embedded):
    files = {"file": photograph(count=8).data}
    cards = embedded.client.post("/v1/photos", files=files).json()["cards"]
    told = {"told": json.dumps({"lost": 1, "cards": cards})}
    reading = embedded.client.post("/v1/photos", files=files, data=told).json()
    assert (reading["cards"], [len(row) for row in reading["proposal"]["grid"]]) == (cards, [3, 3, 3])
    for data, status in ({"told": "{"}, 422), ({"told": " " * 2**21}, 413), ({"other": "{}"}, 422):
        assert embedded.client.post("/v1/photos", files=files, data=data).status_code == status


@pytest.mark.parametrize(
    ("path", "body", "status", "detail"),
    [
        ("photos", lambda: SAMPLE_IN, 422, "not an image"),
        ("photos", lambda: EXAMPLE[:5000], 422, "damaged or cut short"),
        ("photos", lambda: photograph(count=8).data, 422, "found 8 cards"),
        ("photos", lambda: saved(Image.new("1", (9000, 9000)), "PNG"), 413, "70 megapixels"),
        ("solve", lambda: EXAMPLE, 422, "POST /v1/photos"),
        ("batches", lambda: EXAMPLE, 422, "POST /v1/photos"),
    ],
)
def test_a_refusal_says_why(embedded, path, body, status, detail):
    response = embedded.client.post(f"/v1/{path}", content=body())
    assert (response.status_code, response.headers["Content-Type"]) == (status, "application/problem+json")
    assert detail in response.json()["detail"]


def test_a_crowd_of_photographs_is_bounded_and_holds_up_nothing_else(start_service):
    service = start_service()
    with ThreadPoolExecutor(60) as pool:
        posts = [pool.submit(service.client.post, "/v1/photos", content=EXAMPLE) for _ in range(60)]
        refusal = next(post.result() for post in as_completed(posts) if post.result().status_code != 200)
        assert (refusal.status_code, "Retry-After" in refusal.headers) == (429, True)
        assert len(service.solve(SAMPLE_IN)) == 3
        assert service.client.post("/v1/solve", content=SAMPLE_IN + b" " * 2**21).status_code == 200
        assert not all(post.done() for post in posts)
        service.kill()
