"""What must hold of any store at any moment. The bulk tables have no foreign keys to hold it."""

_BREACHES = {
    "a job without its batch": "jobs WHERE batch_number NOT IN (SELECT number FROM batches)",
    "a result without its job": """results r WHERE NOT EXISTS
        (SELECT 1 FROM jobs j WHERE j.batch_number = r.batch_number AND j."index" = r."index")""",
    "a search of no job": """searches s WHERE NOT EXISTS
        (SELECT 1 FROM jobs j WHERE j.puzzle_id = s.puzzle_id)""",
    "a solution outside its search": """solutions b WHERE NOT EXISTS
        (SELECT 1 FROM searches s WHERE s.puzzle_id = b.puzzle_id AND b.start < s.distinct_count)""",
    "a search with solutions missing": """searches s WHERE distinct_count <>
        (SELECT coalesce(sum(1 + length(boards) - length(replace(boards, '\n', ''))), 0)
        FROM solutions b WHERE b.puzzle_id = s.puzzle_id)""",
    "a result that goes further than its search": """results r
        JOIN jobs j ON j.batch_number = r.batch_number AND j."index" = r."index"
        WHERE r.error IS NULL AND NOT EXISTS (SELECT 1 FROM searches s
            WHERE s.puzzle_id = j.puzzle_id AND s.distinct_count >= r.distinct_count)""",
    "a job with both a task and a result": """tasks t WHERE EXISTS (SELECT 1 FROM results r
        WHERE r.batch_number = t.batch_number AND r."index" >= t.start AND r."index" < t.stop)""",
    "a job with neither": """batches b WHERE total <>
        (SELECT count(*) FROM results WHERE batch_number = b.number)
        + (SELECT coalesce(sum(stop - start), 0) FROM tasks WHERE batch_number = b.number)""",
    "a batch that miscounts its results": """batches b WHERE solved + unsolvable + unknown + failed <>
        (SELECT count(*) FROM results WHERE batch_number = b.number)""",
}


def assert_store_is_whole(service):
    counts = {breach: service.sql(f"SELECT count(*) FROM {rows}")[0][0] for breach, rows in _BREACHES.items()}
    assert {breach: count for breach, count in counts.items() if count} == {}
