"""The errors that front ends show as a message, without a traceback."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the file or option, and the cause."""


class Cancelled(Exception):
    """The user stopped a job."""
