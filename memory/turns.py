"""Long documents share a few of a worker's places, so that a short one always finds another."""

import threading
from datetime import timedelta

from django.db.models.functions import Now

from projects.models import Job

LONG_AT_ONCE = 3  # fewer than the jobs that a library worker takes at once
SHORT_SECONDS = 5  # of fetching, or of a parser's work
SHORT_PASSAGES = 500
RECHECK = timedelta(minutes=1)  # for one that waits, in case nobody calls it

_long_places = threading.Semaphore(LONG_AT_ONCE)


class MustWait(Exception):
    """The document is long, and the places for long ones are taken."""


class Turn:
    """Size says little of how long a file takes, so each is taken for short until it shows more."""

    def __init__(self) -> None:
        self._is_long = False

    def __enter__(self) -> "Turn":
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_long:
            _long_places.release()
            _call_next()

    def lengthen(self) -> None:
        self._is_long = self._is_long or _long_places.acquire(blocking=False)
        if not self._is_long:
            raise MustWait


def _call_next() -> None:
    # Postponing a job resets its attempts, which tells it from one that a worker holds.
    waiting = Job.objects.filter(kind=Job.Kind.DOCUMENT, attempts=0, leased_until__gt=Now())
    waiting.filter(id__in=waiting.order_by("created_at")[:1]).update(leased_until=Now())
