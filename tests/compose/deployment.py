"""Our docker-compose.yml, run under a name and a port of its own so that it disturbs no other."""

import json
import os
import secrets
import subprocess
from pathlib import Path

import httpx2

from tests.harness.servers import free_port
from tests.harness.service import environment

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.yml"


class Deployment:
    def __init__(self):
        self.project = f"edgematch-test-{secrets.token_hex(4)}"
        self.network = f"{self.project}_default"
        self.port = free_port()
        self.client = httpx2.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=90, trust_env=False)
        self.variables = {}
        self.is_over_tcp = False

    def docker(self, *arguments, input=None):
        env = environment(port=self.port) | self.variables
        done = subprocess.run(
            ["docker", *arguments], input=input, env=env, capture_output=True, text=True, timeout=900
        )
        assert done.returncode == 0, f"docker {' '.join(arguments)}\n{done.stdout}{done.stderr}"
        return done.stdout

    def compose(self, *arguments, input=None):
        # The user's own .env could point the test at a real database.
        options = ["--file", str(COMPOSE_FILE), "--project-name", self.project, "--env-file", os.devnull]
        if self.is_over_tcp:
            options += ["--file", str(Path(__file__).with_name("over-tcp.yml"))]
        return self.docker("compose", *options, *arguments, input=input)

    def up(self, *, workers):
        """Returns once every health check passes."""
        self.compose("up", "--wait", "--wait-timeout=180", f"--scale=worker={workers}")

    def down(self, *options):
        try:
            # The logs go with the containers. Pytest shows them if the test fails.
            lines = self.compose("logs", "--no-color").splitlines()
            print(*[line for line in lines if '"request"' not in line], sep="\n")
        finally:
            self.compose("down", *options)

    def containers(self, *services):
        return self.compose("ps", "--all", "--quiet", *services).split()

    def inspect(self, container):
        return json.loads(self.docker("container", "inspect", container))[0]

    def get(self, path, **params):
        return self.client.get(path, params=params).raise_for_status()
