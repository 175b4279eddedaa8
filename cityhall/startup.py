"""The order in which a command brings City Hall up: servers, then Django, then the schema."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
import psycopg
from django.db import connections
from redis import Redis, RedisError

from cityhall import database
from cityhall.home import Home
from cityhall.services.embedded import EmbeddedServers
from projects.errors import Refusal


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "cityhall.settings"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    django.setup()


@contextmanager
def city_hall(*, migrate: bool = True) -> Iterator[EmbeddedServers]:
    home = Home.from_environment()
    with EmbeddedServers(home) as servers:
        _check_reachable(home)
        set_up_django()
        try:
            database.check_role()
            if migrate:
                database.migrate()
            else:
                database.check_schema()
            yield servers
        finally:
            connections.close_all()
            connections["default"].close_pool()  # type: ignore[attr-defined]


def _check_reachable(home: Home) -> None:
    """Asked directly, because a connection pool hides the cause behind a timeout."""
    try:
        psycopg.connect(home.database_url, connect_timeout=10).close()
    except psycopg.OperationalError as error:
        raise Refusal(f"Cannot use the database in DATABASE_URL: {error}") from error
    except psycopg.ProgrammingError as error:  # its text would repeat the password
        raise Refusal(
            "DATABASE_URL must look like postgresql://user:password@host/name."
        ) from error
    try:
        with Redis.from_url(home.redis_url, socket_connect_timeout=10) as client:
            client.ping()
    except (RedisError, ValueError) as error:
        raise Refusal(f"Cannot use the server in REDIS_URL: {error}") from error
