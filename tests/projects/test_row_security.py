"""The walls between organisations, read from the database's own catalogue."""

import pytest
from django.core.management import call_command
from django.db import IntegrityError, ProgrammingError, connection

from agents.teams import create_project
from projects.models import Project, Thread
from projects.tenancy import SETTING

# What must be read before the organisation is known. None of it may hold a tenant's content.
SHARED_TABLES = {
    "account_emailaddress",
    "account_emailconfirmation",
    "agents_calibration",  # the installation's own has no organisation
    "auth_group",
    "auth_group_permissions",
    "auth_permission",
    "django_admin_log",  # never written to
    "django_content_type",
    "django_migrations",
    "django_session",
    "projects_apitoken",
    "projects_job",
    "projects_membership",
    "projects_organisation",
    "projects_user",
}


def rows(sql, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def tenant_tables():
    return set(connection.introspection.table_names()) - SHARED_TABLES


def test_the_tests_run_as_a_role_that_policies_bind():
    powers = rows("SELECT rolsuper, rolbypassrls FROM pg_roles WHERE rolname = current_user")
    assert powers == [(False, False)]


def test_every_table_is_listed_as_shared_or_forces_the_organisation_policy():
    assert "memory_passage" in tenant_tables()
    for table in tenant_tables():
        flags = "SELECT relrowsecurity, relforcerowsecurity FROM pg_class WHERE relname = %s"
        assert rows(flags, table) == [(True, True)], table
        permissive = rows(
            "SELECT cmd, qual, with_check FROM pg_policies "
            "WHERE tablename = %s AND permissive = 'PERMISSIVE'",
            table,
        )
        setting = f"current_setting('{SETTING}'::text, true)"
        assert permissive == [
            ("ALL", f"(organisation_id = (NULLIF({setting}, ''::text))::uuid)", None)
        ], table


def test_every_key_between_tenant_tables_includes_the_organisation():
    tables = tenant_tables()
    with connection.cursor() as cursor:
        for table in tables:
            constraints = connection.introspection.get_constraints(cursor, table).values()
            keys = [each["columns"] for each in constraints if each["foreign_key"]]
            inward = [
                each["columns"][-1]
                for each in constraints
                if each["foreign_key"] and each["foreign_key"][0] in tables
            ]
            assert all(["organisation_id", column] in keys for column in inward), table


def test_the_shared_job_table_has_no_room_for_content():
    columns = "SELECT column_name FROM information_schema.columns WHERE table_name = 'projects_job'"
    texts = rows(f"{columns} AND data_type !~ 'uuid|integer|timestamp' ORDER BY 1")
    assert texts == [("kind",), ("queue",)]


def test_the_migrations_are_complete():
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def test_raw_sql_sees_its_own_organisation_and_nothing_without_a_scope(owner, outsider):
    for person in (owner, outsider):
        with person.scope():
            create_project(person.slug)

    with owner.scope():
        assert rows("SELECT name FROM projects_project") == [(owner.slug,)]
    assert all(rows(f"SELECT count(*) FROM {table}") == [(0,)] for table in tenant_tables())


def test_a_row_cannot_be_written_into_or_tied_to_another_organisation(owner, outsider):
    with owner.scope():
        project = create_project("Ours")

    with pytest.raises(ProgrammingError, match="row-level security"), outsider.scope():
        Project.objects.create(name="Planted", organisation_id=owner.organisation)
    with pytest.raises(IntegrityError, match="_tenant"), outsider.scope():
        Thread.objects.create(project_id=project.id)


def test_scopes_do_not_nest(owner, outsider):
    with owner.scope(), pytest.raises(RuntimeError), outsider.scope():
        pass
