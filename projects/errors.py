class Refusal(Exception):
    """A request that cannot be met. The message names the cause and is fit to show to a user."""

    status = 400


class Forbidden(Refusal):
    status = 403


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class Unavailable(Refusal):
    status = 503
