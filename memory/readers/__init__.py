"""Turns the bytes of a file into text and typed tables, with no database and no network."""

from memory.readers.formats import READERS, check_limits, read_into, reader_for
from memory.readers.reading import Column, Part, PasswordNeeded, Progress, Reading, Source, Table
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


def read(
    name: str, content: bytes, *, password: str = "", progress: Progress = lambda done, total: None
) -> Reading:
    """A reading always has some text. Anything else is a `Refusal` that names the cause."""
    from memory.readers.draft import Draft  # it loads the month names of ten languages

    draft = Draft()
    read_into(draft, Source(name, content, password, progress))
    reading = draft.finish()
    if not reading.parts:
        raise Refusal(f"This file has no text in it. {reading.warning}".strip())
    return reading
