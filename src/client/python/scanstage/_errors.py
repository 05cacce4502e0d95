"""What can go wrong."""


class Error(Exception):
    """The base of this module's exceptions. By itself: the request could not be made."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Refused(Error):
    """The daemon refused a request, which changed nothing. `message` is its own."""

    def __init__(self, message: str, code: int = -32602, method: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.method = method


class NoSuchProperty(Refused, AttributeError):
    """An attribute was read that the object does not have."""


class Unreachable(Error, ConnectionError):
    """No daemon answers on the socket. The request was not sent."""


class ConnectionLost(Error, ConnectionError):
    """The connection ended before the answer came. The request may have run."""


class Timeout(Error, TimeoutError):
    """The answer did not come in time. The request may have run, or may yet."""


class Restarted(Error):
    """The program's objects are gone and must be built again. The request was not sent."""
