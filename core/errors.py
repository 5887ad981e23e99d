"""The errors whose message is meant for a user. Any other exception is a bug."""


class InputError(ValueError):
    """An option or a typed value cannot be used. The message names the cause."""


class DataError(InputError):
    """The data are invalid, or do not allow the analysis that was asked for."""
