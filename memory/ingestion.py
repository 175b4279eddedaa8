"""A worker's way from an uploaded file to searchable passages."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.conf import settings

from memory import indexing
from memory.models import Document, Original, Passage
from memory.readers import read
from memory.splitting import split
from projects.jobs import Lease
from projects.tenancy import tenant

BATCH_SIZE = 128


def ingest(lease: Lease) -> None:
    with _holding(lease) as document_id:
        Passage.objects.filter(document=document_id).delete()  # from an attempt that died
        _update(document_id, status=Document.Status.PROCESSING, progress=0)
        original = Original.objects.select_related("document").get(document=document_id)
    document = original.document
    reading = read(document.name, bytes(original.content))
    parts = []
    for part in split(reading):
        lease.check()
        parts.append(part)

    for start in range(0, len(parts), BATCH_SIZE):
        batch = parts[start : start + BATCH_SIZE]
        prepared = indexing.prepare(
            [
                Passage(
                    organisation_id=document.organisation_id,
                    project_id=document.project_id,
                    document=document,
                    position=position,
                    page=part.page,
                    text=part.text,
                )
                for position, part in enumerate(batch, start)
            ]
        )
        with _holding(lease):
            indexing.store(prepared)
            _update(document.id, progress=100 * (start + len(batch)) // len(parts))

    with _holding(lease):
        lease.complete()
        _update(
            document.id,
            status=Document.Status.READY,
            warning=reading.warning,
            encoder=settings.MODELS.encoder_name,
        )
        indexing.publish(document)


def fail(lease: Lease, reason: str) -> None:
    with _holding(lease) as document_id:
        lease.complete()
        Passage.objects.filter(document=document_id).delete()
        _update(document_id, status=Document.Status.FAILED, error=reason)


@contextmanager
def _holding(lease: Lease) -> Iterator[UUID]:
    with tenant(lease.job.organisation_id):
        lease.renew()
        yield lease.job.id


def _update(document: UUID, **fields: object) -> None:
    Document.objects.filter(id=document).update(**fields)
