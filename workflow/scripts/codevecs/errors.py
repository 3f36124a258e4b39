"""The one error that is shown to users without a traceback."""


class InputError(Exception):
    """A fault in the config or the data. The message names the place and, where one exists, the mend."""


class Diverged(InputError):
    """Training has made the loss infinite or NaN."""
