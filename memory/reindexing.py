"""Embeds a project's passages again after the encoder has changed. BM25 answers meanwhile."""

import logging
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet

from memory import indexing
from memory.models import Corpus, Entry
from memory.terms import code
from projects import jobs
from projects.jobs import Lease
from projects.models import Job, Organisation
from projects.tenancy import tenant

logger = logging.getLogger(__name__)

BATCH_SIZE = 128


def outdated(project: UUID) -> QuerySet[Entry]:
    current = code(settings.MODELS.encoder_name)
    # Two ranges of the index, where "not equal" would read all of it.
    return Entry.objects.filter(Q(encoder__lt=current) | Q(encoder__gt=current), project=project)


def find_work() -> None:
    for organisation in Organisation.objects.values_list("id", flat=True):
        with tenant(organisation):
            for corpus in Corpus.objects.all():
                if outdated(corpus.project_id).exists():
                    jobs.enqueue(Job.Kind.REINDEX, corpus.id)


def reindex(lease: Lease) -> None:
    """One batch; then the job queues again, behind any uploads."""
    with tenant(lease.job.organisation_id):
        corpus = Corpus.objects.filter(id=lease.job.id).first()
        waiting = outdated(corpus.project_id) if corpus else Entry.objects.none()
        batch = waiting.select_related("passage__document")[:BATCH_SIZE]
        passages = [entry.passage for entry in batch]
        if not passages:
            lease.complete()
            return
    entries = indexing.encode(passages)
    with tenant(lease.job.organisation_id):
        lease.postpone()
        Corpus.objects.select_for_update().filter(id=lease.job.id).first()
        Entry.objects.bulk_update(entries, ["encoder", "embedding", "signature"])


def fail(lease: Lease, reason: str) -> None:
    logger.error("Re-indexing stopped, and resumes when a worker next starts: %s", reason)
    lease.complete()
