"""The tests' own servers, given to a second home as if they were an operator's."""

from uuid import uuid4

import psycopg
import pytest

from cityhall.home import APP_ROLE, OWNER_ROLE, Home
from tests.support.hall import cityhall

servers = Home.from_environment()


@pytest.fixture
def database():
    name = f"external_{uuid4().hex}"
    with psycopg.connect(servers.owner_database_url, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {name} LOGIN")
        connection.execute(f"CREATE DATABASE {name} OWNER {name}")
    return lambda role=name: servers.embedded_database_url(role, name)


@pytest.fixture
def run(new_home):
    common = {"CITYHALL_HOME": new_home.path, "REDIS_URL": f"{servers.redis_url}?db=1"}
    return lambda *arguments, **environment: cityhall(*arguments, **common | environment)


def test_it_migrates_as_the_owner_and_then_needs_only_the_restricted_role(run, database, new_home):
    app = {"DATABASE_URL": database(APP_ROLE)}
    assert "Run `cityhall migrate`" in run("worker", **app).stderr
    owner = {"DATABASE_OWNER_URL": database()}
    assert "CREATE EXTENSION vector" in run("migrate", **app, **owner).stderr
    with psycopg.connect(database(OWNER_ROLE)) as superuser:
        superuser.execute("CREATE EXTENSION vector")
    assert "Set DATABASE_OWNER_URL" in run("migrate", **app).stderr
    assert run("migrate", **app, **owner).returncode == 0
    assert run("ask", "Well?", **app).stdout.startswith("An answer.")
    assert not (new_home.path / "postgres").exists()


@pytest.mark.parametrize("power", ["SUPERUSER", "BYPASSRLS"])
def test_a_role_that_bypasses_row_security_is_refused_with_the_fix(run, database, power):
    with psycopg.connect(servers.owner_database_url, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE mighty_{power} LOGIN {power}")
    result = run("serve", "--port", "0", DATABASE_URL=database(f"mighty_{power.lower()}"))

    assert result.returncode == 1
    assert "bypasses row-level security" in result.stderr
    assert "CREATE ROLE" in result.stderr


def test_a_server_that_is_not_there_is_named(run, database, tmp_path):
    no_database = run("migrate", DATABASE_URL=f"postgresql:///x?host={tmp_path}")
    no_redis = run("migrate", DATABASE_URL=database(APP_ROLE), REDIS_URL=f"unix://{tmp_path}/x")
    assert no_database.stderr.startswith("Error: Cannot use the database in DATABASE_URL")
    assert no_redis.stderr.startswith("Error: Cannot use the server in REDIS_URL")
