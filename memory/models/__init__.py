from memory.models.documents import Document, Edition, Original, Replacement
from memory.models.passages import Passage
from memory.models.tables import Row, Table

__all__ = ["Document", "Edition", "Original", "Passage", "Replacement", "Row", "Table"]
