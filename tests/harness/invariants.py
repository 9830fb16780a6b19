"""What must hold of any store at any moment. The bulk tables have no foreign keys to hold it."""

_CELLS = "(CASE p.rows WHEN 0 THEN 1 ELSE p.rows END * p.cols)"
_LISTED = f"""coalesce((SELECT max(b.start + length(b.boards) / (2 * {_CELLS})) FROM solutions b
    WHERE b.puzzle_id = p.id), 0)"""
_FIRST = f"length(p.boards) / (2 * {_CELLS})"
_FOUND = "coalesce((SELECT distinct_count FROM searches s WHERE s.puzzle_id = p.id), p.distinct_count, 0)"

_BREACHES = {
    "a job without its batch": "jobs WHERE batch_number NOT IN (SELECT number FROM batches)",
    "a puzzle of no job": """puzzles p WHERE NOT EXISTS (SELECT 1 FROM jobs j WHERE j.puzzle_id = p.id)
        AND NOT EXISTS (SELECT 1 FROM tasks t WHERE t.puzzle_id = p.id)""",
    **{
        f"{table} of no puzzle": f"{table} t WHERE NOT EXISTS (SELECT 1 FROM puzzles WHERE id = t.puzzle_id)"
        for table in ("jobs", "solutions")
    },
    "a search of no puzzle": """searches s
        WHERE NOT EXISTS (SELECT 1 FROM puzzles WHERE id = coalesce(s.counted_puzzle, s.puzzle_id))""",
    "a part of no search": "parts WHERE puzzle_id NOT IN (SELECT puzzle_id FROM searches)",
    "a puzzle with boards missing or to spare": f"""puzzles p
        WHERE {_FOUND} <> CASE WHEN {_LISTED} > {_FIRST} THEN {_LISTED} ELSE {_FIRST} END""",
    "a gap between boards": f"""solutions b JOIN puzzles p ON p.id = b.puzzle_id
        WHERE b.start > {_FIRST} AND b.start <> coalesce((
            SELECT a.start + length(a.boards) / (2 * {_CELLS}) FROM solutions a
            WHERE a.puzzle_id = b.puzzle_id AND a.start < b.start ORDER BY a.start DESC LIMIT 1), 0)""",
    "a job that goes further than its puzzle": """jobs j JOIN puzzles p ON p.id = j.puzzle_id
        WHERE coalesce(j.listed_count, j.distinct_count) > coalesce(p.distinct_count, -1)""",
    "a search that has parts and is complete, or neither": """searches s
        WHERE s.is_complete = EXISTS (SELECT 1 FROM parts WHERE parts.puzzle_id = s.puzzle_id)""",
    "a job that waits for no search": """tasks t WHERE t.queue = 'search'
        AND NOT EXISTS (SELECT 1 FROM searches s
            WHERE s.puzzle_id = coalesce(t.count_id, t.puzzle_id) AND NOT s.is_complete)""",
    "a job with both a task and a row": """tasks t WHERE EXISTS (SELECT 1 FROM jobs j
        WHERE j.batch_number = t.batch_number AND j."index" >= t.start AND j."index" < t.stop)""",
    "a job with neither": """batches b WHERE total <>
        (SELECT count(*) FROM jobs WHERE batch_number = b.number)
        + (SELECT coalesce(sum(stop - start), 0) FROM tasks WHERE batch_number = b.number)""",
    "a team that miscounts its bytes": f"""(SELECT team FROM (
            SELECT team, {_FOUND} * 2 * {_CELLS} AS bytes FROM puzzles p
            UNION ALL SELECT team, -stored_bytes FROM budgets
        ) AS charges GROUP BY team HAVING sum(bytes) <> 0) AS teams""",
    "a batch that miscounts its jobs": """batches b WHERE solved + unsolvable + unknown + failed <>
        (SELECT count(*) FROM jobs WHERE batch_number = b.number)""",
}


def assert_store_is_whole(service):
    counts = {breach: service.sql(f"SELECT count(*) FROM {rows}")[0][0] for breach, rows in _BREACHES.items()}
    assert {breach: count for breach, count in counts.items() if count} == {}
