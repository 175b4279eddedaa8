"""Runs a Celery worker in this process."""

import logging
import os
import socket
import threading
import warnings
from collections.abc import Sequence

from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import connection

from memory import reindexing
from nexus.errors import ModelError
from projects import broker
from worker.heartbeat import Heartbeat
from worker.leases import holdings
from worker.tasks import JOBS_AT_ONCE, SPARE_THREADS

logger = logging.getLogger(__name__)


def run(queues: Sequence[str]) -> None:
    """Threads, not processes: they all submit to one copy of each model, which batches them."""
    heartbeat = Heartbeat(queues)
    # Celery warns against root because pickled tasks could run code. Only JSON is accepted here.
    warnings.filterwarnings("ignore", category=SecurityWarning)

    def begin(**_: object) -> None:
        heartbeat.start()
        threading.Thread(target=_warm_up, args=[queues], name="warm-up", daemon=True).start()

    signals.worker_ready.connect(begin, weak=False)
    signals.worker_shutting_down.connect(lambda **_: holdings.closing.set(), weak=False)
    broker.celery.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        queues=list(queues),
        pool="threads",
        concurrency=sum(JOBS_AT_ONCE[queue] for queue in queues) + SPARE_THREADS,
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()
    holdings.closing.set()
    if heartbeat.is_alive():
        heartbeat.join()


def _warm_up(queues: Sequence[str]) -> None:
    """Beside the fast model, the deep one is left until something needs it."""
    try:
        if broker.LIBRARY in queues:
            settings.MODELS.encoder()
            reindexing.find_work()
        if broker.FAST in queues:
            settings.MODELS.engine("fast")
            if settings.MODELS.has_reader:
                settings.MODELS.reader()
        elif broker.DEEP in queues:
            settings.MODELS.engine("deep")
    except ModelError as error:
        logger.error("%s", error)
    finally:
        connection.close()
