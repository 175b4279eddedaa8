"""What the graph does when the library changes. Both run in the library's own transaction."""

from memory.graph import backlog, facts
from memory.models import Document


def document_ready(document: Document) -> None:
    backlog.add(document)


def document_leaving(document: Document) -> None:
    """Called while its passages still exist."""
    if backlog.withdraw(document):
        facts.forget(document)
