"""The schema as the queries see it. Only migrations create it.

Storing a problem costs more than solving it, so the bulk tables are written once and have no foreign keys.
tests/harness/invariants.py holds what those keys would.
"""

from sqlalchemy import (
    BigInteger,
    Column,
    Computed,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)

# SQLite numbers rows by itself only in a column that is called INTEGER.
_Serial = BigInteger().with_variant(Integer, "sqlite")
# Compared byte by byte: faster than by locale, and the order in which Python sorts ids before it locks them.
_PuzzleId = Text().with_variant(Text(collation="C"), "postgresql")

# Outcome and distinct count on one scale, so that any filter on them is one range of one index.
FAILED, UNKNOWN, UNSOLVABLE = -2, -1, 0
_GRADE = (
    f"CASE WHEN distinct_count IS NULL THEN {FAILED}"
    f" WHEN distinct_count = 0 AND stopped_by IS NOT NULL THEN {UNKNOWN} ELSE distinct_count END"
)
# Batch and grade as one number. A planner has no statistics for a new batch, so of two indexes that both
# began with its number it would often take the wrong one, and read the whole batch for each page.
GRADES_PER_BATCH = 2**32
_BATCH_GRADE = f"batch_number * {GRADES_PER_BATCH} + {_GRADE}"

batches = Table(
    "batches",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("idempotency_key", Text, unique=True),
    Column("request_hash", Text),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("finished_at", DateTime(timezone=True)),
    Column("total", Integer, nullable=False),
    # How many jobs have ended in each way.
    *(
        Column(ending, Integer, nullable=False, server_default="0")
        for ending in ("solved", "unsolvable", "unknown", "failed", "cancelled")
    ),
    Index("ix_batches_finished_at", "finished_at"),
    sqlite_autoincrement=True,
)

# Each job has its own copy of its puzzle's text, so a submit only appends, and waits for no other.
jobs = Table(
    "jobs",
    metadata,
    Column("batch_number", BigInteger, primary_key=True),
    Column("index", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("puzzle_id", _PuzzleId, nullable=False),
    Column("puzzle", Text, nullable=False),
    Column("time_limit", Double, nullable=False),
    Column("max_solutions", Integer, nullable=False),
    Index("ix_jobs_puzzle_id", "puzzle_id"),
    sqlite_with_rowid=False,
)

# A task is the jobs from `start` up to `stop` that share a message. A job has a task or a result, never both.
tasks = Table(
    "tasks",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("batch_number", BigInteger, ForeignKey("batches.number"), nullable=False),
    Column("start", Integer, nullable=False),
    Column("stop", Integer, nullable=False),
    Column("queue", Text, nullable=False),
    Column("state", Text, nullable=False, server_default="queued"),
    Column("lost_attempts", Integer, nullable=False),
    Column("lease_until", Double),
    Index("ix_tasks_next", "state", "queue", "start", "id"),
    Index("ix_tasks_of_batch", "batch_number", "state", "stop"),
    # An id is never used twice, because it is what proves a worker's lease.
    sqlite_autoincrement=True,
)

results = Table(
    "results",
    metadata,
    Column("batch_number", BigInteger, primary_key=True),
    Column("index", Integer, primary_key=True),
    Column("stopped_by", Text),
    Column("solution_count", Text),  # digits: it can pass 64 bits
    Column("distinct_count", Integer),
    Column("judge_text", Text),  # made by the workers, so that a download only has to copy it
    Column("error", Text),
    Column("batch_grade", BigInteger, Computed(_BATCH_GRADE, persisted=True), nullable=False),
    Index("ix_results_batch_grade", "batch_grade", "index"),
    sqlite_with_rowid=False,
)

# The furthest search of each puzzle, which all its jobs share. It goes when the last of them does.
searches = Table(
    "searches",
    metadata,
    Column("puzzle_id", _PuzzleId, primary_key=True),
    Column("rows", Integer, nullable=False),
    Column("cols", Integer, nullable=False),
    Column("stopped_by", Text),
    Column("solution_count", Text, nullable=False),
    Column("distinct_count", Integer, nullable=False),
    Column("grade", Integer, Computed(_GRADE, persisted=True), nullable=False),
    Index("ix_searches_grade", "rows", "cols", "grade", "puzzle_id"),
    sqlite_with_rowid=False,
)

# The distinct solutions of that search, a few to a row. `start` is the number of the row's first, from 0.
solutions = Table(
    "solutions",
    metadata,
    Column("puzzle_id", _PuzzleId, primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("boards", Text, nullable=False),
    sqlite_with_rowid=False,
)
