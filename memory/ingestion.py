"""A worker's way from a file or a link to searchable passages and typed rows."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import IntegrityError

from memory import bundles, indexing, links, originals
from memory.documents import drop_replacement, refuse_duplicate
from memory.models import Document, Edition, Original, Passage, Replacement, Table
from memory.models.documents import tidy_name
from memory.parsing.messages import Parsed
from memory.parsing.pool import parsers
from memory.readers import PasswordNeeded, reader_for
from memory.turns import RECHECK, SHORT_PASSAGES, SHORT_SECONDS, MustWait, Turn
from projects.jobs import Lease, LeaseLost
from projects.tenancy import tenant

REPORT_SECONDS = 0.5

Stage, Status = Document.Stage, Document.Status


def ingest(lease: Lease) -> None:
    try:
        with Turn() as turn:
            document = Ingestion(lease, turn).run()
    except MustWait:
        with tenant(lease.job.organisation_id):
            Document.objects.filter(id=lease.job.id).update(stage=Stage.WAITING, progress=0)
            lease.postpone(RECHECK)
    except PasswordNeeded as refusal:
        fail(lease, str(refusal), needs_password=True)
    else:
        if document:
            bundles.ingest_beside(document)


def fail(lease: Lease, reason: str, *, needs_password: bool = False) -> None:
    """What was there before a replacement or a new fetch is left as it was."""
    with tenant(lease.job.organisation_id):
        document = Document.objects.select_for_update(no_key=True).filter(id=lease.job.id).first()
        if document is None:
            lease.complete()
            return
        document.stage, document.progress = "", 100 * (document.status == Status.READY)
        document.error, document.needs_password = reason, needs_password
        if document.has_replacement:
            _turn_down(document, document.incoming)
        elif document.status == Status.READY:
            document.error, document.sealed_password = f"The last copy is kept. {reason}", ""
        else:
            document.status, document.sealed_password = Status.FAILED, ""
            _clear(document)
        document.save()
        if document.stage:
            lease.postpone()
        else:
            lease.complete()


def _turn_down(document: Document, replacement: Edition) -> None:
    """It is kept for a password or another try, unless the document's own reading must go on."""
    document.error = f"{replacement} has not replaced this. {document.error}"
    if document.status in Document.UNREAD:
        document.stage, document.needs_password = Stage.QUEUED, False
        drop_replacement(document)
    else:
        replacement.sealed_password = ""
        replacement.save()


def _clear(document: Document) -> None:
    indexing.remove(document)
    document.tables.all().delete()


class Ingestion:
    """One attempt. A short document is stored, and its forerunner removed, in one transaction."""

    document: Document

    def __init__(self, lease: Lease, turn: Turn) -> None:
        self._lease, self._turn = lease, turn
        self._reported = time.monotonic()

    def run(self) -> Document | None:
        with tenant(self._lease.job.organisation_id):
            documents = Document.objects.select_related("replacement")
            if not (document := documents.filter(id=self._lease.job.id).first()):
                self._lease.complete()
                return None
            self.document, edition = document, Replacement(**document.incoming.particulars())
            if document.stage == Stage.WAITING:
                self._turn.lengthen()
            content = b"" if document.url else self._load(edition)
        if document.url:
            content = self._fetch(edition)
            if document.status == Status.READY and edition.digest == document.digest:
                with self._writing(**Document.FINISHED):
                    return document
        parsed = self._parse(edition, content)
        if not document.url:
            content = b""  # it is in Postgres already, and indexing may take long
        self._index(edition, content, parsed)
        return document

    def _load(self, edition: Edition) -> bytes:
        try:
            return originals.load(self.document, edition)
        except Original.DoesNotExist as error:  # removed or replaced just now
            raise LeaseLost from error

    def _fetch(self, edition: Edition) -> bytes:
        edition.name, content = links.fetch(self.document.url, partial(self._tick, Stage.FETCHING))
        edition.suffix, edition.size, edition.digest = "", len(content), originals.digest(content)
        return content

    def _parse(self, edition: Edition, content: bytes) -> Parsed:
        password = originals.unseal(edition.sealed_password)
        parsed = parsers.parse(
            edition.filename, content, password, partial(self._tick, Stage.READING)
        )
        if parsed.passage_count > SHORT_PASSAGES:
            self._turn.lengthen()
        title = tidy_name(parsed.title)
        if self.document.url and title and reader_for(edition.name) == "html":
            edition.name, edition.suffix = title, ".html"
        return parsed

    def _index(self, edition: Edition, fetched: bytes, parsed: Parsed) -> None:
        document, count = self.document, len(parsed.pickled_batches)
        has_forerunner = document.status in (Status.PROCESSING, Status.READY)
        tables = [
            Table(organisation_id=document.organisation_id, document=document, **fields)
            for fields in parsed.tables
        ]
        document.become(edition)
        fields = edition.particulars() | {
            "status": Status.PROCESSING,
            "stage": Stage.INDEXING,
            "warning": parsed.warning,
        }
        for number, batch in enumerate(parsed.batches(), 1):
            passages = Passage.from_excerpts(document, batch.excerpts)
            prepared = indexing.prepare(passages) if passages else None
            standing = Document.FINISHED if number == count else {"progress": 100 * number // count}
            with self._writing(**fields | standing):
                if number == 1:
                    if has_forerunner:  # an earlier edition, or an attempt that was cut short
                        _clear(document)
                    self._adopt(fetched)
                    Table.objects.bulk_create(tables)
                if prepared:
                    indexing.store(prepared)
                for rows in batch.rows:
                    tables[rows.table].insert(rows.start, rows.json)
                if number == count:
                    indexing.publish({document: parsed.passage_count})

    def _adopt(self, fetched: bytes) -> None:
        document = self.document
        if fetched:
            document.originals.all().delete()
            originals.save(document, document, fetched)
        else:
            drop_replacement(document)

    def _tick(self, stage: Document.Stage, seconds: float, progress: int = 0) -> None:
        self._lease.check()
        if seconds > SHORT_SECONDS:
            self._turn.lengthen()
        if time.monotonic() - self._reported > REPORT_SECONDS:
            with self._writing(stage=stage, progress=progress):
                self._reported = time.monotonic()

    @contextmanager
    def _writing(self, **fields: Any) -> Iterator[None]:
        """The lease is checked last, since a lock on its row holds up the worker's heartbeat."""
        document = self.document
        try:
            with tenant(document.organisation_id):
                if not Document.objects.filter(id=document.id).update(**fields):
                    raise LeaseLost
                for name, value in fields.items():
                    setattr(document, name, value)
                yield
                if document.stage:
                    self._lease.renew()
                else:
                    self._lease.complete()
        except IntegrityError:
            with tenant(document.organisation_id):
                refuse_duplicate(document, document.digest)
            raise
