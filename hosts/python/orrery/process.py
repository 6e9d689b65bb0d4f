"""A host's process, which never outlives the interpreter that started it."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence

from .errors import StartFailed

# The shell reads a pipe that nobody writes. The kernel closes it however this interpreter dies.
GUARD = 'read -r _; kill -KILL "$0"'

SECONDS_TO_STOP = 10


class HostProcess:
    """It has a session of its own, so Ctrl-C at a Python prompt does not reach it."""

    def __init__(self, command: Sequence[str]) -> None:
        self._log = tempfile.TemporaryFile()
        self._final_log = ""
        try:
            self._host = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                start_new_session=True,
            )
        except OSError as error:
            self._log.close()
            raise StartFailed(f"cannot run {command[0]}: {error.strerror}") from None
        try:
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", GUARD, str(self.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except BaseException:
            self._host.kill()
            self._host.wait()
            raise

    @property
    def pid(self) -> int:
        return self._host.pid

    @property
    def exit_status(self) -> int | None:
        """None until `stop`."""
        return self._host.returncode

    def log(self) -> str:
        if self._log.closed:
            return self._final_log
        descriptor = self._log.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    def wait_for_address(self, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if found := re.search(r"listening on (.+)\n", self.log()):
                return found[1]
            if (status := self._host.poll()) is not None:
                cause = self.log().strip() or f"the host ended with status {status}"
                raise StartFailed(cause, status)
            time.sleep(0.005)
        raise StartFailed(f"the host was not listening after {seconds} s\n{self.log()}".strip())

    def stop(self) -> None:
        """Asks first, so that the host finishes its recording and its modules stop in order."""
        if self._log.closed:
            return
        self._host.terminate()
        try:
            self._host.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            pass
        finally:
            # The guard is killed before its pipe closes, as the id it holds may soon be another's.
            self._guard.kill()
            self._host.kill()
            self._host.wait()
            self._guard.communicate()
            self._final_log = self.log()
            self._log.close()
