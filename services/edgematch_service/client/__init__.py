"""A client for an edgematch server. The names in `__all__` are the whole public interface."""

from edgematch_service.client._client import Client
from edgematch_service.client._errors import ClientError, RefusedError, UnavailableError
from edgematch_service.client._replies import Batch, Result

__all__ = ["Batch", "Client", "ClientError", "RefusedError", "Result", "UnavailableError"]
