from edgematch._engine import sheet_svg
from tests.harness.puzzles import endless, named, puzzle_of


def test_a_stored_puzzle_has_the_sheet_that_the_command_draws(embedded):
    [job] = embedded.solve(named("Planes"))
    reply = embedded.client.get(f"/v1/puzzles/{job['puzzle_id']}/cards")
    assert reply.headers["Content-Type"] == "image/svg+xml"
    assert reply.text == sheet_svg(f"Puzzle {job['puzzle_id'][:8]}", puzzle_of(named("Planes"))).svg


def test_it_does_not_wait_for_a_search(embedded):
    batch = embedded.submit(endless(41))
    [job] = embedded.get(f"{batch}/jobs")["items"]
    assert embedded.client.get(f"/v1/puzzles/{job['puzzle_id']}/cards").text.startswith("<svg")
    assert embedded.get(batch)["finished_at"] is None
    embedded.client.post(f"{batch}/cancel")


def test_an_unknown_puzzle_is_404_as_the_document_says(embedded):
    for unknown in ("0" * 32, "nothing"):
        assert embedded.client.get(f"/v1/puzzles/{unknown}/cards").status_code == 404
    replies = embedded.get("/openapi.json")["paths"]["/v1/puzzles/{id}/cards"]["get"]["responses"]
    assert "image/svg+xml" in replies["200"]["content"]
    assert "application/json" not in replies["200"]["content"]
    assert "404" in replies
