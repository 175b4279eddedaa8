"""The door to a notebook, for pages and for the API."""

from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from agents.models import Citizen
from agents.teams import team_of
from memory.notebooks.models import Note
from memory.notebooks.scope import Notebook, opened
from projects.models import Membership, Project


class Shelved(NamedTuple):
    citizen: Citizen
    notes: int


def access_project(membership: Membership, project: UUID) -> Project:
    found = get_object_or_404(Project, id=project)
    if not membership.is_admin:
        raise PermissionDenied("Only an admin can open a notebook.")
    return found


def access_notebook(membership: Membership, project: UUID, handle: str) -> Notebook:
    citizens = team_of(access_project(membership, project).id).citizens.all()
    return Notebook(project, get_object_or_404(citizens, handle=handle.replace("\0", "?")).id)


def shelf(project: Project) -> list[Shelved]:
    shelved = []
    for citizen in team_of(project.id).citizens.all():
        with opened(Notebook(project.id, citizen.id)):
            shelved.append(Shelved(citizen, Note.objects.count()))
    return shelved
