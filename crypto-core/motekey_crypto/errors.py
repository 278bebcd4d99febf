"""The exceptions that every motekey package raises."""


class MotekeyError(Exception):
    """A failure whose message is meant for the user."""


class InputError(MotekeyError, ValueError):
    """Something the user gave is wrong. The message names the place and the fix."""
