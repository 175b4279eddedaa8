"""Background work gives way to people: it holds still while its machine serves anyone."""

import socket
from contextlib import suppress

from redis import RedisError

from projects import broker

QUIET_SECONDS = 2  # longer than the gaps between a run's steps, or between a person's searches


def claim_processor() -> None:
    with suppress(RedisError):
        broker.redis().set(_key(), 1, ex=QUIET_SECONDS)


def should_give_way() -> bool:
    try:
        return bool(broker.redis().exists(_key()))
    except RedisError:
        return True


def _key() -> str:
    return f"cityhall:busy:{socket.gethostname()}"
