"""The notebook that is open. With none open, Postgres shows no notes at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from uuid import UUID

from django.db import connection, transaction

from projects.tenancy import current_organisation

PROJECT_SETTING, CITIZEN_SETTING = "cityhall.project", "cityhall.citizen"


class Notebook(NamedTuple):
    """Whose notes are meant. Its fields are named as a note's columns are."""

    project_id: UUID
    citizen_id: UUID


@contextmanager
def opened(notebook: Notebook) -> Iterator[None]:
    """Within a tenant scope, show and accept the notes of one citizen in one project."""
    if current_organisation() is None:
        raise RuntimeError("A notebook can be opened only within a tenant scope.")
    with transaction.atomic():  # on an error, the savepoint takes the settings back
        _show(*map(str, notebook))
        yield
        _show("", "")


def _show(project: str, citizen: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT set_config(%s, %s, true), set_config(%s, %s, true)",
            [PROJECT_SETTING, project, CITIZEN_SETTING, citizen],
        )
