"""Adding documents to a project, replacing them, and taking them away.

Whoever changes a document locks its row first and its job second, here and in the worker.
"""

from typing import IO

from django.http import Http404

from memory import indexing, originals
from memory.models import Document, Replacement
from memory.models.documents import MAX_FILE_BYTES, tidy_name
from memory.parsing.pool import parsers
from memory.readers import check_limits, reader_for
from projects import jobs
from projects.errors import Conflict, Refusal, TooLarge
from projects.models import Job, Project
from projects.outbound import web_address

MAX_LINK = 2000
MAX_NOTE = 200_000
MAX_PASSWORD = 500

Kind, Stage, Status = Document.Kind, Document.Stage, Document.Status


def add_document(project: Project, name: str, file: IO[bytes], password: str = "") -> Document:
    """Store a file and queue it for reading. The same file twice is one document."""
    return _add(project, Kind.FILE, *_file(name, file, password))


def add_note(project: Project, title: str, text: str) -> Document:
    return _add(project, Kind.NOTE, *_note(title, text))


def add_link(project: Project, url: str, password: str = "") -> Document:
    """A worker fetches it. The same address twice is one document, which is fetched again."""
    url = str(web_address(url).copy_with(fragment=None))
    if len(url) > MAX_LINK:
        raise Refusal(f"A link can have at most {MAX_LINK:,} characters.")
    document, _ = project.documents.get_or_create(
        url=url, defaults={"kind": Kind.LINK, "name": tidy_name(url)}
    )
    retry_document(document, password)
    return document


def replace_document(document: Document, name: str, file: IO[bytes], password: str = "") -> None:
    """The document stays as it is until the new file has been read."""
    _require(document, Kind.FILE)
    _replace(document, *_file(name, file, password))


def edit_note(document: Document, title: str, text: str) -> None:
    _require(document, Kind.NOTE)
    _replace(document, *_note(title, text))


def read_note(document: Document) -> dict[str, str]:
    """Its title and text as they were last saved, whether or not they are searchable yet."""
    _lock(document)
    content = originals.load(document, document.incoming).decode()
    return {"title": document.incoming.name, "text": content.partition("\n\n")[2]}


def retry_document(document: Document, password: str = "") -> None:
    """Read what failed again, or fetch a link again."""
    _lock(document)
    incoming = document.incoming
    if not document.can_retry or (document.stage and not password):
        return
    incoming.sealed_password = originals.seal(password)
    incoming.save(update_fields=["sealed_password"])
    _queue(document)


def keep_document(document: Document) -> None:
    """Give up a replacement, and forget why it was not used."""
    _lock(document)
    drop_replacement(document)
    if document.status != Status.READY:
        _queue(document)
        return
    document.stage, document.progress, document.sealed_password = "", 100, ""
    document.error, document.needs_password = "", False
    document.save()
    jobs.withdraw([document.id])


def remove_document(document: Document) -> None:
    _lock(document)
    subject = document.id
    indexing.remove(document)
    document.delete()
    jobs.withdraw([subject])


def drop_replacement(document: Document) -> None:
    """With it goes every file but the one that the document now is."""
    if document.has_replacement:
        document.replacement.delete()
        document.originals.exclude(digest=document.digest).delete()
        document.refresh_from_db(fields=["replacement"])


def refuse_duplicate(document: Document, digest: str) -> None:
    others = Document.objects.filter(project=document.project_id).exclude(id=document.id)
    if twin := others.filter(digest=digest).first():
        raise Conflict(f"The library already has the same content, as {twin}.")


def _file(name: str, file: IO[bytes], password: str) -> tuple[Replacement, bytes]:
    name = tidy_name(name)
    reader = reader_for(name)
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    if not content:
        raise Refusal(f"{name} is empty.")
    try:
        # Counting pages runs PDFium, whose crash must not be the web process's.
        (parsers.check_limits if reader == "pdf" else check_limits)(name, content)
    except Refusal as refusal:
        raise type(refusal)(f"{name}: {refusal}") from refusal
    return _edition(content, name=name, sealed_password=originals.seal(password)), content


def _note(title: str, text: str) -> tuple[Replacement, bytes]:
    title, text = tidy_name(title), text.replace("\r\n", "\n")
    if not title:
        raise Refusal("A note needs a title.")
    content = f"# {title}\n\n{text}".encode()
    return _edition(content, name=title, suffix=".md"), content


def _edition(content: bytes, **fields: str) -> Replacement:
    return Replacement(size=len(content), digest=originals.digest(content), **fields)


def _add(project: Project, kind: Document.Kind, edition: Replacement, content: bytes) -> Document:
    document, created = project.documents.get_or_create(
        digest=edition.digest,
        defaults={**edition.particulars(), "kind": kind, "stage": Stage.QUEUED},
    )
    if created:
        originals.save(document, document, content)
        jobs.enqueue(Job.Kind.DOCUMENT, document.id)
    elif document.state == Status.FAILED or (edition.sealed_password and _is_unread(document)):
        _replace(document, edition, content)  # perhaps with a password, or a truer extension
    return document


def _is_unread(document: Document) -> bool:
    return document.status in Document.UNREAD and not document.has_replacement


def _replace(document: Document, edition: Replacement, content: bytes) -> None:
    _lock(document)
    refuse_duplicate(document, edition.digest)
    drop_replacement(document)
    is_same = edition.digest == document.digest
    if is_same and (document.status != Status.READY or edition.filename == document.filename):
        document.become(edition)
        document.save()
        keep_document(document)
        return
    edition.document = document
    edition.save()
    if not is_same:
        originals.save(document, edition, content)
    _queue(document)


def _queue(document: Document) -> None:
    """A worker that is reading the document loses its lease, and it starts afresh."""
    if document.status == Status.FAILED and not document.has_replacement:
        document.status = Status.QUEUED
    document.stage, document.progress = Stage.QUEUED, 0
    document.error, document.needs_password = "", False
    document.save()
    jobs.schedule(Job.Kind.DOCUMENT, document.id)


def _lock(document: Document) -> None:
    try:
        document.refresh_from_db(from_queryset=Document.objects.select_for_update(no_key=True))
    except Document.DoesNotExist as error:
        raise Http404("This document has just been removed.") from error


def _require(document: Document, kind: Document.Kind) -> None:
    if document.kind != kind:
        raise Refusal(f"{document} is a {document.kind}, so a {kind} cannot replace it.")
