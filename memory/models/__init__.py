from memory.models.documents import Document, Original
from memory.models.passages import Passage

__all__ = ["Document", "Original", "Passage"]
