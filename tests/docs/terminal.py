"""Types a page's commands as its reader would, with three differences.

- Each address is one of the test's own: a host gets a free port on loopback, and its clients that.
- A host stays in the background, as if in a terminal of its own.
- Any other window is small, and closes after a tick.
"""

import contextlib
import os
import re
import subprocess
import time

from pages import BIN

SECONDS = 300
DEFAULT_PORT = "7450"
ADDRESS = re.compile(r"\b(?P<host>\d+(?:\.\d+){3}|[a-zA-Z][\w.-]*):(?P<port>\d{4,5})\b")
SERVES = re.compile(r"--(?:listen|net-host) \S+:(\d+)")
READY = re.compile(r"(?:listening|hosting \d+ players) on \S+:(\d+)\n")
WINDOW = re.compile(r"(orrery-studio|\S+-packed/\S+)( |$)")


def lines_of(script):
    """Each command, with the status that its comment promises."""
    for line in script.replace("\\\n", "").splitlines():
        command, _, comment = f" {line}".partition(" # ")
        status = re.search(r"exits with (\d+)", comment)
        *earlier, last = command.strip().split(" && ")
        yield from ((part, 0) for part in earlier)
        if last:
            yield last, int(status[1]) if status else 0


class Terminal(contextlib.ExitStack):
    def __init__(self, folder, display):
        super().__init__()
        self.folder = folder
        self._home = folder.parent
        self._hosts = {}
        self._ports = {}
        ours = ("ORRERY_", "WAYLAND_", "CMAKE_PREFIX_PATH")
        self._environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)} | {
            "PATH": f"{BIN}:{os.environ['PATH']}",
            "DISPLAY": display,
            "ALSOFT_DRIVERS": "null",
            "ORRERY_ADDR": f"unix:{self._home}/no-host",
            "XDG_STATE_HOME": str(self._home / "state"),
            "XDG_DATA_HOME": str(self._home / "data"),
        }

    def type(self, script):
        for command, status in lines_of(script):
            if command.startswith("cd "):
                self.folder = (self.folder / command[3:]).resolve(strict=True)
                continue
            if WINDOW.match(command):
                command = self._for_a_window(command)
            if port := SERVES.search(command):
                self._serve(command.removesuffix("&"), port[1])
            else:
                self.run(command, status)

    def run(self, command, status=0, given=""):
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", ADDRESS.sub(self._own_address, command)],
            input=given, capture_output=True, text=True, timeout=SECONDS,
            cwd=self.folder, env=self._environment,
        )
        assert result.returncode == status, f"{command}\n{result.stdout}{result.stderr}"
        return result.stdout

    @staticmethod
    def _for_a_window(command):
        ends = SERVES.search(command) or "--ticks" in command
        size = "" if "--size" in command else " --size 64x64"
        return command.removesuffix("&") + size + ("" if ends else " --ticks 1")

    def _own_address(self, address):
        assert address["port"] in self._ports, f"no host of this page serves {address[0]}"
        host = "localhost" if address["host"] == "localhost" else "127.0.0.1"
        return f"{host}:{self._ports[address['port']]}"

    def _serve(self, command, port):
        if port in self._hosts:
            self._stop(self._hosts[port])
        self._ports[port] = 0
        log = self._home / "host.log"
        log.unlink(missing_ok=True)
        with log.open("w") as output:
            host = subprocess.Popen(
                ["bash", "-c", "exec " + ADDRESS.sub(self._own_address, command)],
                stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                cwd=self.folder, env=self._environment,
            )
        self.callback(host.wait)
        self.callback(host.kill)

        deadline = time.monotonic() + SECONDS
        while not (ready := READY.search(log.read_text())):
            assert host.poll() is None and time.monotonic() < deadline, command + log.read_text()
            time.sleep(0.02)
        self.callback(self._stop, host)
        self._hosts[port] = host
        self._ports[port] = ready[1]
        if port == DEFAULT_PORT:
            self._environment["ORRERY_ADDR"] = f"127.0.0.1:{ready[1]}"

    def _stop(self, host):
        self._environment["ORRERY_ADDR"] = f"unix:{self._home}/no-host"
        host.terminate()
        assert host.wait(SECONDS) in (0, 143), host.args
