"""What can go wrong. The message of each is the host's own, where the host gave one."""


class OrreryError(Exception):
    """The base of all errors of this package."""


class InvalidRequest(OrreryError):
    """The host refused the request, and the world is as it was."""


class NotFound(InvalidRequest):
    """A path leads to nothing at present."""


class Fault(OrreryError):
    """The game faulted. The tick was undone, and the host lives on."""


class Unauthenticated(OrreryError):
    """The host wants a token, and got none or another."""


class ReadOnly(OrreryError):
    """The host lets clients look but not steer."""


class Unreachable(OrreryError):
    """Nothing answers at the address, the host has ended, or its certificate is not trusted."""


class Timeout(OrreryError):
    """No answer came in the time allowed."""


class StartFailed(OrreryError):
    """The program was not found, or ended before it listened."""

    def __init__(self, message: str, exit_status: int | None = None) -> None:
        super().__init__(message)
        self.exit_status = exit_status
