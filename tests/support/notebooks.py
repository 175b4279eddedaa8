"""Notebooks, without a run."""

from agents.teams import create_project, team_of
from memory.notebooks.scope import Notebook
from projects.models import Job
from tests.support.hall import eventually


def new_notebooks(person):
    """The Council's five, in a new project."""
    with person.scope():
        project = create_project("Relief").id
        return [Notebook(project, citizen.id) for citizen in team_of(project).citizens.all()]


def close(api, thread):
    """Returns once the episodes are written."""
    api.create(f"threads/{thread}/close/")
    eventually(lambda: not Job.objects.filter(id=thread).exists())


def texts(api, project, citizen="thoth"):
    return [note["text"] for note in api.notes(project, citizen)]
