"""Jobs taken by the dozen, for one lease that is not renewed.

Only jobs that nobody has claimed or rescheduled can be taken, so each has the same fence.
"""

from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Now

from projects.jobs import LEASE, QUEUES
from projects.models import Job
from projects.tenancy import current_organisation

UNTOUCHED, TAKEN, PUT_BACK = 0, 1, 2


def untouched(kind: Job.Kind) -> QuerySet[Job]:
    ours = Job.objects.filter(queue=QUEUES[kind], organisation=current_organisation())
    return ours.filter(kind=kind, fence=UNTOUCHED).order_by("created_at")


def take(subjects: Collection[UUID]) -> list[UUID]:
    free = Job.objects.filter(id__in=subjects, fence=UNTOUCHED).select_for_update(skip_locked=True)
    taken = list(free.values_list("id", flat=True))
    Job.objects.filter(id__in=taken).update(fence=TAKEN, attempts=1, leased_until=Now() + LEASE)
    return taken


def complete(subjects: Collection[UUID]) -> set[UUID]:
    """Those that were still held. Call this in the transaction that stores their results."""
    held = set(_held(subjects).select_for_update().values_list("id", flat=True))
    Job.objects.filter(id__in=held).delete()
    return held


def put_back(subjects: Collection[UUID]) -> None:
    _held(subjects).update(fence=PUT_BACK, attempts=0, leased_until=Now())


def _held(subjects: Collection[UUID]) -> QuerySet[Job]:
    # A job that another worker completed, and that was then scheduled anew, has no attempts.
    return Job.objects.filter(id__in=subjects, fence=TAKEN, attempts=1)
