from contextlib import ExitStack, closing, contextmanager, nullcontext
from itertools import cycle

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.harness")

from tests.harness import forked  # noqa: E402
from tests.harness.servers import any_servers, docker_has_images, new_database, own_share  # noqa: E402
from tests.harness.service import Service  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

DEPLOYMENTS = ("embedded", "distributed")
# Services that run at the same time must not take each other's messages.
_SHARED_REDIS_DATABASE, *_OTHERS = own_share(range(16))
_REDIS_DATABASES = cycle(_OTHERS)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A test that may change the environment gets real starts, since libraries read it as they load."""
    forked.is_allowed = "monkeypatch" not in item.fixturenames


def pytest_configure_node(node):
    """Chromium drops its requests when any container starts or stops, so a whole run starts them first."""
    if node.config.args_source == pytest.Config.ArgsSource.TESTPATHS and docker_has_images():
        stack = ExitStack()
        node.config.add_cleanup(stack.close)
        node.workerinput["servers"] = stack.enter_context(any_servers())


@pytest.fixture(scope="session")
def servers(pytestconfig):
    started = getattr(pytestconfig, "workerinput", {}).get("servers")
    with nullcontext(started) if started else any_servers() as urls:
        yield urls


def _redis_url(servers, database):
    return f"redis://{servers[1].partition('://')[2].partition('/')[0]}/{database}"


@contextmanager
def _own_stores(servers, redis_database):
    with new_database(servers[0]) as url:
        yield {"database_url": url, "broker_url": _redis_url(servers, redis_database)}


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    with closing(Service(tmp_path_factory.mktemp("embedded"))) as service:
        yield service.start()


@pytest.fixture(scope="session")
def distributed(tmp_path_factory, servers):
    folder = tmp_path_factory.mktemp("distributed")
    with (
        _own_stores(servers, _SHARED_REDIS_DATABASE) as stores,
        closing(Service(folder, **stores)) as service,
    ):
        service.start().add_worker()
        yield service


@pytest.fixture(params=DEPLOYMENTS)
def service(request):
    """A running service that all tests share: once embedded, and once on PostgreSQL and Redis."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=DEPLOYMENTS)
def stores(request):
    """The settings for an empty store of each kind."""
    if request.param == "embedded":
        yield {"database_url": f"sqlite:///{request.getfixturevalue('tmp_path')}/edgematch.db"}
    else:
        with _own_stores(request.getfixturevalue("servers"), next(_REDIS_DATABASES)) as settings:
            yield settings


@pytest.fixture
def unread_broker_url(servers):
    """No worker reads it, so a service that is given it leaves its jobs waiting."""
    return _redis_url(servers, next(_REDIS_DATABASES))


@pytest.fixture
def start_service(tmp_path_factory):
    """Starts a service for this test alone, with a worker if it has a broker."""
    started = []

    def start(*, workers=1, **settings):
        service = stack.enter_context(closing(Service(tmp_path_factory.mktemp("service"), **settings)))
        started.append(service)
        service.start()
        service.workers = [service.add_worker() for _ in range(workers if "broker_url" in settings else 0)]
        return service

    with ExitStack() as stack:
        yield start
    # Pytest shows this when the test has failed.
    for service in started:
        for process in service.processes:
            print(*[line for line in process.log.splitlines() if '"request"' not in line][-30:], sep="\n")
