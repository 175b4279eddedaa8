"""Work for the workers. Postgres holds the jobs; Redis only rings a bell to say there is one."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from projects import broker
from projects.models import Job
from projects.tenancy import current_organisation

LEASE = timedelta(seconds=10)
QUEUES = {
    Job.Kind.RUN: broker.STEPS,
    Job.Kind.STEP: broker.STEPS,
    Job.Kind.DOCUMENT: broker.LIBRARY,
}


def enqueue(kind: Job.Kind, subject: UUID) -> None:
    """Offer a job, in the transaction that made it necessary. Offering it twice changes nothing."""
    job = Job(id=subject, organisation_id=current_organisation(), kind=kind, queue=QUEUES[kind])
    Job.objects.bulk_create([job], ignore_conflicts=True)
    transaction.on_commit(partial(broker.ring, job.queue))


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

    def complete(self) -> None:
        """Call this in the transaction that stores the result."""
        if not self.row.delete()[0]:
            raise LeaseLost
