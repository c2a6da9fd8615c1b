"""The error that users are meant to read."""


class DiacvizError(ValueError):
    """Bad input, with a message that names the cause. The command and the app show it as it is."""
