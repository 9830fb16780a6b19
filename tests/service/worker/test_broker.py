"""Redis as others set it up, and an environment that is shared with another Celery app."""

import shutil
import socket
import ssl
import subprocess
from contextlib import closing

import pytest
import redis

from edgematch_service.worker.messages import celery_app
from tests.harness.puzzles import SAMPLE_IN, SAMPLE_OUT
from tests.harness.servers import LocalRedis, eventually, free_port, missing
from tests.harness.service import Service


def assert_solves_the_sample(service):
    assert service.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT
    assert service.client.get("/readyz").status_code == 200


def logs(service):
    return "".join(process.log for process in service.processes)


def refusal(folder, url, command=("serve", "--port", "0")):
    """The status and the one line of a start that fails."""
    with closing(Service(folder, broker_url=url)) as service:
        run = service.run(*command)
    assert len(run.stderr.splitlines()) == 1, run.stderr
    assert "hunter2" not in run.stdout + run.stderr
    return run.returncode, run.stderr


@pytest.fixture
def broker():
    with LocalRedis() as server:
        yield server


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """Two authorities, `ours` and `other`, and a certificate from ours that names only 127.0.0.1."""
    if not shutil.which("openssl"):
        missing("needs openssl")
    folder = tmp_path_factory.mktemp("certificates")

    def make(name, *arguments):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-subj", f"/CN={name}", "-out", f"{name}.pem"]
        subprocess.run([*command, *arguments], cwd=folder, check=True, capture_output=True)

    for authority in ("ours", "other"):
        make(authority, "-addext", "keyUsage=keyCertSign")
    extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    make("server", "-CA", "ours.pem", "-CAkey", "ours.key", *extensions)
    return folder


@pytest.fixture
def tls_url(broker, certificates):
    """Makes URLs for a Redis with TLS and a password. `{}` in the query is the certificates' folder."""
    port = free_port()
    with redis.Redis.from_url(broker.url) as client:
        client.config_set(
            *("tls-cert-file", str(certificates / "server.pem")),
            *("tls-key-file", str(certificates / "server.key")),
            *("tls-ca-cert-file", str(certificates / "ours.pem")),
            *("tls-auth-clients", "optional", "tls-port", port, "requirepass", "hunter2"),
        )
    return lambda host, query: f"rediss://:hunter2@{host}:{port}/0?{query.replace('{}', str(certificates))}"


def test_the_variables_of_another_celery_app_change_nothing(stores, start_service, monkeypatch, tmp_path):
    for module in ("theirs", "celeryconfig"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('the other app was imported')")
    with socket.create_server(("127.0.0.1", 0)) as theirs:
        url = f"redis://127.0.0.1:{theirs.getsockname()[1]}"
        variables = {
            **dict.fromkeys(["BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"], url),
            **dict.fromkeys(["BENCH", "BENCH_EVERY", "TRACE_APP", "WORKER_REVOKES_MAX"], "yes"),
            **dict.fromkeys(["LOADER", "CUSTOM_WORKER_POOL"], "theirs:Class"),
            "CONFIG_MODULE": "theirs",
        }
        for name, value in variables.items():
            monkeypatch.setenv(f"CELERY_{name}", value)
        monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "theirs")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        service = start_service(**stores)
        assert_solves_the_sample(service)
        theirs.setblocking(False)
        with pytest.raises(BlockingIOError):
            theirs.accept()
    assert "Django" not in logs(service)


@pytest.mark.parametrize(
    ("host", "query"),
    [
        ("127.0.0.1", "ssl_cert_reqs=required&ssl_ca_certs={}/ours.pem"),
        ("127.0.0.1", "ssl_ca_certs={}/ours.pem&ssl_certfile={}/server.pem&ssl_keyfile={}/server.key"),
        ("localhost", "ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={}/ours.pem&ssl_check_hostname=false"),
        ("localhost", "ssl_cert_reqs=none"),
    ],
)
def test_tls_works_as_the_url_says(tls_url, start_service, host, query):
    service = start_service(broker_url=tls_url(host, query))
    assert_solves_the_sample(service)
    assert "hunter2" not in logs(service)


