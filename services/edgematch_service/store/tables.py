"""The schema as the queries see it. Only migrations create it, and the two views that users may query.

Storing a problem costs more than solving it, so the bulk tables are written once and have no foreign keys.
tests/harness/invariants.py holds what those keys would.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Computed,
    DateTime,
    Double,
    ForeignKey,
    FromClause,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    case,
    false,
    text,
)

from edgematch_service.store.columns import Count, PuzzleId, Serial

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)

# Outcome and distinct count on one scale, so that any filter on them is one range of one index.
FAILED, UNKNOWN, UNSOLVABLE, HIGHEST = -2, -1, 0, 2**31 - 1
_GRADE = (
    f"CASE WHEN distinct_count IS NULL THEN {FAILED}"
    f" WHEN distinct_count = 0 AND stopped_by IS NOT NULL THEN {UNKNOWN} ELSE distinct_count END"
)
# Batch and grade as one number. A planner has no statistics for a new batch, so of two indexes that both
# began with its number it would often take the wrong one, and read the whole batch for each page.
GRADES_PER_BATCH = 2**32
_BATCH_GRADE = f"batch_number * {GRADES_PER_BATCH} + {_GRADE}"

NO_TEAM = ""


def _sparse_index(name: str, *columns: str, given: str) -> Index:
    """Of the rows that have a value in the column `given`. The others cost nothing."""
    where = text(f"{given} IS NOT NULL")
    return Index(name, *columns, postgresql_where=where, sqlite_where=where)


def _term() -> Column[float]:
    """How many seconds ahead the row's deadline was set. See clock.py."""
    return Column("term", Double, nullable=False, server_default="0")


batches = Table(
    "batches",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("idempotency_key", Text, unique=True),  # a team's follows its name and a tab
    Column("request_hash", Text),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("finished_at", DateTime(timezone=True)),
    Column("total", Integer, nullable=False),
    # How many jobs have ended in each way.
    *(
        Column(ending, Integer, nullable=False, server_default="0")
        for ending in ("solved", "unsolvable", "unknown", "failed", "cancelled")
    ),
    # The length of its longest puzzle, which says how many of its jobs may be read at a time.
    Column("widest", Integer, nullable=False, server_default="0"),
    Column("stored_bytes", BigInteger, nullable=False, server_default="0"),
    Column("max_bytes", BigInteger),
    # The seconds of slow work that it has been given.
    Column("had", Double, nullable=False, server_default="0"),
    Column("name", Text),
    Column("is_analysed", Boolean, nullable=False, server_default=false()),  # true if any job is
    Column("team", Text, nullable=False, server_default=NO_TEAM),
    # Random. It stands for the batch in job ids and cursors, where its number would count others' batches.
    Column("tag", Text, nullable=False, server_default=""),
    Column("max_team_bytes", BigInteger, nullable=False, server_default=str(2**62)),
    Column("is_counted", Boolean, nullable=False, server_default=false()),  # true if any job is
    Index("ix_batches_finished_at", "finished_at"),
    Index("ix_batches_tag", "tag", unique=True),
    Index("ix_batches_newest", "created_at", "tag"),
    Index("ix_batches_team", "team", "created_at", "tag"),
    _sparse_index("ix_batches_name", "name", "created_at", "tag", given="name"),
    sqlite_autoincrement=True,
)

