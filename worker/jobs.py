"""Doing one job, and deciding what its failure means."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from django.db import InterfaceError, OperationalError

from agents import harness
from agents.notebooks import episodes
from memory import ingestion, reindexing
from memory.graph import extraction
from nexus.errors import ModelError
from projects.errors import Refusal
from projects.jobs import Lease, LeaseLost
from projects.models import Job

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 4


class Handler(NamedTuple):
    perform: Callable[[Lease], None]
    fail: Callable[[Lease, str], None]


HANDLERS: dict[str, Handler] = {
    Job.Kind.RUN: Handler(harness.open_run, harness.fail),
    Job.Kind.STEP: Handler(harness.take_step, harness.fail),
    Job.Kind.EPISODES: Handler(episodes.write_episodes, episodes.fail),
    Job.Kind.DOCUMENT: Handler(ingestion.ingest, ingestion.fail),
    Job.Kind.REINDEX: Handler(reindexing.reindex, reindexing.fail),
    Job.Kind.FACTS: Handler(extraction.extract, extraction.fail),
}


def do(lease: Lease) -> None:
    handler = HANDLERS[lease.job.kind]
    with suppress(LeaseLost):
        if lease.job.attempts > MAX_ATTEMPTS:
            handler.fail(
                lease, f"A worker died {MAX_ATTEMPTS} times over this, so it was given up."
            )
            return
        try:
            handler.perform(lease)
        except (Refusal, ModelError) as error:
            handler.fail(lease, str(error))
        except (LeaseLost, OperationalError, InterfaceError):
            raise  # not the job's fault: its lease runs out, and it is claimed again
        except Exception:
            logger.exception("The %s %s failed", lease.job.kind, lease.job.id)
            handler.fail(lease, f"Something went wrong. The worker's log names {lease.job.id}.")
