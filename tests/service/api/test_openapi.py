"""The API against its own description."""

import subprocess
import sys
from pathlib import Path

from tests.harness.puzzles import SAMPLE_IN

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schemathesis_finds_no_crash_and_no_reply_outside_the_schema(stores, start_service, tmp_path):
    service = start_service(**stores, time_limit=1, time_limit_ceiling=1, request_time_limit=0.3)
    # Without real ids, every route that takes one would only ever be seen to answer 404.
    solved, unsolvable, _ = service.solve(SAMPLE_IN)
    ids = {"batches": solved["batch_id"], "jobs": solved["id"], "puzzles": solved["puzzle_id"]}
    sections = [(f"^GET /v1/{kind}/.id.(?!/fixes)", value) for kind, value in ids.items()]
    sections.append(("/fixes$", unsolvable["puzzle_id"]))
    (tmp_path / "schemathesis.toml").write_text(
        "".join(
            f'[[operations]]\ninclude-name-regex = "{name}"\nparameters = {{ "path.id" = "{value}" }}\n'
            for name, value in sections
        )
    )
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"]
    flags = [
        f"--checks={CHECKS}",
        "--phases=examples,coverage,fuzzing",
        "--max-examples=15",
        "--seed=1",
        "--no-color",
    ]
    run = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout + run.stderr
    assert f'/v1/jobs/{solved["id"]}/result", "status": 200' in service.api.log


def test_every_operation_is_described(embedded):
    description = embedded.get("/openapi.json")
    operations = [operation for path in description["paths"].values() for operation in path.values()]
    assert {method for path in description["paths"].values() for method in path} == {"get", "post", "delete"}
    assert all(operation["description"] for operation in operations)
    assert "HTTPValidationError" not in description["components"]["schemas"]
