"""What other people's clients, proxies and load balancers expect of HTTP."""

import json
import re
import socket
import sys
from contextlib import closing
from urllib.parse import urljoin

import psutil
import pytest
from fastapi import FastAPI

from edgematch_service.api.server import server_config
from tests.harness.puzzles import SAMPLE_IN, SAMPLE_OUT
from tests.harness.servers import eventually
from tests.harness.service import Service

FORM = {"Content-Type": "multipart/form-data; boundary=cut"}
PUBLIC = "https://example.org/puzzles"


def part(content, name="file"):
    return b'--cut\r\nContent-Disposition: form-data; name="%b"\r\n\r\n%b\r\n' % (name.encode(), content)


def form(*parts):
    return b"".join(parts) + b"--cut--\r\n"


@pytest.fixture(scope="module")
def job(embedded):
    return embedded.solve(SAMPLE_IN)[0]


@pytest.mark.parametrize("is_chunked", [False, True])
def test_an_offer_to_upgrade_keeps_its_body_and_logs_no_warning(embedded, is_chunked):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEAAEAA"}
    content = iter([SAMPLE_IN]) if is_chunked else SAMPLE_IN
    assert embedded.client.post("/v1/solve", content=content, headers=offer).content == SAMPLE_OUT
    assert not re.search("upgrade|WebSocket", embedded.api.log)


def test_a_body_with_two_lengths_is_refused_and_its_connection_closed(embedded):
    with socket.create_connection(("127.0.0.1", embedded.port), timeout=30) as connection:
        connection.sendall(
            b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\n"
            b"Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"
        )
        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 400")


def test_an_idle_connection_outlasts_a_load_balancers():
    assert server_config(FastAPI()).timeout_keep_alive > 600


def test_every_get_route_answers_head_alike(embedded, job):
    ids = {"batches": job["batch_id"], "jobs": job["id"], "puzzles": job["puzzle_id"]}
    described = [path for path, item in embedded.get("/openapi.json")["paths"].items() if "get" in item]
    paths = [re.sub(r"(\w+)/{id}", lambda found: f"{found[1]}/{ids[found[1]]}", path) for path in described]
    for path in [*paths, "/", "/docs", "/openapi.json", "/static/icon.svg", "/v1/jobs/0", "/v1/batches?x=1"]:
        head, get = embedded.client.head(path), embedded.client.get(path)
        changing = {"date", "x-request-id"} | ({"content-length"} if path == "/metrics" else set())
        headers = [{key: each.headers[key] for key in set(each.headers) - changing} for each in (head, get)]
        assert (head.status_code, headers[0], head.content) == (get.status_code, headers[1], b""), path


def test_head_needs_the_key_and_is_logged_and_measured_as_itself(start_service):
    service = start_service(api_keys="key")
    assert service.client.head("/v1/batches").status_code == 401
    eventually(lambda: '"method": "HEAD"' in service.api.log)
    metrics = service.client.get("/metrics", headers={"Authorization": "Bearer key"})
    assert 'operation="list_batches",status="401"' in metrics.text


def test_head_does_not_make_the_download(start_service):
    service = start_service()
    # Sixteen blank pieces have more solutions than could ever be written out.
    [result] = service.solve({"pairs": [], "pieces": [list("aaaa")] * 16})
    response = service.client.head(f"/v1/jobs/{result['id']}/result", params={"solutions": 10**15})
    assert (response.status_code, response.headers["Content-Type"]) == (200, "application/json")
    assert "Content-Length" not in response.headers
    # A request is logged once all its work has ended.
    eventually(lambda: '"method": "HEAD"' in service.api.log)
    assert service.client.get("/healthz").status_code == 200
    assert '"error"' not in service.api.log


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("/v1/batches", "GET, HEAD, POST"),
        ("/v1/batches/0", "DELETE, GET, HEAD"),
        ("/v1/solve", "POST"),
        ("/healthz", "GET, HEAD"),
        ("/", "GET, HEAD"),
        ("/static/icon.svg", "GET, HEAD"),
    ],
)
def test_allow_names_every_method(embedded, path, allowed):
    for method in sorted({"PUT", "OPTIONS", "HEAD"} - set(allowed.split(", "))):
        response = embedded.client.request(method, path)
        assert (response.status_code, response.headers["Allow"]) == (405, allowed)


@pytest.mark.parametrize(
    ("path", "target"),
    [("/v1/batches/?limit=1", "/v1/batches?limit=1"), ("/docs/", "/docs"), ("/static", "/static/")],
)
def test_a_redirect_stays_under_a_prefix_that_nobody_named(embedded, path, target):
    location = embedded.client.get(path).headers["Location"]
    assert urljoin(PUBLIC + path, location) == PUBLIC + target
    assert urljoin(embedded.url + path, location) == embedded.url + target


def test_the_page_and_the_docs_stay_under_a_prefix_that_nobody_named(embedded):
    links = re.findall(
        '(?:href|src)="(.*?)"', embedded.client.get("/").text + embedded.client.get("/docs").text
    )
    assert {urljoin(f"{PUBLIC}/", link).startswith(f"{PUBLIC}/") for link in links} == {True}
    script = embedded.client.get("/static/js/docs.js").text
    description = urljoin(f"{PUBLIC}/docs", re.search('url: "(.*?)"', script)[1])
    assert description == f"{PUBLIC}/openapi.json"
    [server] = embedded.get("/openapi.json")["servers"]
    assert urljoin(description, server["url"]) == f"{PUBLIC}/"


