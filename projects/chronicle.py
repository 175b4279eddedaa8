"""A thread's append-only, numbered log. `Chronicle.append` is the only way into it."""

from functools import partial
from uuid import UUID

from django.db import transaction

from projects import live
from projects.events import Happening
from projects.models import Event, Thread


class Chronicle:
    """Opening one locks its thread until the transaction ends, so what is read stays true."""

    def __init__(self, thread: UUID) -> None:
        self.thread = Thread.objects.select_for_update(no_key=True).get(id=thread)
        self._announced = False

    def append(self, *happenings: Happening) -> None:
        thread = self.thread
        events = Event.objects.bulk_create(
            Event(thread=thread, seq=seq, kind=each.name, data=each.model_dump(mode="json"))
            for seq, each in enumerate(happenings, thread.last_seq + 1)
        )
        for happening, event in zip(happenings, events, strict=True):
            happening.apply(event)
            thread.last_seq, thread.active_at = event.seq, event.created_at
        thread.save(update_fields=["last_seq", "active_at", "closed_at", "title"])
        if not self._announced:
            self._announced = True
            transaction.on_commit(partial(live.announce_events, thread.id))
