"""Add names, teams and callbacks to batches, and analyses to jobs and puzzles.

No row is rewritten. Stored batches belong to no team, which is the empty name.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

UUID = sa.Uuid(as_uuid=False)


def upgrade() -> None:
    add_screening()
    add_teams()
    op.create_table(
        "callbacks",
        sa.Column("batch_number", sa.BigInteger, sa.ForeignKey("batches.number"), primary_key=True),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("due_at", sa.Double),
    )
    sparse_index("ix_callbacks_due_at", "callbacks", ["due_at"], "due_at")


def add_screening() -> None:
    op.add_column("batches", sa.Column("name", sa.Text))
    op.add_column("batches", sa.Column("is_analysed", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("tasks", sa.Column("analysis", sa.Text))
    op.add_column("tasks", sa.Column("analysis_seconds", sa.Double))
    op.add_column("jobs", sa.Column("analysed_in", sa.Integer))
    op.add_column("jobs", sa.Column("fingerprint", UUID))
    op.add_column("jobs", sa.Column("difficulty", sa.Double))
    op.add_column("puzzles", sa.Column("fingerprint", UUID))
    sparse_index("ix_batches_name", "batches", ["name", "number"], "name")
    sparse_index("ix_jobs_fingerprint", "jobs", ["fingerprint", "analysed_in", "index"], "fingerprint")
    sparse_index("ix_jobs_difficulty", "jobs", ["analysed_in", "difficulty"], "difficulty")
    sparse_index("ix_jobs_stopped", "jobs", ["batch_number", "index"], "stopped_by")
    order = ["rows", "cols", "grade", "id"]
    sparse_index("ix_puzzles_fingerprint", "puzzles", ["fingerprint", *order], "fingerprint")
    sparse_index("ix_puzzles_stopped", "puzzles", order, "stopped_by")


def add_teams() -> None:
    for table in ("batches", "tasks"):
        op.add_column(table, sa.Column("team", sa.Text, nullable=False, server_default=""))
    op.create_index("ix_batches_team", "batches", ["team", "number"])
    op.drop_index("ix_tasks_in_queue", "tasks")
    op.create_index("ix_tasks_in_queue", "tasks", ["queue", "is_leased", "team", "start", "id"])
    op.create_table(
        "shares",
        sa.Column("queue", sa.Text, primary_key=True),
        sa.Column("team", sa.Text, primary_key=True),
        sa.Column("had", sa.Double, nullable=False),
    )


def sparse_index(name: str, table: str, columns: list[str], given: str) -> None:
    where = sa.text(f"{given} IS NOT NULL")
    op.create_index(name, table, columns, postgresql_where=where, sqlite_where=where)
