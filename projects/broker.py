"""Redis as the way to reach workers. Tasks are sent by name, so nothing here imports them."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from nexus.once import once
from projects.errors import Unavailable

logger = logging.getLogger(__name__)

FAST, DEEP = "fast", "deep"  # steps, by the language model that they use
STEPS = "steps"  # not a queue, but a name for both
LIBRARY = "library"  # reading and embedding; a process of its own, so search never waits for text
BACKGROUND = "background"  # language models, for work that nobody is waiting for
QUEUES = (FAST, DEEP, LIBRARY, BACKGROUND)
PRESENCE_SECONDS = 5
ANSWER_SECONDS = 60  # a worker that has just started must first load its encoder

celery = Celery("cityhall")
celery.config_from_object("django.conf:settings", namespace="CELERY")


@once
def redis() -> Redis:
    return Redis.from_url(settings.REDIS_URL, socket_timeout=5, decode_responses=True)


def queues_named(name: str) -> tuple[str, ...]:
    return (FAST, DEEP) if name == STEPS else (name,)


def ring(queue: str) -> None:
    try:
        celery.send_task("work", [queue], queue=queue, retry=False)
    except (OperationalError, RedisError) as error:
        logger.warning("Could not reach Redis; the job waits for the next sweep: %s", error)


def ask(queue: str, task: str, *arguments: object) -> Callable[[], Any]:
    """Start a short task on a worker. Call the result to wait for what it passes to `answer`.

    Celery's result backend would open a connection for each thread, and each request has its own.
    """
    mailbox = f"cityhall:answer:{uuid4()}"
    with _reaching_redis():
        celery.send_task(task, [mailbox, *arguments], queue=queue, expires=ANSWER_SECONDS)
    return partial(_await_answer, queue, mailbox)


def _await_answer(queue: str, mailbox: str) -> Any:
    absent = 0
    with _reaching_redis():
        for _ in range(ANSWER_SECONDS):
            if delivery := redis().blpop([mailbox], timeout=1):
                return json.loads(delivery[1])
            absent = 0 if is_staffed(queue) else absent + 1
            if absent > PRESENCE_SECONDS:
                break
    raise Unavailable(f"No worker answered on the {queue} queue. Try again shortly.")


@contextmanager
def _reaching_redis() -> Iterator[None]:
    try:
        yield
    except (OperationalError, RedisError) as error:
        raise Unavailable("Redis cannot be reached. Try again shortly.") from error


def answer(mailbox: str, value: object) -> None:
    with redis().pipeline() as delivery:
        delivery.rpush(mailbox, json.dumps(value))
        delivery.expire(mailbox, ANSWER_SECONDS)
        delivery.execute()


def report_presence(queue: str) -> None:
    redis().set(_presence_key(queue), 1, ex=PRESENCE_SECONDS)


def report_absence(queue: str) -> None:
    redis().delete(_presence_key(queue))


def is_staffed(name: str) -> bool:
    return all(redis().exists(_presence_key(queue)) for queue in queues_named(name))


def _presence_key(queue: str) -> str:
    return f"cityhall:staffed:{queue}"
