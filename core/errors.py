"""The error whose message is fit to show to a user as it is."""


class HogEyeError(Exception):
    """Something that the user can put right. The message is one line, and names the cause."""
