"""Work for the workers. Postgres holds the jobs; Redis only rings a bell to say there is one."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from projects import broker
from projects.models import Job
from projects.tenancy import current_organisation

LEASE = timedelta(seconds=10)
QUEUES = {
    Job.Kind.RUN: broker.FAST,
    Job.Kind.STEP: broker.FAST,
    Job.Kind.DOCUMENT: broker.LIBRARY,
    Job.Kind.REINDEX: broker.LIBRARY,
    Job.Kind.FACTS: broker.BACKGROUND,
    Job.Kind.EPISODES: broker.BACKGROUND,
}


def enqueue(kind: Job.Kind, subject: UUID, queue: str = "") -> None:
    """Offer a job, in the transaction that made it necessary. Offering it twice changes nothing."""
    queue = queue or QUEUES[kind]
    job = Job(id=subject, organisation_id=current_organisation(), kind=kind, queue=queue)
    # Unlike ignoring the conflict, this locks the row: a worker that is about to complete the job
    # waits for our commit, and so sees the work that we are adding.
    Job.objects.bulk_create(
        [job], update_conflicts=True, unique_fields=["id"], update_fields=["queue"]
    )
    if job.queue != broker.BACKGROUND:  # which can wait for the next sweep
        transaction.on_commit(partial(broker.ring, job.queue))


def schedule(kind: Job.Kind, subject: UUID, delay: timedelta = timedelta()) -> None:
    """Like `enqueue`, but whoever holds the job loses it, and it begins afresh after `delay`."""
    enqueue(kind, subject)
    Job.objects.filter(id=subject).update(**_released(delay))


def _released(delay: timedelta) -> dict[str, object]:
    return {"leased_until": Now() + delay, "fence": F("fence") + 1, "attempts": 0}


def withdraw(subjects: Iterable[UUID]) -> None:
    Job.objects.filter(id__in=subjects).delete()


class LeaseLost(Exception):
    """The job was withdrawn or has passed to another worker, so this one must write nothing."""


@dataclass(eq=False)
class Lease:
    """One worker's hold on a job. Each write is checked against the fence it was claimed with."""

    job: Job
    lost: threading.Event = field(default_factory=threading.Event)

    @property
    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(id=self.job.id, fence=self.job.fence)

    def check(self) -> None:
        """Costs nothing, and is as fresh as the last heartbeat."""
        if self.lost.is_set():
            raise LeaseLost

    def renew(self) -> None:
        """Inside a transaction, this also keeps the job from changing hands until the commit."""
        if not self.row.update(leased_until=Now() + LEASE):
            raise LeaseLost

    def postpone(self, delay: timedelta = timedelta()) -> None:
        """Put a long job back, behind the others, in the transaction that stores its progress."""
        if not self.row.update(created_at=Now(), **_released(delay)):
            raise LeaseLost

    def complete(self) -> None:
        """Call this in the transaction that stores the result."""
        if not self.row.delete()[0]:
            raise LeaseLost
