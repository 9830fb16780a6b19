"""Add teams' budgets, a tag for each batch, and the term of each deadline.

A stored batch's tag is its number, with which its job ids end. It keeps the limits that it came under.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

NO_LIMIT = 2**62
JOB_RESULTS = """
CREATE VIEW job_results AS
SELECT
    batches.id AS batch_id,
    {job} || batches.tag AS job_id,
    jobs."index" AS position,
    jobs.name,
    {puzzle_id} AS puzzle_id,
    CASE WHEN jobs.distinct_count > 0 THEN 'solved'
        WHEN jobs.stopped_by IS NULL THEN 'unsolvable' ELSE 'unknown' END AS outcome,
    jobs.stopped_by IS NULL AS complete,
    {solution_count} AS solution_count,
    jobs.distinct_count
FROM jobs JOIN batches ON batches.number = jobs.batch_number
WHERE jobs.distinct_count IS NOT NULL
"""
POSTGRESQL = {
    "job": """encode(jobs.signature, 'hex') || lpad(to_hex(jobs."index"), 8, '0')""",
    "puzzle_id": "replace(CAST(jobs.puzzle_id AS text), '-', '')",
    "solution_count": "jobs.solution_count",
}
SQLITE = {
    "job": """lower(hex(jobs.signature)) || printf('%08x', jobs."index")""",
    "puzzle_id": "jobs.puzzle_id",
    # A count past 64 bits stays text, which SQLite sorts after every number.
    "solution_count": """CASE WHEN CAST(CAST(jobs.solution_count AS integer) AS text) = jobs.solution_count
        THEN CAST(jobs.solution_count AS integer) ELSE jobs.solution_count END""",
}


def upgrade() -> None:
    add_tags()
    add_budgets()
    for table in ("tasks", "parts", "callbacks"):
        op.add_column(table, sa.Column("term", sa.Double, nullable=False, server_default="0"))


def add_tags() -> None:
    op.add_column("batches", sa.Column("tag", sa.Text, nullable=False, server_default=""))
    if op.get_bind().dialect.name == "postgresql":
        op.execute("UPDATE batches SET tag = to_hex(number)")
        # Replacing it keeps the grants on it, and the views that users have built on it.
        op.execute(JOB_RESULTS.format(**POSTGRESQL).replace("CREATE", "CREATE OR REPLACE"))
    else:
        op.execute("UPDATE batches SET tag = printf('%x', number)")
        op.execute("DROP VIEW job_results")
        op.execute(JOB_RESULTS.format(**SQLITE))
    op.create_index("ix_batches_tag", "batches", ["tag"], unique=True)

    newest, named = ["created_at", "tag"], sa.text("name IS NOT NULL")
    op.drop_index("ix_batches_team", "batches")
    op.drop_index("ix_batches_name", "batches")
    op.create_index("ix_batches_newest", "batches", newest)
    op.create_index("ix_batches_team", "batches", ["team", *newest])
    op.create_index(
        "ix_batches_name", "batches", ["name", *newest], postgresql_where=named, sqlite_where=named
    )


def add_budgets() -> None:
    op.add_column(
        "batches", sa.Column("max_team_bytes", sa.BigInteger, nullable=False, server_default=str(NO_LIMIT))
    )
    op.execute(f"UPDATE batches SET max_bytes = {NO_LIMIT} WHERE max_bytes IS NULL")

    # A puzzle that several teams hold counts against one. No team comes first: only its submits keep the id.
    op.add_column("puzzles", sa.Column("team", sa.Text, nullable=False, server_default=""))
    op.execute("""
        UPDATE puzzles SET team = held.team FROM (
            SELECT puzzle_id, min(batches.team) AS team
            FROM (
                SELECT puzzle_id, batch_number FROM jobs UNION ALL SELECT puzzle_id, batch_number FROM tasks
            ) AS holders JOIN batches ON batches.number = batch_number
            GROUP BY puzzle_id HAVING min(batches.team) <> ''
        ) AS held WHERE held.puzzle_id = puzzles.id
    """)
    op.create_table(
        "budgets",
        sa.Column("team", sa.Text, primary_key=True),
        sa.Column("stored_bytes", sa.BigInteger, nullable=False),
    )
    op.execute("""
        INSERT INTO budgets
        SELECT team, sum(
            CAST(coalesce(searches.distinct_count, puzzles.distinct_count, 0) AS bigint) * 2 * "rows" * cols)
        FROM puzzles LEFT JOIN searches ON searches.puzzle_id = puzzles.id GROUP BY team
    """)
