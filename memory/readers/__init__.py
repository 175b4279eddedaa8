"""Turns the bytes of a file into text and typed tables, with no database and no network."""

from importlib import import_module
from pathlib import PurePath

from memory.readers import limits
from memory.readers.reading import (
    Column,
    Part,
    PasswordNeeded,
    Progress,
    Reading,
    Source,
    Table,
)
from projects.errors import Refusal

__all__ = [
    "READERS",
    "Column",
    "Part",
    "PasswordNeeded",
    "Reading",
    "Table",
    "check_limits",
    "read",
    "reader_for",
]

_EXTENSIONS = {
    "pdf": "pdf",
    "text": "txt text md markdown",
}
# The module that reads each extension. It is imported on first use, since parsers are heavy.
READERS = {f".{each}": module for module, names in _EXTENSIONS.items() for each in names.split()}


def reader_for(name: str) -> str:
    reader = READERS.get(PurePath(name).suffix.lower() or ".txt")
    if reader is None:
        raise Refusal(f"{name} cannot be read. Upload text, Markdown or PDF files.")
    return reader


def check_limits(name: str, content: bytes) -> None:
    """Refuse what is plainly too large, quickly enough for a web request."""
    if reader_for(name) == "pdf":
        limits.check_pdf(content)


def read(
    name: str, content: bytes, *, password: str = "", progress: Progress = lambda done, total: None
) -> Reading:
    """A reading always has some text. Anything else is a `Refusal` that names the cause."""
    reader = import_module(f"{__name__}.{reader_for(name)}")
    reading: Reading = reader.read(Source(name, content, password, progress))
    if not any(part.text.strip() for part in reading.parts):
        raise Refusal("This file has no text in it.")
    return reading
