"""Real PostgreSQL and Redis servers: from the environment, else in containers, else from binaries."""

import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from pathlib import Path
from uuid import uuid4

import docker
import psycopg
import pytest
import redis
from sqlalchemy import make_url
from testcontainers.community.postgres import PostgresContainer
from testcontainers.community.redis import RedisContainer

from edgematch._solver.solve import SOLVER

POSTGRES_IMAGE = os.environ.get("POSTGRES_IMAGE", "postgres:17-trixie")
REDIS_IMAGE = os.environ.get("REDIS_IMAGE", "redis:8-trixie")


def missing(reason):
    """Skips the test, except in CI, which must run everything."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def needs_kernel():
    if SOLVER != "compiled":
        missing("needs the compiled solver: install a C compiler")


def eventually(probe, seconds=60):
    """The first true value of `probe`. The time only bounds a test that is going to fail."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.02)
    return value


def own_share(numbers):
    """Those that no other process of a parallel run is given."""
    count, worker = (os.environ.get(f"PYTEST_XDIST_WORKER{name}") for name in ("_COUNT", ""))
    return numbers[int(worker.removeprefix("gw")) :: int(count)] if worker else numbers


# Below those that the system hands out, so none is taken between the probe and its use.
_PORTS = cycle(random.SystemRandom().sample(own_share(range(20_000, 32_000)), 500))


def free_port():
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_PORTS))):
            return port


class LocalRedis:
    """A Redis without persistence that a test may stop, freeze and start again."""

    def __init__(self):
        if not shutil.which("redis-server"):
            missing("needs Redis: install redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def _answers(self):
        if not _listens(self.port):
            return False
        with redis.Redis.from_url(self.url) as client:
            return client.ping()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class LocalPostgres:
    """A PostgreSQL with default settings that a test may crash and start again."""

    def __init__(self):
        candidates = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))[::-1]]
        if not any(candidates):
            missing("needs PostgreSQL: install its server")
        self.binaries = Path(next(filter(None, candidates))).resolve().parent
        # initdb refuses root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self.port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "-o", options)
        self.pid = int((self._folder / "data/postmaster.pid").read_text().split()[0])

    def stop(self):
        self._run("pg_ctl", "stop", "--mode", "immediate")

    def restart_as_standby(self):
        self._run("pg_ctl", "stop")
        (self._folder / "data/standby.signal").touch()
        self.start()

    def promote(self):
        self._run("pg_ctl", "promote", "--wait")

    def _run(self, program, *arguments):
        command = [self.binaries / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="edgematch-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)


@contextmanager
def pgbouncer(database_url):
    """The URL of a PgBouncer in transaction mode, all of whose clients share one session at a time."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        missing("needs PgBouncer: install pgbouncer")
    url, port = make_url(database_url), free_port()
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        (folder / "users").write_text(f'"{url.username}" "{url.password or ""}"\n')
        (folder / "ini").write_text(
            f"[databases]\n* = host={url.host} port={url.port or 5432}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = trust\nauth_file = {folder}/users\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "--quiet", folder / "ini"], user=user) as process:
            try:
                eventually(lambda: _listens(port))
                yield url.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
            finally:
                process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def any_servers():
    """The URLs of a PostgreSQL and a Redis."""
    urls = os.environ.get("TEST_POSTGRES_URL"), os.environ.get("TEST_REDIS_URL")
    with ExitStack() as stack:
        if all(urls):
            yield urls
        elif docker_has_images():
            postgres = stack.enter_context(PostgresContainer(POSTGRES_IMAGE, driver="psycopg"))
            broker = stack.enter_context(RedisContainer(REDIS_IMAGE))
            address = f"{broker.get_container_host_ip()}:{broker.get_exposed_port(6379)}"
            yield postgres.get_connection_url(driver=None), f"redis://{address}/0"
        else:
            if "POSTGRES_IMAGE" in os.environ:
                missing(f"Docker cannot run {POSTGRES_IMAGE} and {REDIS_IMAGE}")
            yield stack.enter_context(LocalPostgres()).url, stack.enter_context(LocalRedis()).url


def docker_has_images():
    try:
        client = docker.from_env(timeout=20)
        for image in (POSTGRES_IMAGE, REDIS_IMAGE):
            if not client.images.list(image):
                client.images.pull(image)
    except (docker.errors.DockerException, OSError):
        return False
    return True


@contextmanager
def new_database(server_url, encoding=None):
    name = f"edgematch_{uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        options = f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0" if encoding else ""
        connection.execute(f"CREATE DATABASE {name} {options}")
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        with psycopg.connect(server_url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
