"""A worker's way from an uploaded file to searchable passages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.conf import settings
from semantic_text_splitter import TextSplitter

from memory import indexing
from memory.models import Document, Original, Passage
from memory.readers import Part, Reading, reader_for
from projects.errors import Refusal
from projects.jobs import Lease
from projects.tenancy import tenant

# In characters. About 200 tokens, which the encoder reads whole and a CPU model reads quickly.
_splitter = TextSplitter(capacity=900, overlap=120)
# The splitter's time grows with the square of a line's length, so it is given a block at a time.
_BLOCK = re.compile(r".{1,20000}(?:\n|\Z)|.{1,20000}\s|.{1,20000}", re.DOTALL)
BATCH_SIZE = 128


def split(reading: Reading) -> Iterator[Part]:
    """A passage never crosses a page, so its page number is true of all of it."""
    for page, text in reading.parts:
        for block in _BLOCK.finditer(text):
            yield from (Part(page, chunk) for chunk in _splitter.chunks(block[0]))


def ingest(lease: Lease) -> None:
    with _holding(lease) as document_id:
        Passage.objects.filter(document=document_id).delete()  # from an attempt that died
        _update(document_id, status=Document.Status.PROCESSING, progress=0)
        original = Original.objects.select_related("document").get(document=document_id)
    document = original.document
    reading = reader_for(document.name)(bytes(original.content))
    parts = []
    for part in split(reading):
        lease.check()
        parts.append(part)
    if not parts:
        raise Refusal("This file has no text in it.")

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
