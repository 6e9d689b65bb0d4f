"""Starts a host for a test or a script."""

import json
import os
import shutil
import weakref
from collections.abc import Iterable, Mapping, Sequence

from .client import Client, File, open_connection
from .connection import Connection
from .errors import StartFailed
from .process import HostProcess

SECONDS_TO_START = 120


class Host(Client):
    """A client that owns its host. It stops it when closed or collected, and at exit."""

    def __init__(self, connection: Connection, process: HostProcess) -> None:
        super().__init__(connection)
        self._process = process
        self._stop = weakref.finalize(self, process.stop)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def log(self) -> str:
        """All that the host has printed."""
        return self._process.log()

    @property
    def exit_status(self) -> int | None:
        """None until it is closed. Then it tells, for one, whether an --expect held."""
        return self._process.exit_status

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._stop()


def find_program(given: File | None) -> str:
    name = os.fspath(given or os.environ.get("ORRERY_BIN") or "orrery")
    found = shutil.which(name)
    if found is None:
        raise StartFailed(
            f'there is no program "{name}"; pass program=, set ORRERY_BIN, or put orrery on PATH'
        )
    return found


def as_toml(value: object) -> str:
    """JSON and TOML agree on booleans and strings."""
    if isinstance(value, (bool, str, os.PathLike)):
        return json.dumps(value, ensure_ascii=False, default=os.fspath)
    if isinstance(value, Mapping):
        members = (f"{as_toml(name)} = {as_toml(item)}" for name, item in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(as_toml(item) for item in value) + "]"
    if isinstance(value, int) and value >= 2**63:
        return f'"{value}"'
    return str(value)


def start(
    scene: File,
    *,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    plugins: Sequence[File] = (),
    options: Sequence[File] = (),
    listen: str = "127.0.0.1:0",
    token: str | None = None,
    tls_ca: File | None = None,
    timeout: float | None = None,
    program: File | None = None,
) -> Host:
    """Runs a scene, a save or a built-in scene, paused, and connects to it.

    `set` overrides values of the scene by path, and `options` are further words for `orrery run`.
    `token`, `tls_ca` and `timeout` are those of `connect`. The program is `program`, else
    ORRERY_BIN, else `orrery` on PATH.
    """
    command = [find_program(program), "run", os.fspath(scene), "--paused", "--listen", listen]
    if seed is not None:
        command += ["--seed", str(seed)]
    for path, value in (set or {}).items():
        command += ["--set", f"{path}={as_toml(value)}"]
    for plugin in plugins:
        command += ["--plugin", os.fspath(plugin)]
    command += [os.fspath(option) for option in options]

    process = HostProcess(command)
    try:
        address = process.wait_for_address(SECONDS_TO_START)
        return Host(open_connection(address, token, tls_ca, timeout), process)
    except BaseException:
        process.stop()
        raise
