"""What a reader finds in a file. All of it pickles, since reading runs in a child process."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from projects.errors import Refusal

Value = str | int | float | bool | None
ColumnType = Literal["text", "number", "date", "boolean"]
Progress = Callable[[int, int], None]  # done, total


class PasswordNeeded(Refusal):
    """The file can be read, given the right password."""


class Source(NamedTuple):
    name: str
    content: bytes
    password: str = ""
    progress: Progress = lambda done, total: None
    depth: int = 0  # how many e-mails it is attached within


class Part(NamedTuple):
    """A heading, a stretch of text, or the rows of a table with one row to a line."""

    text: str
    page: int | None = None  # the number of the page, slide or sheet
    sheet: str = ""
    is_heading: bool = False
    is_code: bool = False  # or anything else whose lines are best kept whole
    header: str = ""  # a table's title and header row, which each of its passages repeats


class Column(NamedTuple):
    name: str
    type: ColumnType = "text"
    unit: str = ""  # such as "%" or "€". The value of "15%" is 15


@dataclass
class Table:
    name: str
    page: int | None
    sheet: str
    columns: list[Column]
    rows: list[list[Value]]  # ready for JSON: dates in ISO 8601, and None for an empty cell


@dataclass
class Reading:
    title: str = ""
    parts: list[Part] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    warning: str = ""
