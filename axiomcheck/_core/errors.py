"""The two errors that axiomcheck raises."""


class InputError(ValueError):
    """Bad usage or unreadable input. The message names the cause and the next step."""


class InternalError(RuntimeError):
    """A bug of ours, such as a proof that meets a certified counterexample."""
