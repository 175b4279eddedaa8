"""Reads many short text files in one pass.

Alone, a two-passage file costs more in transactions than in embedding. So a worker that has read
one document takes along the short ones that wait in its project. Any that turns out to need more,
or to be faulty, is put back and goes the usual way.
"""

from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from memory import indexing
from memory.models import Document, Original, Passage
from memory.parsing.pool import parsers
from memory.readers import reader_for
from projects import bulk_jobs
from projects.errors import Refusal
from projects.models import Job
from projects.tenancy import tenant

# Together they must be done well within one lease, which is not renewed.
MAX_DOCUMENTS = 32
MAX_BYTES = 48_000
QUICK_READERS = ("text", "markdown", "code")


class _Read(NamedTuple):
    document: Document
    passages: list[Passage]


def ingest_beside(first: Document) -> None:
    with tenant(first.organisation_id):
        waiting = _short_and_waiting(first)
        taken = bulk_jobs.take(waiting)
        slices = Original.objects.filter(document__in=taken).values_list("document", "content")
        contents = dict(slices) if taken else {}
    if not taken:
        return
    try:
        attempts = (_read(waiting[each], bytes(content)) for each, content in contents.items())
        _store(first, list(filter(None, attempts)))
    finally:
        bulk_jobs.put_back(taken)  # those that were stored are gone


def _short_and_waiting(first: Document) -> dict[UUID, Document]:
    untouched = bulk_jobs.untouched(Job.Kind.DOCUMENT).values_list("id", flat=True)[:MAX_DOCUMENTS]
    files = Document.objects.filter(id__in=list(untouched), project=first.project_id, url="")
    chosen, room = {}, MAX_BYTES
    for document in files.filter(status=Document.Status.QUEUED, replacement=None):
        if document.size <= room and reader_for(document.filename) in QUICK_READERS:
            chosen[document.id], room = document, room - document.size
    return chosen


def _read(document: Document, content: bytes) -> _Read | None:
    with suppress(Refusal):
        parsed = parsers.parse(document.filename, content, "", lambda *_: None)
        if not parsed.tables and not parsed.warning:
            excerpts = [each for batch in parsed.batches() for each in batch.excerpts]
            return _Read(document, Passage.from_excerpts(document, excerpts))
    return None


def _store(first: Document, reads: list[_Read]) -> None:
    if not reads:
        return
    prepared = indexing.prepare([passage for each in reads for passage in each.passages])
    with tenant(first.organisation_id):
        documents = Document.objects.filter(id__in=[each.document.id for each in reads])
        locked = (
            documents.order_by("id").select_for_update(no_key=True).values_list("id", flat=True)
        )
        ours = bulk_jobs.complete(list(locked))  # not those replaced or removed meanwhile
        if ours:
            documents.filter(id__in=ours).update(**Document.FINISHED)
            indexing.store([each for each in prepared if each.passage.document_id in ours])
            indexing.publish({doc: len(passages) for doc, passages in reads if doc.id in ours})
