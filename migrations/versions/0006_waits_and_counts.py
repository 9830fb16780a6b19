"""Add when each task began to wait, counts that go on past the listed solutions, and more to `job_results`.

No large table is rewritten: the new columns of `jobs` are null for all that is stored.
"""

from importlib import import_module
from time import time

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

EARLIER = import_module("edgematch_service.migrations.versions.0004_budgets_tags_terms")
COUNT = sa.Numeric().with_variant(sa.Text, "sqlite")
KEPT = "job_results_0005"
# A view's own rule depends on it too.
IS_BUILT_ON = f"""
SELECT count(*) > 0 FROM pg_depend, pg_class AS kept
WHERE kept.oid = CAST('{KEPT}' AS regclass) AND refobjid IN (kept.oid, kept.reltype) AND deptype = 'n'
    AND objid NOT IN (SELECT oid FROM pg_rewrite WHERE ev_class = kept.oid)
"""
GRANTS = """
SELECT privilege_type,
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END, is_grantable
FROM pg_class, aclexplode(relacl) WHERE oid = CAST('job_results' AS regclass)
"""


def upgrade() -> None:
    op.add_column("batches", sa.Column("is_counted", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("tasks", sa.Column("queued_at", sa.Double))
    op.execute(sa.text("UPDATE tasks SET queued_at = :now WHERE state = 'queued'").bindparams(now=time()))
    for table, column in (("tasks", "count_id"), ("searches", "counted_puzzle")):
        op.add_column(table, sa.Column(column, sa.Uuid))
        where = sa.text(f"{column} IS NOT NULL")
        op.create_index(f"ix_{table}_{column}", table, [column], postgresql_where=where, sqlite_where=where)
    op.add_column("searches", sa.Column("counted", COUNT))
    op.add_column("searches", sa.Column("is_signed", sa.Boolean))
    op.add_column("jobs", sa.Column("listed_count", sa.Integer))
    op.add_column("jobs", sa.Column("large_count", COUNT))

    if op.get_bind().dialect.name == "postgresql":
        replace_in_postgresql()
    else:
        large = EARLIER.SQLITE["solution_count"].replace("solution_count", "large_count")
        op.execute("DROP VIEW job_results")
        op.execute(job_results(EARLIER.SQLITE, f"coalesce({large}, jobs.distinct_count)", "jobs.fingerprint"))


def job_results(words: dict[str, str], distinct_count: str, fingerprint: str) -> str:
    last = (
        f"{distinct_count} AS distinct_count,\n    {fingerprint} AS fingerprint,\n    jobs.difficulty\nFROM"
    )
    return str(EARLIER.JOB_RESULTS.format(**words)).replace("jobs.distinct_count\nFROM", last)


def replace_in_postgresql() -> None:
    """A view's column cannot change its type. So the old view stays, renamed, if users have built on it."""
    connection, fingerprint = op.get_bind(), "replace(CAST(jobs.fingerprint AS text), '-', '')"
    grants = connection.execute(sa.text(GRANTS)).all()
    # Its column is an integer, so it has null for a count that is larger.
    small = "CASE WHEN jobs.large_count IS NULL THEN jobs.distinct_count END"
    op.execute(job_results(EARLIER.POSTGRESQL, small, fingerprint).replace("CREATE", "CREATE OR REPLACE"))
    op.execute(f"ALTER VIEW job_results RENAME TO {KEPT}")
    if not connection.scalar(sa.text(IS_BUILT_ON)):
        op.execute(f"DROP VIEW {KEPT}")
    op.execute(
        job_results(EARLIER.POSTGRESQL, "coalesce(jobs.large_count, jobs.distinct_count)", fingerprint)
    )
    for privilege, role, is_grantable in grants:
        op.execute(f"GRANT {privilege} ON job_results TO {role}" + " WITH GRANT OPTION" * is_grantable)
