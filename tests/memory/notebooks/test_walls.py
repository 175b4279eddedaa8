"""The walls around each notebook, tried with raw SQL."""

from uuid import uuid4

import pytest
from django.db import DatabaseError, connection, connections, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.models import Citizen
from memory.notebooks.models import Note
from memory.notebooks.policies import PARTITIONS
from memory.notebooks.scope import opened
from memory.notebooks.writing import add_note
from projects.models import Organisation, Project
from tests.support.notebooks import new_notebooks
from tests.support.people import Person

INSERT = (
    "INSERT INTO {} (id, organisation_id, project_id, citizen_id, kind, source, text, terms, "
    "author, threads, mentions, noted_at, encoder) "
    "VALUES (gen_random_uuid(), %s, %s, %s, 'rule', 'admin', 'x', '{{}}', '', '{{}}', 1, now(), '')"
)
OWNER = "organisation_id::text, project_id::text, citizen_id::text"


def rows(sql, *parameters, role="default"):
    with connections[role].cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else []


def is_accepted(sql, *parameters):
    try:
        with transaction.atomic():
            return bool(rows(f"{sql} RETURNING 1", *parameters))
    except DatabaseError:
        return False


def fill(person):
    """Two projects, and in each a note for two citizens."""
    notebooks = [*new_notebooks(person)[:2], *new_notebooks(person)[:2]]
    for notebook in notebooks:
        with person.scope(), opened(notebook):
            add_note(notebook, "rule", "Be brief.", "")
    return notebooks


@pytest.fixture(scope="module")
def homes():
    people = [Person(), Person()]
    return [tuple(map(str, (each.organisation, *book))) for each in people for book in fill(each)]


@settings(max_examples=60)
@given(st.data())
def test_no_scope_reads_changes_or_writes_anothers_notes(homes, data):
    real = st.sampled_from(homes)
    parts = [st.sampled_from(["", str(uuid4()), *column]) for column in zip(*homes, strict=True)]
    scope, target = data.draw(real | st.tuples(*parts)), data.draw(real)
    own = [scope] if scope in homes else []

    with transaction.atomic():
        for name, value in zip(("organisation", "project", "citizen"), scope, strict=True):
            rows("SELECT set_config(%s, %s, true)", f"cityhall.{name}", value)
        assert rows(f"SELECT {OWNER} FROM notebooks_note") == own
        assert rows(f"UPDATE notebooks_note SET text = 'x' RETURNING {OWNER}") == own
        move = "UPDATE notebooks_note SET organisation_id = %s, project_id = %s, citizen_id = %s"
        assert is_accepted(move, *target) == (scope == target)
        assert rows(f"DELETE FROM notebooks_note RETURNING {OWNER}") == own
        assert is_accepted(INSERT.format("notebooks_note"), *target) == (scope == target)
        transaction.set_rollback(True)


def test_a_partition_named_directly_shows_and_takes_nothing(owner):
    notebook = fill(owner)[0]
    names = rows(
        "SELECT inhrelid::regclass FROM pg_inherits WHERE inhparent = 'notebooks_note'::regclass"
    )
    assert len(names) == PARTITIONS
    with owner.scope(), opened(notebook):
        assert rows("SELECT tableoid::regclass FROM notebooks_note")[0] in names
        for (name,) in names:
            assert rows(f"SELECT * FROM {name}") == rows(f"DELETE FROM {name} RETURNING 1") == []
            assert not is_accepted(INSERT.format(name), owner.organisation, *notebook)


def test_a_notebook_is_shut_again_however_its_block_ends(owner):
    notebook = fill(owner)[0]
    with owner.scope():
        with opened(notebook):
            assert Note.objects.exists()
        assert not Note.objects.exists()
        with pytest.raises(ZeroDivisionError), opened(notebook):
            raise ZeroDivisionError
        assert not Note.objects.exists()
    assert not connection.in_atomic_block


def test_notes_go_with_their_citizen_project_and_organisation(owner):
    def stored():
        count = "SELECT count(*) FROM notebooks_note WHERE organisation_id = %s"
        return rows(count, owner.organisation, role="owner")[0][0]  # which policies do not bind

    notebook, left = fill(owner)[0], [stored()]
    for doomed in (
        Citizen.objects.filter(id=notebook.citizen_id),
        Project.objects.filter(id=notebook.project_id),
        Organisation.objects.filter(id=owner.organisation),
    ):
        with owner.scope():
            doomed.delete()
        left.append(stored())
    assert left == [4, 2, 1, 0]
