"""PostgreSQL servers and databases that are not set up as ours would be."""

import json
from contextlib import closing
from importlib import import_module

import psycopg
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import inspect, make_url

from edgematch_service.store.database import Database
from edgematch_service.store.tables import metadata
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import SAMPLE_IN, SAMPLE_OUT, endless
from tests.harness.released import restore
from tests.harness.servers import LocalPostgres, new_database, pgbouncer
from tests.harness.service import Service

VERSION_TABLE = "CREATE TABLE alembic_version (version_num varchar(32) PRIMARY KEY)"


@pytest.fixture
def url(servers):
    with new_database(servers[0]) as url:
        yield url


def execute(url, *statements):
    with psycopg.connect(url, autocommit=True, client_encoding="utf8") as connection:
        for statement in statements:
            connection.execute(statement)


def make_released_store(url):
    """The first revision with none of today's checks before it, as the first release ran it."""

    def upgrade(connection):
        context = MigrationContext.configure(connection, opts={"target_metadata": metadata})
        with Operations.context(context):
            import_module("edgematch_service.migrations.versions.0001_first_schema").upgrade()

    with closing(Database(url, 60)) as database:
        database.write(upgrade)
    execute(url, VERSION_TABLE, "INSERT INTO alembic_version VALUES ('0001')")


def problem(text, **changes):
    return {"name": text, "pairs": [], "pieces": [{"id": text, "edges": [text, "a", "b", "c"]}]} | changes


def assert_holds(service, text):
    batch = service.submit(problem(text))
    (result,) = service.results(batch)
    placement = result["solutions"][0]["grid"][0][0]
    assert (result["name"], placement["piece"], placement["edges"][0]) == (text, text, text)
    assert service.client.get(f"{batch}/results?format=judge").text.count(text) == 3


def assert_only_reads_work(service, batch):
    for reply in (
        service.client.get("/readyz"),
        service.client.post("/v1/batches", content=SAMPLE_IN),
        service.client.post("/v1/solve", content=SAMPLE_IN),
        service.client.delete(batch),
    ):
        assert (reply.status_code, reply.headers.get("Retry-After")) == (503, "2")
        assert reply.json()["detail"] == "the database is read-only"
    assert service.client.get(f"{batch}/results?format=judge").content == SAMPLE_OUT


def assert_writes_work(service):
    assert service.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT
    assert service.get("/readyz")["status"] == "ok"


def test_a_standby_is_503_for_writes_until_it_is_promoted(start_service):
    with LocalPostgres() as postgres:
        service = start_service(database_url=postgres.url)
        batch = service.client.post("/v1/solve", content=SAMPLE_IN).headers["Location"]
        postgres.restart_as_standby()
        assert_only_reads_work(service, batch)
        postgres.promote()
        assert_writes_work(service)


def test_a_database_that_is_read_only_by_default_is_503_until_that_is_lifted(servers, url, start_service):
    service = start_service(database_url=url)
    batch = service.client.post("/v1/solve", content=SAMPLE_IN).headers["Location"]
    interrupted = service.submit(endless())
    service.wait_until_searching(interrupted)
    service.kill()
    alter = f"ALTER DATABASE {make_url(url).database}"
    execute(servers[0], f"{alter} SET default_transaction_read_only = on")
    service.start()
    assert_only_reads_work(service, batch)
    assert service.client.post(f"{interrupted}/cancel").status_code == 503
    execute(servers[0], f"{alter} RESET ALL")
    assert_writes_work(service)
    assert service.client.post(f"{interrupted}/cancel").json()["state"] == "cancelled"


@pytest.mark.parametrize("source", ["database", "role", "variables", "options", "url"])
def test_client_encoding_and_date_style_do_not_matter(url, start_service, monkeypatch, source):
    name = make_url(url).database
    if source == "variables":
        monkeypatch.setenv("PGCLIENTENCODING", "SQL_ASCII")
        monkeypatch.setenv("PGDATESTYLE", "German")
    elif source == "options":
        monkeypatch.setenv("PGOPTIONS", "-c client_encoding=WIN1251 -c DateStyle=Postgres")
    elif source == "url":
        url += "?client_encoding=LATIN1&options=-cDateStyle=SQL"
    else:
        alter = f"ALTER {'ROLE CURRENT_USER IN' if source == 'role' else ''} DATABASE {name}"
        execute(url, f"{alter} SET client_encoding = LATIN1", f"{alter} SET DateStyle = 'SQL, DMY'")
    assert_holds(start_service(database_url=url), "é猫🐈")


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII", "EUC_TW"])
def test_no_store_is_made_in_another_encoding(servers, tmp_path, encoding):
    with new_database(servers[0], encoding) as url, closing(Service(tmp_path, database_url=url)) as service:
        run = service.run("migrate")
        assert (run.returncode, len(run.stderr.splitlines())) == (1, 1)
        assert f"encoding is {encoding}, and a new store needs UTF8" in run.stderr
        assert service.database.read(lambda connection: inspect(connection).get_table_names()) == []


