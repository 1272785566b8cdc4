"""The exceptions that interfaces show to users."""


class FaimError(Exception):
    """A failure that the user can mend. Its text is one line that names the cause and the remedy."""


class InputError(FaimError, ValueError):
    """Arrays or options, passed in Python, that cannot be used."""
