from memory.models.documents import Document, Edition, Original, Replacement
from memory.models.index import Corpus, Entry, Posting
from memory.models.passages import Passage
from memory.models.tables import Row, Table

__all__ = [
    "Corpus",
    "Document",
    "Edition",
    "Entry",
    "Original",
    "Passage",
    "Posting",
    "Replacement",
    "Row",
    "Table",
]
