import json
import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def drop():
    return Path(__file__).parent.parent / "drop.toml"


@pytest.fixture
def host(start_host, drop):
    return start_host(drop)


@pytest.fixture
def headless():
    """Runs a scene that nobody watches, and returns the JSON objects that it printed."""

    def run(scene, *options):
        command = [os.environ["ORRERY_BIN"], "run", scene, "--json", *map(str, options)]
        output = subprocess.run(command, check=True, capture_output=True).stdout
        return [json.loads(line) for line in output.splitlines()]

    return run
