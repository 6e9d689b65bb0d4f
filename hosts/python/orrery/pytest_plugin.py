"""The fixture `start_host`. From a checkout, load it with `pytest -p orrery.pytest_plugin`."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

import pytest

from .client import File
from .host import Host, start


@pytest.fixture
def start_host(request: pytest.FixtureRequest) -> Iterator[Callable[..., Host]]:
    """`orrery.start`, for hosts that stop when the test ends.

    A scene is looked for beside the test's file first. A failed test shows each host's log.
    """

    def stop(host: Host) -> None:
        host.close()
        sys.stderr.write(host.log)

    def start_one(scene: File, **options: Any) -> Host:
        beside = request.path.parent / scene
        host = start(beside if beside.is_file() else scene, **options)
        hosts.callback(stop, host)
        return host

    with contextlib.ExitStack() as hosts:
        yield start_one
