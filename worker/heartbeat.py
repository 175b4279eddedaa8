"""A worker's pulse: it renews leases, shows that it is alive, and sweeps for forgotten jobs."""

import logging
import threading
from collections.abc import Sequence

from django.db import Error as DatabaseError
from django.db import connection
from redis import RedisError

from projects import broker
from projects.courtesy import claim_processor
from worker.leases import claimable, holdings
from worker.tasks import JOBS_AT_ONCE

logger = logging.getLogger(__name__)

BEAT_SECONDS = 0.5  # also the longest that a model goes on writing after Stop


class Heartbeat(threading.Thread):
    def __init__(self, queues: Sequence[str]) -> None:
        super().__init__(name="heartbeat", daemon=True)
        self._queues = queues

    def run(self) -> None:
        while not holdings.closing.is_set():
            try:
                holdings.renew()
                if holdings.queues() - {broker.BACKGROUND}:
                    claim_processor()
                for queue in self._queues:
                    broker.report_presence(queue)
                    sweep(queue)
            except (DatabaseError, RedisError) as error:
                logger.warning("Missed a heartbeat: %s", error)
                connection.close()
            holdings.closing.wait(BEAT_SECONDS)
        holdings.hand_back()
        for queue in self._queues:
            broker.report_absence(queue)


def sweep(queue: str) -> None:
    """Ring for whatever Postgres says is waiting, in case Redis or a worker lost it."""
    for _ in range(claimable(queue)[: JOBS_AT_ONCE[queue]].count()):
        broker.ring(queue)
