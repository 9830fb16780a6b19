"""Needs no Docker, so `make test` runs it."""

import yaml

from edgematch_service.settings import Settings
from tests.compose.deployment import COMPOSE_FILE


def test_every_setting_is_passed_on_to_the_containers():
    services = yaml.safe_load(COMPOSE_FILE.read_text())["services"]
    settings = {f"EDGEMATCH_{name.upper()}" for name in Settings.model_fields}
    for service in ("api", "worker", "migrate"):
        assert set(services[service]["environment"]) == settings