# EUC_JP takes a broken bar, but gives back the full-width one.
@pytest.mark.parametrize(("encoding", "held", "other"), [("LATIN1", "é", "€"), ("EUC_JP", "猫", "¦")])
def test_a_store_in_another_encoding_refuses_only_what_it_cannot_hold(
    servers, start_service, encoding, held, other
):
    with new_database(servers[0], encoding) as url:
        make_released_store(url)
        service = start_service(database_url=url)
        for place, changes in [
            ("its name", {"name": other}),
            ("piece 1", {"pieces": [["a", "b", held + other, "c"]]}),
            (f"piece {other}", {"pieces": [{"id": other, "edges": list("abcd")}]}),
            ("a pair", {"pairs": [["a", other]]}),
            ("the border", {"border": other}),
        ]:
            last = problem("last", **changes)
            body = json.dumps([*(problem(f"{held}{number}") for number in range(300)), last])
            reply = service.client.post("/v1/batches", content=body, headers={"Idempotency-Key": "key"})
            assert reply.status_code == 422, reply.text
            (fault,) = reply.json()["errors"]
            assert fault["problem"] == last["name"]
            assert fault["message"].startswith(f"{place} has '{other}' (U+{ord(other):04X})")

        key = {"Idempotency-Key": other.encode()}
        assert service.client.post("/v1/batches", content=SAMPLE_IN, headers=key).status_code == 422
        for path, status in [("/", 404), ("?outcome=", 422), ("?cursor=", 422)]:
            assert service.client.get(f"/v1/puzzles{path}{other}").status_code == status
        assert service.get("/v1/batches")["items"] == []
        assert_store_is_whole(service)
        assert_holds(service, held)


def test_a_store_in_sql_ascii_holds_any_text(servers, start_service):
    with new_database(servers[0], "SQL_ASCII") as url:
        make_released_store(url)
        assert_holds(start_service(database_url=url), "é猫🐈")


@pytest.mark.parametrize("revisions", [["0001"], ["ae1027a6acf"], []], ids=str)
def test_another_programs_alembic_version_is_refused_and_left_alone(stores, tmp_path, revisions):
    with closing(Service(tmp_path, **stores)) as service:
        rows = [f"INSERT INTO alembic_version VALUES ('{revision}')" for revision in revisions]
        theirs = [VERSION_TABLE, "CREATE TABLE batches (number integer)", *rows]
        service.database.write(lambda connection: [connection.exec_driver_sql(each) for each in theirs])
        run = service.run("migrate")
        assert (run.returncode, len(run.stderr.splitlines())) == (1, 1)
        assert "another program's alembic_version" in run.stderr
        assert [revision for (revision,) in service.sql("SELECT * FROM alembic_version")] == revisions
        tables = service.database.read(lambda connection: inspect(connection).get_table_names())
        assert sorted(tables) == ["alembic_version", "batches"]


def test_a_schema_of_its_own_lets_the_store_share_a_database(url, start_service):
    execute(url, VERSION_TABLE, "INSERT INTO alembic_version VALUES ('theirs')", "CREATE SCHEMA edgematch")
    service = start_service(database_url=f"{url}?options=-csearch_path=edgematch")
    assert_writes_work(service)
    assert service.sql("SELECT * FROM public.alembic_version") == [("theirs",)]


@pytest.mark.parametrize("option", ["-csearch_path=edgematch", "-c%20search_path%3Dedgematch,%22a%5C%20b%22"])
def test_behind_pgbouncer_it_works_in_its_schema_and_leaves_the_session_as_it_was(url, start_service, option):
    execute(url, VERSION_TABLE, "CREATE SCHEMA edgematch")
    session = "SELECT name, setting FROM pg_settings UNION SELECT name, '' FROM pg_prepared_statements"
    with (
        pgbouncer(url) as pooled,
        psycopg.connect(pooled, autocommit=True, application_name="theirs") as other,
    ):
        before = set(other.execute(session))
        service = start_service(database_url=f"{pooled}?options={option}")
        for _ in range(8):
            assert_writes_work(service)
        assert service.solve(endless(), time_limit=0.3)[0]["stopped_by"] == "time_limit"
        assert set(other.execute(session)) == before
        assert other.execute("SELECT count(*) FROM edgematch.batches").fetchall() == [(9,)]
        assert_store_is_whole(service)


def test_a_roles_timeouts_cut_no_work_short(url, start_service):
    with psycopg.connect(url) as connection:
        names = connection.execute(
            "SELECT name FROM pg_settings WHERE name IN ('statement_timeout', 'transaction_timeout')"
        ).fetchall()
    alter = f"ALTER ROLE CURRENT_USER IN DATABASE {make_url(url).database}"
    execute(url, *(f"{alter} SET {name} = '1s'" for (name,) in names))
    service = start_service(database_url=url)
    batch = service.client.post("/v1/solve", content=SAMPLE_IN).headers["Location"]
    execute(
        url,
        "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql "
        "AS 'BEGIN PERFORM pg_sleep(1.2); RETURN NULL; END'",
        "CREATE TRIGGER as_if_large AFTER DELETE ON jobs EXECUTE FUNCTION slow()",
    )
    assert service.client.delete(batch).status_code == 204


@pytest.mark.parametrize("is_built_on", [False, True])
def test_an_upgrade_keeps_the_grants_on_a_view_and_the_views_that_are_built_on_it(
    url, start_service, is_built_on
):
    restore(url, "0003")
    own = ["CREATE VIEW mine AS SELECT distinct_count FROM job_results"] * is_built_on
    execute(url, "GRANT SELECT ON job_results TO PUBLIC", *own)
    service = start_service(database_url=url)
    is_public = "has_table_privilege('public', 'job_results', 'SELECT')"
    assert service.sql(f"SELECT {is_public}, to_regclass('job_results_0005') IS NOT NULL") == [
        (True, is_built_on)
    ]
    if is_built_on:
        assert service.sql(
            "SELECT (SELECT sum(distinct_count) FROM mine) = sum(distinct_count) FROM job_results"
        ) == [(True,)]
