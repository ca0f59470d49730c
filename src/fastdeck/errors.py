"""The package's own errors."""


class FastdeckError(Exception):
    """The base of every error that fastdeck raises itself."""

    __module__ = "fastdeck"  # as pickles name it


class InputError(FastdeckError, ValueError):
    """A value that cannot be used, or a request past a stated limit."""


class InputTypeError(FastdeckError, TypeError):
    """An argument of the wrong kind."""


class MissingExtraError(FastdeckError, ImportError):
    """An optional package is needed and is not installed."""
