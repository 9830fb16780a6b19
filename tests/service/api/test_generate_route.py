import json

import edgematch


def test_the_route_makes_puzzles_within_its_time_and_stores_nothing(start_service):
    service = start_service(request_time_limit=1)
    made = service.client.post("/v1/generate", json={"count": 2, "seed": 1, "size": "2x3"})
    assert made.json() == json.loads(edgematch.to_input(edgematch.generate(2, rows=2, cols=3, seed=1)))
    for body, status in (({"min_difficulty": 1e9}, 409), ({"colours": 3}, 422), ({"pictures": 99}, 422)):
        assert service.client.post("/v1/generate", json=body).status_code == status
    assert service.get("/v1/batches")["items"] == []
