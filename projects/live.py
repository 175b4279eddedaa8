"""News for the pages that are open on a thread.

Channels may drop any message, so none is the only copy: events are in Postgres, and the whole of a
draft is in Redis. Batches are numbered so that a reader can tell when to look there.
"""

import json
import logging
from typing import Any, NamedTuple
from uuid import UUID

from channels.layers import get_channel_layer
from redis import RedisError

from nexus.loop import in_background
from projects import broker

logger = logging.getLogger(__name__)

DRAFT_SECONDS = 3600
SEND_SECONDS = 2


class Draft(NamedTuple):
    attempt: int
    batch: int
    text: str


def group(thread: UUID) -> str:
    return f"thread.{thread}"


def announce_events(thread: UUID) -> None:
    _send(thread, {"type": "chronicle.grew"})


def read_draft(step: UUID) -> Draft:
    try:
        stored = broker.redis().get(_draft_key(step))
    except RedisError:
        stored = None
    return Draft(*json.loads(stored)) if stored else Draft(0, 0, "")


class DraftStream:
    """What one attempt at a step has written so far."""

    def __init__(self, thread: UUID, step: UUID, attempt: int) -> None:
        self._thread, self._step = thread, step
        self.draft = Draft(attempt, 0, "")

    def show(self, text: str) -> None:
        attempt, batch, shown = self.draft
        if text == shown:
            return
        self.draft = Draft(attempt, batch + 1, text)
        try:
            broker.redis().set(_draft_key(self._step), json.dumps(self.draft), ex=DRAFT_SECONDS)
        except RedisError:
            return  # the next batch stores the whole text again
        added = text[len(shown) :] if shown and text.startswith(shown) else None  # None: start over
        _send(
            self._thread,
            {
                "type": "draft.grew",
                "step": str(self._step),
                "attempt": attempt,
                "batch": batch + 1,
                "added": added,
            },
        )

    def close(self) -> None:
        if self.draft.batch:
            try:
                broker.redis().delete(_draft_key(self._step))
            except RedisError:
                logger.warning("Could not remove a draft; it will expire.")


def _draft_key(step: UUID) -> str:
    return f"cityhall:draft:{step}"


def _send(thread: UUID, message: dict[str, Any]) -> None:
    layer: Any = get_channel_layer()
    try:
        in_background(layer.group_send(group(thread), message)).result(SEND_SECONDS)
    except (RedisError, OSError) as error:
        logger.warning("Could not announce to open pages, which catch up later: %r", error)
