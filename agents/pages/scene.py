"""What a thread's page shows: its turns, its citizens and its chronicle."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from agents.roster import Member, Roster
from agents.teams import team_of
from projects.live import Draft, read_draft
from projects.models import Event, Run, Step, Thread

TURNS_ON_A_PAGE = 20
EVENTS_SHOWN = 100


@dataclass
class Turn:
    run: Run
    steps: list[tuple[Step, Member | None]]
    drafts: dict[UUID, Draft]  # of the steps that are running
    is_new: bool  # the page does not have it yet

    @property
    def draft(self) -> str:
        """The latest words of anyone who has been writing, finished or not."""
        texts = [
            self.drafts[step.id].text if step.id in self.drafts else step.output.get("text", "")
            for step, _ in self.steps
        ]
        return next(filter(None, reversed(texts)), "")


class Card(NamedTuple):
    member: Member
    state: str
    doing: str


@dataclass
class Scene:
    turns: list[Turn]
    cards: list[Card]
    events: list[Event]  # newest first
    seq: int
    page: "Page[Run] | None" = None  # None if the scene holds only what has changed


def whole_scene(thread: Thread, page_number: str | None = None) -> Scene:
    page = Paginator(_runs(thread).order_by("-seq"), TURNS_ON_A_PAGE).get_page(page_number)
    events = thread.events.filter(seq__lte=thread.last_seq).order_by("-seq")[:EVENTS_SHOWN]
    turns = _turns(reversed(list(page)), thread.last_seq)
    return Scene(turns, _cards(thread), list(events), thread.last_seq, page)


def scene_since(thread: Thread, seq: int) -> Scene:
    if thread.last_seq - seq > EVENTS_SHOWN:
        return whole_scene(thread)
    events = list(thread.events.filter(seq__range=(seq + 1, thread.last_seq)).order_by("-seq"))
    changed = {event.data["run"] for event in events if "run" in event.data}
    runs = _runs(thread).filter(id__in=changed).order_by("seq")
    return Scene(_turns(runs, seq), _cards(thread), events, thread.last_seq)


def _runs(thread: Thread) -> QuerySet[Run]:
    # A run that is newer than the thread as we read it belongs to the next scene.
    runs = thread.runs.filter(seq__lte=thread.last_seq)
    return runs.select_related("author").prefetch_related("steps")


def _turns(runs: Iterable[Run], seen: int) -> list[Turn]:
    turns = []
    for run in runs:
        members = {each.handle: each for each in Roster(**run.team).members} if run.team else {}
        steps = list(run.steps.all())
        running = [step.id for step in steps if step.status == Step.Status.RUNNING]
        turns.append(
            Turn(
                run,
                [(step, members.get(step.citizen)) for step in steps],
                {step: read_draft(step) for step in running},
                is_new=run.seq > seen,
            )
        )
    return turns


def _cards(thread: Thread) -> list[Card]:
    active = Step.objects.filter(run__thread=thread, run__status=Run.Status.RUNNING)
    steps = list(active.values_list("citizen", "status", "title"))
    cards = []
    for member in Roster.of(team_of(thread.project_id)).members:
        titles = {status: title for citizen, status, title in steps if citizen == member.handle}
        if Step.Status.RUNNING in titles:
            cards.append(Card(member, "working", titles[Step.Status.RUNNING]))
        elif Step.Status.PENDING in titles:
            cards.append(Card(member, "waiting", "Waiting"))
        else:
            cards.append(
                Card(member, "done", "Done") if titles else Card(member, "idle", "At rest")
            )
    return cards
