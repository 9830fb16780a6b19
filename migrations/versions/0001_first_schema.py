"""Create batches, jobs, tasks, results, searches and solutions."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")
PUZZLE_ID = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
GRADE = (
    "CASE WHEN distinct_count IS NULL THEN -2"
    " WHEN distinct_count = 0 AND stopped_by IS NOT NULL THEN -1 ELSE distinct_count END"
)
BATCH_GRADE = f"batch_number * 4294967296 + {GRADE}"


def upgrade() -> None:
    op.create_table(
        "batches",
        sa.Column("number", SERIAL, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("idempotency_key", sa.Text, unique=True),
        sa.Column("request_hash", sa.Text),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("solved", sa.Integer, nullable=False, server_default="0"),
        sa.Column("unsolvable", sa.Integer, nullable=False, server_default="0"),
        sa.Column("unknown", sa.Integer, nullable=False, server_default="0"),
        sa.Column("failed", sa.Integer, nullable=False, server_default="0"),
        sa.Column("cancelled", sa.Integer, nullable=False, server_default="0"),
        sa.Index("ix_batches_finished_at", "finished_at"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "jobs",
        sa.Column("batch_number", sa.BigInteger, primary_key=True),
        sa.Column("index", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("puzzle_id", PUZZLE_ID, nullable=False),
        sa.Column("puzzle", sa.Text, nullable=False),
        sa.Column("time_limit", sa.Double, nullable=False),
        sa.Column("max_solutions", sa.Integer, nullable=False),
        sa.Index("ix_jobs_puzzle_id", "puzzle_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tasks",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("batch_number", sa.BigInteger, sa.ForeignKey("batches.number"), nullable=False),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("stop", sa.Integer, nullable=False),
        sa.Column("queue", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False, server_default="queued"),
        sa.Column("lost_attempts", sa.Integer, nullable=False),
        sa.Column("lease_until", sa.Double),
        sa.Index("ix_tasks_next", "state", "queue", "start", "id"),
        sa.Index("ix_tasks_of_batch", "batch_number", "state", "stop"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "results",
        sa.Column("batch_number", sa.BigInteger, primary_key=True),
        sa.Column("index", sa.Integer, primary_key=True),
        sa.Column("stopped_by", sa.Text),
        sa.Column("solution_count", sa.Text),
        sa.Column("distinct_count", sa.Integer),
        sa.Column("judge_text", sa.Text),
        sa.Column("error", sa.Text),
        sa.Column("batch_grade", sa.BigInteger, sa.Computed(BATCH_GRADE, persisted=True), nullable=False),
        sa.Index("ix_results_batch_grade", "batch_grade", "index"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "searches",
        sa.Column("puzzle_id", PUZZLE_ID, primary_key=True),
        sa.Column("rows", sa.Integer, nullable=False),
        sa.Column("cols", sa.Integer, nullable=False),
        sa.Column("stopped_by", sa.Text),
        sa.Column("solution_count", sa.Text, nullable=False),
        sa.Column("distinct_count", sa.Integer, nullable=False),
        sa.Column("grade", sa.Integer, sa.Computed(GRADE, persisted=True), nullable=False),
        sa.Index("ix_searches_grade", "rows", "cols", "grade", "puzzle_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "solutions",
        sa.Column("puzzle_id", PUZZLE_ID, primary_key=True),
        sa.Column("start", sa.Integer, primary_key=True),
        sa.Column("boards", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
