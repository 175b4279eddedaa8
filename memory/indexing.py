"""Makes passages searchable, and takes them out of search again."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from memory.graph import hooks
from memory.models import Document, Passage


class Prepared(NamedTuple):
    passages: Sequence[Passage]


def prepare(passages: Sequence[Passage]) -> Prepared:
    """The slow half, for unsaved passages of one document. Call it outside a transaction."""
    vectors = settings.MODELS.encoder().embed([passage.text for passage in passages])
    for passage, vector in zip(passages, vectors, strict=True):
        passage.embedding = vector
    return Prepared(passages)


def store(prepared: Prepared) -> None:
    Passage.objects.bulk_create(prepared.passages)


def publish(document: Document) -> None:
    """Call this in the transaction that marks a document ready."""
    hooks.document_ready(document)


def remove(document: Document) -> None:
    """Delete a document's passages, and all that rested on them alone."""
    hooks.document_leaving(document)
    document.passages.all().delete()
