"""The one error that a user is shown without a traceback."""


class UserError(Exception):
    """A problem that the user can fix. Its text gives the cause, then the remedy."""
