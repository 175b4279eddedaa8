"""The organisation on whose behalf code is running. Outside a scope, tenant tables look empty."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID

from django.db import connection, transaction

SETTING = "cityhall.organisation"

_current: ContextVar[UUID | None] = ContextVar("organisation", default=None)


def current_organisation() -> UUID | None:
    return _current.get()


@contextmanager
def tenant(organisation: UUID) -> Iterator[None]:
    """One transaction in which Postgres shows and accepts only this organisation's rows.

    The setting dies with the transaction, so a pooled connection cannot carry it to the next user.
    """
    if connection.in_atomic_block:
        # A setting outlives the savepoint that made it, so a nested scope would leak outwards.
        raise RuntimeError("A tenant scope must be the outermost transaction.")
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SELECT set_config(%s, %s, true)", [SETTING, str(organisation)])
        token = _current.set(organisation)
        try:
            yield
        finally:
            _current.reset(token)
