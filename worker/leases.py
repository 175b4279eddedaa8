"""Claiming jobs, and keeping hold of them while they are worked on."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from projects.jobs import LEASE, Lease, LeaseLost
from projects.models import Job, Organisation

# Leaps through the index from one organisation to the next, so a long queue costs nothing more.
_NEXT = """
    SELECT organisation_id FROM projects_job
    WHERE queue = %(queue)s AND leased_until <= statement_timestamp() {} ORDER BY 1 LIMIT 1
"""
_WAITING = f"""
    WITH RECURSIVE waiting (id) AS (
        ({_NEXT.format("")}) UNION ALL
        SELECT ({_NEXT.format("AND organisation_id > waiting.id")}) FROM waiting WHERE id NOTNULL
    )
    SELECT id FROM waiting JOIN projects_organisation USING (id) ORDER BY served_at NULLS FIRST
"""


def claimable(queue: str) -> QuerySet[Job]:
    """New jobs, and those whose worker has stopped renewing its lease."""
    return Job.objects.filter(queue=queue, leased_until__lte=Now())


@transaction.atomic
def claim(queue: str) -> Lease | None:
    """The oldest job of the organisation that has waited longest for a worker."""
    oldest = claimable(queue).order_by("created_at").select_for_update(skip_locked=True)
    waiting = Organisation.objects.raw(_WAITING, {"queue": queue})
    job = next(filter(None, (oldest.filter(organisation=each).first() for each in waiting)), None)
    if job is None:
        return None
    job.fence += 1
    job.attempts += 1
    Job.objects.filter(id=job.id).update(
        fence=job.fence, attempts=job.attempts, leased_until=Now() + LEASE
    )
    Organisation.objects.filter(id=job.organisation_id).update(served_at=Now())
    return Lease(job)


class Holdings:
    """The leases that this process holds."""

    def __init__(self) -> None:
        self._leases: set[Lease] = set()
        self._lock = threading.Lock()
        self.closing = threading.Event()

    @contextmanager
    def holding(self, lease: Lease) -> Iterator[None]:
        with self._lock:
            self._leases.add(lease)
        try:
            yield
        finally:
            with self._lock:
                self._leases.remove(lease)

    def renew(self) -> None:
        """This is also how a worker learns that Stop was pressed: the job is gone."""
        leases = self._current()
        # One read settles most of them: a write for each, on every beat, would slow the models.
        fresh = Job.objects.filter(
            id__in=[lease.job.id for lease in leases], leased_until__gt=Now() + LEASE * 0.8
        )
        fences = dict(fresh.values_list("id", "fence"))
        for lease in leases:
            try:
                if fences.get(lease.job.id) != lease.job.fence:
                    lease.renew()
            except LeaseLost:
                lease.lost.set()

    def queues(self) -> set[str]:
        return {lease.job.queue for lease in self._current()}

    def hand_back(self) -> None:
        """On shutdown, so that the next worker need not wait for the leases to run out."""
        for lease in self._current():
            lease.row.update(leased_until=Now(), fence=F("fence") + 1, attempts=F("attempts") - 1)
            lease.lost.set()

    def _current(self) -> list[Lease]:
        with self._lock:
            return list(self._leases)


holdings = Holdings()