@pytest.mark.parametrize(
    ("host", "query", "words"),
    [
        ("127.0.0.1", "", "certificate verify failed"),
        ("127.0.0.1", "ssl_cert_reqs=", "certificate verify failed"),
        ("127.0.0.1", "heartbeat=5", "certificate verify failed"),
        ("127.0.0.1", "ssl_cert_reqs=required", "certificate verify failed"),
        ("127.0.0.1", "ssl_ca_certs={}/other.pem", "certificate verify failed"),
        ("localhost", "ssl_cert_reqs=required&ssl_ca_certs={}/ours.pem", "Hostname mismatch"),
    ],
)
def test_a_certificate_of_another_authority_or_host_is_refused(tls_url, tmp_path, host, query, words):
    status, line = refusal(tmp_path, tls_url(host, query))
    assert (status, words in line) == (1, True), line


def test_the_systems_authorities_are_enough_and_a_second_url_is_checked_too(
    tls_url, certificates, start_service, monkeypatch
):
    url = tls_url("127.0.0.1", "")
    second = celery_app(f"{url}ssl_cert_reqs=none;{url}").connection_for_write()
    second.maybe_switch_next()
    assert second.ssl == {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "ours.pem"))
    assert_solves_the_sample(start_service(broker_url=url))


def test_a_credential_provider_that_cannot_be_loaded_is_named(broker, tmp_path):
    status, line = refusal(tmp_path, f"{broker.url}?credential_provider=absent.Class")
    assert (status, "absent" in line) == (1, True), line


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("redis://:hunter2@{}/0?socket_timeout=5", "unknown option 'socket_timeout'"),
        ("redis://{}/0?password=hunter2", "unknown option 'password'"),
        ("redis://{};redis://:hunter2@{}?db=1", "unknown option 'db'"),
        ("rediss://:hunter2@{}?ssl_cert_req=required", "unknown option 'ssl_cert_req'"),
        ("rediss://:hunter2@{}?ssl_cert_reqs=yes", "required, optional or none"),
        ("rediss://:hunter2@{}?ssl_ca_certs=absent.pem", "ssl_ca_certs: [Errno 2]"),
        ("rediss://{}?ssl_certfile=absent.pem&ssl_password=hunter2", "cannot use ssl_certfile"),
        ("redis://:hunter2@{}?heartbeat=often", "must be redis://"),
        ("redis://:pa@ss?hunter2=1@{}/0", "percent-encoded"),
        ("redis://:pa@ss#hunter2@{}/0", "percent-encoded"),
        ("redis://:hunter2@{}/first", "PORT/NUMBER"),
        ("redis://:hunter2/x@{}", "percent-encoded"),
        ("redis://{}?hunter2=x@{}", "percent-encoded"),
    ],
)
def test_a_fault_in_the_url_is_one_line_without_the_password(tmp_path, url, words):
    status, line = refusal(tmp_path, url.replace("{}", f"127.0.0.1:{free_port()}"), ["worker"])
    assert (status, "EDGEMATCH_BROKER_URL: " in line, words in line) == (2, True, True), line


def test_kombus_own_options_and_a_second_url_are_accepted(broker, start_service):
    options = "heartbeat=10&insist=1&login_method=PLAIN&empty="
    assert_solves_the_sample(start_service(broker_url=f"{broker.url}?{options};{broker.url}"))


@pytest.mark.parametrize("fault", ["read-only", "full"])
def test_a_redis_that_takes_no_writes_is_not_ready_until_it_does(broker, start_service, fault):
    service = start_service(broker_url=broker.url)
    assert_solves_the_sample(service)
    cause, cure, words = {
        "read-only": (f"REPLICAOF 127.0.0.1 {free_port()}", "REPLICAOF NO ONE", "read only"),
        "full": ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "maxmemory"),
    }[fault]
    with redis.Redis.from_url(broker.url) as client:
        client.execute_command(*cause.split())
        reply = service.client.get("/readyz")
        assert (reply.status_code, words in reply.text) == (503, True), reply.text
        batch = service.submit(SAMPLE_IN)
        eventually(lambda: "cannot sweep" in service.api.log)
        client.execute_command(*cure.split())
        assert [job["state"] for job in service.results(batch)] == ["done"] * 3
        assert service.client.get("/readyz").status_code == 200
        assert client.keys("*probe*") == []
