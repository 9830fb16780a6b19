"""Failures that a person can act on."""


class ServiceError(Exception):
    """A command prints this as one line and exits with `exit_code`."""

    exit_code = 1


class SettingError(ServiceError):
    exit_code = 2


class UnavailableError(ServiceError):
    """The database or the broker cannot be used just now; trying again may work."""


class LockedError(UnavailableError):
    """Another transaction has held a lock for as long as we would wait."""


class NotFoundError(ServiceError):
    pass


class KeyReusedError(ServiceError):
    """An idempotency key came again with another request."""


class QueueFullError(ServiceError):
    pass


class OutOfRoomError(ServiceError):
    """A team's solutions fill its budget."""
