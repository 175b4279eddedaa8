"""When a thread is closed or falls idle, each citizen who took part writes down what it did.

A program words it. A model would be slower, and might work in something from a document.
"""

import logging
import re
from collections.abc import Sequence
from functools import cache, partial
from uuid import UUID

from django.db.models import F
from django.utils.text import Truncator, get_text_list

from agents.notebooks.briefing import own_wording
from agents.notebooks.statements import take_apart
from agents.roster import Member, Roster
from agents.teams import notebooks_of, team_of
from memory.notebooks.models import Note
from memory.notebooks.quotes import is_in_a_passage
from memory.notebooks.scope import Notebook, opened
from memory.notebooks.writing import Entry, remember, strike
from projects.chronicle import Chronicle
from projects.jobs import Lease, withdraw
from projects.models import Run, Thread
from projects.tenancy import tenant

logger = logging.getLogger(__name__)

REQUESTS = 5  # the most that one episode names
REQUEST_LENGTH = 160
_NUMBERED = re.compile(r"(\w+) \d+(?: of \d+)?$")  # "section 2 of 6"


def write_episodes(lease: Lease) -> None:
    with tenant(lease.job.organisation_id):
        if Thread.objects.filter(id=lease.job.id).exists():
            _write(lease.job.id)
        lease.complete()


def fail(lease: Lease, reason: str) -> None:
    """The turns stay unremembered, so the thread's next pause tries again."""
    logger.warning("No episodes were written for the thread %s: %s", lease.job.id, reason)
    lease.complete()


def erase_notebook(notebook: Notebook) -> None:
    """Episodes that are still due are written first, or they would appear after the erasure."""
    due = Run.objects.filter(
        thread__project=notebook.project_id,
        status=Run.Status.DONE,
        seq__gt=F("thread__remembered_seq"),
    )
    threads = Thread.objects.filter(id__in=due.values("thread")).order_by("id")
    for thread in list(threads.select_for_update(no_key=True)):
        _write(thread.id)
        withdraw([thread.id])
    with opened(notebook):
        Note.objects.all().delete()


def _write(thread_id: UUID) -> None:
    thread = Chronicle(thread_id).thread  # locked, so each turn is remembered once
    done = thread.runs.filter(status=Run.Status.DONE, seq__gt=thread.remembered_seq)
    runs = list(done.order_by("seq").prefetch_related("steps"))
    if not runs:
        return
    roster = Roster.of(team_of(thread.project_id))
    requests = _requests(runs, thread.project_id, roster)
    # People also paste from a file first, and upload it afterwards.
    is_quotation = cache(partial(is_in_a_passage, project=thread.project_id))
    for notebook, member in notebooks_of(thread.project_id, roster).items():
        with opened(notebook):
            strike(notebook, thread.id, is_quotation)
            if member.memory.write_episodes and (entry := _episode(member, requests)):
                remember(notebook, entry)
    Thread.objects.filter(id=thread.id).update(remembered_seq=runs[-1].seq)


def _requests(runs: Sequence[Run], project: UUID, roster: Roster) -> dict[Run, str]:
    """What each turn asked for. What it told the team was noted as it was said."""
    names = [member.name for member in roster.members]
    asked = {
        run: requests[0]
        for run in runs
        if (requests := take_apart(run.question, names=names).requests)
    }
    own = own_wording(asked.values(), project, roster)
    return {run: text for run, text in asked.items() if text in own}


def _episode(member: Member, requests: dict[Run, str]) -> Entry | None:
    steps = [step for run in requests for step in run.steps.all() if step.citizen == member.handle]
    if not steps:
        return None
    shortened = (Truncator(requests[step.run]).chars(REQUEST_LENGTH) for step in steps)
    asked = [f"“{request}”" for request in dict.fromkeys(shortened)]
    if len(asked) > REQUESTS:  # the first says what the thread is about, the last where it got to
        asked = [asked[0], *asked[1 - REQUESTS :]]
    parts = list(dict.fromkeys(_NUMBERED.sub(r"a \1", step.title.lower()) for step in steps))
    text = (
        f"The team was asked {get_text_list(asked, 'and')}. "
        f"{member.name}’s part was to {get_text_list(parts, 'and')}."
    )
    last = steps[-1].run
    return Entry(text, Note.Kind.EPISODE, Note.Source.WORK, "", last.thread_id, last.created_at)
