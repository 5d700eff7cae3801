"""Why an input cannot be diagnosed."""


class UnreadableLog(ValueError):
    """The input cannot be read; the message says why."""


class NotALog(UnreadableLog):
    """The input is sound, but something else; the message says what."""
