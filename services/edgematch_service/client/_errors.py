"""How a request can fail."""

from collections.abc import Iterable

from edgematch import Fault


class ClientError(Exception):
    """A request failed. `status` is the HTTP status, or None if no answer came, and `detail` the cause."""

    def __init__(self, message: str, status: int | None = None, detail: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.detail = detail or message


class RefusedError(ClientError):
    """The server said no, and asking again would not help. For bad input, `errors` has the first faults."""

    def __init__(
        self, message: str, status: int | None = None, detail: str | None = None, errors: Iterable[Fault] = ()
    ) -> None:
        super().__init__(message, status, detail)
        self.errors = tuple(errors)


class UnavailableError(ClientError):
    """The server stayed out of reach, or busy, for as long as the client would try."""


class UnusableError(ValueError):
    """A client cannot be made with this setting. The command has its own names for them."""

    def __init__(self, setting: str, complaint: str) -> None:
        super().__init__(setting, complaint)
        self.setting, self.complaint = setting, complaint

    def __str__(self) -> str:
        return f"{self.setting} {self.complaint}"