@pytest.mark.parametrize(
    ("sent", "prefix"),
    [
        ("/puzzles", "/puzzles"),
        ("/a/b%20c/", "/a/b%20c"),
        *((bad, "") for bad in ("", "/", "a", "//example.org", "/\\example.org", "https://example.org")),
        *((bad, "") for bad in ("/a/..", "/%2e%2E", "/a?b", "/a#b", "/a, /b")),
    ],
)
def test_location_begins_with_a_forwarded_prefix_that_is_a_plain_path(embedded, sent, prefix):
    response = embedded.client.post("/v1/batches", content=SAMPLE_IN, headers={"X-Forwarded-Prefix": sent})
    assert response.headers["Location"] == f"{prefix}/v1/batches/{response.json()['id']}"


def test_an_asgi_root_path_is_a_prefix(tmp_path):
    serve = (
        "import functools, uvicorn; from edgematch_service.cli import main; "
        "uvicorn.Config = functools.partial(uvicorn.Config, root_path='/puzzles'); main()"
    )
    with closing(Service(tmp_path)) as service:
        api = service.spawn(sys.executable, "-c", serve, "serve", "--port", str(service.port))
        eventually(lambda: "edgematch is at" in api.log)
        assert service.submit(SAMPLE_IN).startswith("/puzzles/v1/batches/")
        assert service.client.get("/static/icon.svg").status_code == 200
        assert "script-src 'self';" in service.client.get("/docs").headers["Content-Security-Policy"]
        assert (
            urljoin(f"{PUBLIC}/docs/", service.client.get("/docs/").headers["Location"]) == f"{PUBLIC}/docs"
        )


def test_a_part_without_a_file_name_may_be_large(embedded):
    body = form(part(SAMPLE_IN + b"\n" * 2**21))
    assert embedded.client.post("/v1/solve", content=body, headers=FORM).content == SAMPLE_OUT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "cp1252"])
def test_a_part_without_a_file_name_keeps_its_bytes(embedded, encoding):
    content = json.dumps({"pairs": [], "pieces": [list("é€œa")]}, ensure_ascii=False).encode(encoding)
    # One key takes one body only, so the second request is refused if a byte differs.
    key = {"Idempotency-Key": f"form in {encoding}"}
    raw = embedded.client.post("/v1/solve", content=content, headers=key)
    byte_by_byte = (bytes([byte]) for byte in form(part(content)))
    in_form = embedded.client.post("/v1/solve", content=byte_by_byte, headers=FORM | key)
    assert (in_form.status_code, in_form.content) == (200, raw.content)


def test_a_part_is_not_gathered_in_memory(start_service):
    service = start_service()
    api, size = psutil.Process(service.api.pid), 48 * 2**20
    before, growth = api.memory_info().rss, []

    def unfinished():
        yield part(b"")
        yield from [b"a" * 2**20] * (size // 2**20)
        # Sockets hold only a few MiB, so the server has by now taken most of it.
        growth.append(api.memory_info().rss - before)

    assert service.client.post("/v1/batches", content=unfinished(), headers=FORM).status_code == 400
    assert growth[0] < size / 2


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (form(), FORM, 422),
        (form(part(SAMPLE_IN), part(b"3", "rows")), FORM, 422),
        (form(part(SAMPLE_IN), part(SAMPLE_IN)), FORM, 422),
        (part(SAMPLE_IN), FORM, 400),
        (form(part(SAMPLE_IN)), {"Content-Type": "multipart/form-data"}, 400),
        (form(part(SAMPLE_IN)), {"Content-Type": f"multipart/form-data; boundary={'x' * 999}"}, 400),
    ],
    ids=["no field", "another field", "twice", "unfinished", "no boundary", "long boundary"],
)
def test_a_form_must_be_whole_and_hold_one_file(embedded, body, headers, status):
    assert embedded.client.post("/v1/batches", content=body, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("accept", "media_type"),
    [
        ("text/*", "text/plain"),
        ("image/*", "image/svg+xml"),
        ("application/json;q=0", "text/plain"),
        ("application/json;q=0, */*", "text/plain"),
        ("application/*;q=0, text/*;q=0, */*;q=0.1", "image/svg+xml"),
        ("text/*, text/plain;q=0.1, image/svg+xml;q=0.5", "image/svg+xml"),
        ("text/plain;q=0.5, */*", "application/json"),
        ("*/*, text/plain", "text/plain"),
        ("text/plain, application/json", "text/plain"),
        ("application/json, text/plain, */*", "application/json"),
        ("TEXT/Plain; charset=UTF-8", "text/plain"),
        ("text/html,application/xml;q=0.9,image/avif,*/*;q=0.8", "application/json"),
        ("text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", "application/json"),
        ("application/xml", "application/json"),
        ("*/*;q=0", "application/json"),
        (';;, ", /', "application/json"),
        ("", "application/json"),
    ],
)
def test_accept_chooses_the_format(embedded, job, accept, media_type):
    response = embedded.client.get(f"/v1/jobs/{job['id']}/result", headers={"Accept": accept})
    assert (response.status_code, response.headers["Content-Type"].partition(";")[0]) == (200, media_type)
