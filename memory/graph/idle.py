"""Model calls that nobody is waiting for."""

from contextlib import suppress

from django.db import connection

from nexus.engines.base import Completion, Engine, Request
from projects.courtesy import should_give_way
from projects.jobs import Lease

POLL_SECONDS = 0.25


class _Interrupted(Exception):
    pass


def complete_when_idle(lease: Lease, engine: Engine, request: Request) -> Completion:
    """Start again whenever a person needs the machine. Call it outside a transaction."""
    connection.close()
    while True:
        while should_give_way():
            lease.lost.wait(POLL_SECONDS)
            lease.check()
        with suppress(_Interrupted):
            return _attempt(lease, engine, request)


def _attempt(lease: Lease, engine: Engine, request: Request) -> Completion:
    generation = engine.start(request)
    try:
        for _ in generation.drafts():
            lease.check()
            if should_give_way():
                raise _Interrupted
        return generation.result()
    finally:
        generation.cancel()
