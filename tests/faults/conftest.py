from functools import partial

import pytest

from tests.harness.servers import LocalPostgres, LocalRedis, new_database

# Leases short enough to wait for, and enough tasks that a fault falls between two of them.
BRISK = {"lease_seconds": 2, "jobs_per_message": 25}


@pytest.fixture(scope="session")
def postgres():
    with LocalPostgres() as server:
        yield server


@pytest.fixture
def broker():
    with LocalRedis() as server:
        yield server


@pytest.fixture
def database_url(postgres):
    with new_database(postgres.url) as url:
        yield url


@pytest.fixture
def start_distributed(database_url, broker, start_service):
    return partial(start_service, database_url=database_url, broker_url=broker.url, **BRISK)


@pytest.fixture
def start_embedded(start_service):
    return partial(start_service, **BRISK)


@pytest.fixture(params=["start_embedded", "start_distributed"])
def start_either(request):
    return request.getfixturevalue(request.param)
