"""Telling a definite no from the Hugging Face Hub from a fault that may pass."""

from collections.abc import Iterator

_REFUSALS = (401, 403, 404, 410, 451)
_HTTP_CLIENTS = ("httpx", "requests")  # which of them the Hub's client uses depends on its version
_CANNOT_CONNECT = ("ConnectError", "ConnectionError")


def is_definite_no(error: BaseException) -> bool:
    """Whether a failed download means that the file cannot be had here.

    That is so when the Hub refuses the file or does not have it, when the name is not a valid
    one, and when the machine is offline. A 503, a rate limit, a timeout or a broken transfer may
    pass, so nothing should be used in the file's place after one.

    error: as huggingface_hub or transformers raised it. Its causes are read too.
    """
    from huggingface_hub.errors import (
        HFValidationError,
        LocalEntryNotFoundError,
        OfflineModeIsEnabled,
    )

    chain = list(_causes(error))
    for cause in chain:
        if (response := getattr(cause, "response", None)) is not None:
            return response.status_code in _REFUSALS
        if type(cause).__module__.startswith(_HTTP_CLIENTS):
            return type(cause).__name__ in _CANNOT_CONNECT
    return isinstance(chain[-1], HFValidationError | LocalEntryNotFoundError | OfflineModeIsEnabled)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
