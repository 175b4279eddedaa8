"""Makes the database fit to use: the right kind of role, and the current schema."""

from django.core.management import call_command
from django.db import DatabaseError, connections
from django.db.migrations.executor import MigrationExecutor
from psycopg import sql

from projects.errors import Refusal

MIGRATION_LOCK = 0xC17A11  # any number, as long as every City Hall process uses the same


def check_role() -> None:
    """Policies do not bind a superuser or a BYPASSRLS role: every tenant would see every other."""
    connection = connections["default"]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT rolname, rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
        )
        role, bypasses = cursor.fetchone()
    connection.close()
    if bypasses:
        raise Refusal(
            f"The database role {role} bypasses row-level security, which is what keeps "
            "organisations apart. Create a restricted role:\n\n"
            "    CREATE ROLE cityhall_app LOGIN PASSWORD '...' NOSUPERUSER NOBYPASSRLS;\n\n"
            f"Then put cityhall_app in DATABASE_URL, and {role} in DATABASE_OWNER_URL."
        )


def check_schema() -> None:
    if _is_behind("default"):
        raise Refusal("The database is not up to date. Run `cityhall migrate` first.")


def migrate() -> None:
    owner = connections["owner"]
    try:
        with owner.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])  # held until closed
        if _is_behind("owner"):
            _require_pgvector()
            call_command("migrate", database="owner", verbosity=0, skip_checks=True)
        _grant_to_application()
    except DatabaseError as error:
        raise Refusal(
            f"Could not migrate the database: {str(error).strip()}\n"
            "Set DATABASE_OWNER_URL to a role that owns the database."
        ) from error
    finally:
        owner.close()


def _is_behind(alias: str) -> bool:
    executor = MigrationExecutor(connections[alias])
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _require_pgvector() -> None:
    try:
        with connections["owner"].cursor() as cursor:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except DatabaseError as error:
        raise Refusal(
            f"The database needs pgvector: {str(error).splitlines()[0]}\n"
            "Install pgvector on the server, and run `CREATE EXTENSION vector` as a superuser."
        ) from error


def _grant_to_application() -> None:
    with connections["default"].cursor() as cursor:
        cursor.execute("SELECT current_user")
        role = sql.Identifier(cursor.fetchone()[0])
    connections["default"].close()
    # Not TRUNCATE, which ignores policies.
    grants = sql.SQL(
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {role}; "
        "GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {role}"
    )
    with connections["owner"].cursor() as cursor:
        cursor.execute(grants.format(role=role).as_string())
