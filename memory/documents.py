"""Adding documents to a project, and taking them away."""

import hashlib
from typing import IO

from memory import indexing
from memory.models import Document, Original
from memory.readers import reader_for
from projects import jobs
from projects.errors import Refusal, TooLarge
from projects.models import Job, Project

MAX_FILE_BYTES = 100 * 1024 * 1024


def add_document(project: Project, name: str, file: IO[bytes]) -> Document:
    """Store a file and queue it for reading. The same file twice is one document."""
    reader_for(name)
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    if not content:
        raise Refusal(f"{name} is empty.")
    document, created = project.documents.get_or_create(
        digest=hashlib.sha256(content).hexdigest(), defaults={"name": name, "size": len(content)}
    )
    if created:
        Original.objects.create(document=document, content=content)
    elif document.status == Document.Status.FAILED:
        # Perhaps under a better name: the extension picks the reader.
        document.name, document.status, document.error = name, Document.Status.QUEUED, ""
        document.save()
    else:
        return document
    jobs.enqueue(Job.Kind.DOCUMENT, document.id)
    return document


def remove_document(document: Document) -> None:
    jobs.withdraw([document.id])
    indexing.remove(document)
    document.delete()