callbacks = Table(
    "callbacks",
    metadata,
    Column("batch_number", BigInteger, ForeignKey("batches.number"), primary_key=True),
    Column("url", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("error", Text),
    # While it is waiting: when the next attempt may be made, if the batch has finished.
    Column("due_at", Double),
    _term(),
    _sparse_index("ix_callbacks_due_at", "due_at", given="due_at"),
)

# The bytes of solutions that the puzzles of each team hold.
budgets = Table(
    "budgets",
    metadata,
    Column("team", Text, primary_key=True),
    Column("stored_bytes", BigInteger, nullable=False),
)

# The seconds of a queue's workers that each team has had.
shares = Table(
    "shares",
    metadata,
    Column("queue", Text, primary_key=True),
    Column("team", Text, primary_key=True),
    Column("had", Double, nullable=False),
)

# The jobs from `start` up to `stop`, which have not ended. A job has a task or a row in `jobs`, never both.
tasks = Table(
    "tasks",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("batch_number", BigInteger, ForeignKey("batches.number"), nullable=False),
    Column("start", Integer, nullable=False),
    Column("stop", Integer, nullable=False),
    Column("queue", Text, nullable=False),
    # What users see. It stays "running" between two steps, until `lease_until`.
    Column("state", Text, nullable=False),
    Column("is_leased", Boolean, nullable=False),
    Column("lease_until", Double),
    Column("lost_attempts", Integer, nullable=False),
    # The seconds that it has been given. Null unless it takes turns with other slow work.
    Column("had", Double),
    # Only for a task of one job.
    Column("puzzle_id", PuzzleId),
    # Only for a job that joined a search: the search's seconds and count at which it ends, or why it must.
    Column("ends_at", Double),
    Column("max_solutions", Integer),
    Column("is_out_of_room", Boolean),
    Column("error", Text),
    # The id of each job's puzzle, and the jobs themselves. See encoding.py.
    Column("puzzle_ids", LargeBinary, nullable=False),
    Column("inputs", LargeBinary, nullable=False),
    # Only for a job in a long analysis: where that goes on, and the seconds that it has had.
    Column("analysis", Text),
    Column("analysis_seconds", Double),
    Column("team", Text, nullable=False, server_default=NO_TEAM),
    _term(),
    # When its state last became "queued".
    Column("queued_at", Double),
    # Only for a job that has listed its solutions, and has joined its puzzle's count.
    Column("count_id", PuzzleId),
    _sparse_index("ix_tasks_count_id", "count_id", given="count_id"),
    Index("ix_tasks_in_queue", "queue", "is_leased", "team", "start", "id"),
    Index("ix_tasks_by_state", "batch_number", "state", "stop"),
    Index("ix_tasks_turns", "batch_number", "had", "start"),
    Index("ix_tasks_lease_until", "lease_until"),
    Index("ix_tasks_puzzle_id", "puzzle_id"),
    # An id is never used twice, because it is what proves a worker's lease.
    sqlite_autoincrement=True,
)

# The jobs that are done or have failed. A row is written once. Wide columns come first, to save padding.
jobs = Table(
    "jobs",
    metadata,
    Column("batch_grade", BigInteger, Computed(_BATCH_GRADE, persisted=True), nullable=False),
    Column("batch_number", Integer, primary_key=True),
    Column("index", Integer, primary_key=True),
    Column("distinct_count", Integer),
    Column("puzzle_id", PuzzleId, nullable=False),
    Column("signature", LargeBinary, nullable=False),  # starts the job's id; SQL could not work it out
    Column("name", Text, nullable=False),
    Column("solution_count", Count),
    Column("stopped_by", Text),
    Column("progress", Text),  # JSON
    Column("error", Text),
    # The batch's number again, if the job asked for an analysis. A query on it can use only these indexes.
    Column("analysed_in", Integer),
    Column("fingerprint", PuzzleId),
    Column("difficulty", Double),
    # Only for a job that counted. If `distinct_count` cannot hold its count, that has `HIGHEST`.
    Column("listed_count", Integer),
    Column("large_count", Count),
    _sparse_index("ix_jobs_fingerprint", "fingerprint", "analysed_in", "index", given="fingerprint"),
    _sparse_index("ix_jobs_difficulty", "analysed_in", "difficulty", given="difficulty"),
    _sparse_index("ix_jobs_stopped", "batch_number", "index", given="stopped_by"),
    Index("ix_jobs_batch_grade", "batch_grade", "index"),
    Index("ix_jobs_of_puzzle", "puzzle_id"),
    sqlite_with_rowid=False,
)

# A puzzle that a worker has seen, with the counts of its furthest job. It goes when its last job does.
puzzles = Table(
    "puzzles",
    metadata,
    Column("id", PuzzleId, primary_key=True),
    Column("rows", SmallInteger, nullable=False),
    Column("cols", SmallInteger, nullable=False),
    Column("distinct_count", Integer),
    Column("grade", Integer, Computed(_GRADE, persisted=True), nullable=False),
    Column("rotate", Boolean, nullable=False),
    # Whether its boards start the order of the usual route, as those of any short search do.
    Column("in_usual_order", Boolean, nullable=False),
    Column("pairs", Text, nullable=False),
    Column("border", Text),
    Column("fixed", Text),
    Column("wild", Text),
    Column("pieces", Text, nullable=False),
    Column("solution_count", Count),
    Column("stopped_by", Text),
    Column("boards", LargeBinary, nullable=False),  # the first few, which for most puzzles is all
    Column("fingerprint", PuzzleId),
    Column("team", Text, nullable=False, server_default=NO_TEAM),  # whose budget it counts against
    Column("board", Text),
    Column("layout", LargeBinary),  # only for the view `placements`
    Index("ix_puzzles_grade", "rows", "cols", "grade", "id"),
    _sparse_index(
        "ix_puzzles_fingerprint", "fingerprint", "rows", "cols", "grade", "id", given="fingerprint"
    ),
    _sparse_index("ix_puzzles_stopped", "rows", "cols", "grade", "id", given="stopped_by"),
    sqlite_with_rowid=False,
)


def cells_of(puzzle: FromClause) -> ColumnElement[int]:
    return case((puzzle.c.rows == 0, puzzle.c.cols), else_=puzzle.c.rows * puzzle.c.cols)


# The further boards of a puzzle, a few to a row. `start` is the number of the row's first, from 0.
solutions = Table(
    "solutions",
    metadata,
    Column("puzzle_id", PuzzleId, primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("boards", LargeBinary, nullable=False),
)

# A long search, which all jobs of its puzzle share. It may be further than any of them has reached.
searches = Table(
    "searches",
    metadata,
    Column("puzzle_id", PuzzleId, primary_key=True),
    Column("is_complete", Boolean, nullable=False),
    Column("distinct_count", Integer, nullable=False),
    Column("solution_count", Count, nullable=False),
    Column("nodes", Double, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("fraction", Double, nullable=False),
    Column("nodes_left", Double, nullable=False),
    # Only for a count. Its `puzzle_id` is an id of its own, and its `distinct_count` that of the listing.
    Column("counted_puzzle", PuzzleId),
    Column("counted", Count),
    # Whether that and `solution_count` are sums of inclusion and exclusion.
    Column("is_signed", Boolean),
    _sparse_index("ix_searches_counted_puzzle", "counted_puzzle", given="counted_puzzle"),
)

# What is left of a search. The parts stay when its jobs have ended, for the next job to go on from.
parts = Table(
    "parts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("puzzle_id", PuzzleId, nullable=False),
    Column("part", Text, nullable=False),
    Column("nodes", Double, nullable=False),
    Column("lost_attempts", Integer, nullable=False),
    # Only while a worker has it.
    Column("lease_until", Double),
    Column("seconds", Double),
    _term(),
    Index("ix_parts_puzzle_id", "puzzle_id", "id"),
    Index("ix_parts_lease_until", "lease_until"),
    sqlite_autoincrement=True,
)
