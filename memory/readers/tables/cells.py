"""What one cell can mean, before its column is taken into account."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple, Self

from memory.readers.reading import ColumnType, Value
from memory.readers.tables import dates, numbers

Row = list[str]

YEAR = re.compile(r"(?:19|20)\d\d")
_MISSING = re.compile(
    r"|[$£€¥]? ?[-–—―−.:?]+%?|n[/.]?a\.?|nan|null|none|nil|#[\w/]+[!?]|#n/[av]", re.IGNORECASE
)
_TRUTHS = dict.fromkeys(["true", "yes", "wahr", "ja", "vrai", "oui"], True) | dict.fromkeys(
    ["false", "no", "falsch", "nein", "faux", "non"], False
)
_LONGEST_VALUE = 60


class Meaning(NamedTuple):
    """Numbers and dates have two conventions each. Under one that does not fit, a cell is None."""

    type: ColumnType | None  # None for an empty cell, or a mark such as "n/a"
    values: tuple[Value, Value] = (None, None)  # point and comma, or day first and month first
    unit: str = ""


class Stored(str):
    """The text of a spreadsheet's cell, whose value the file also holds."""

    __slots__ = ("meaning",)
    meaning: Meaning

    @classmethod
    def of(cls, text: str, type_: ColumnType, value: Value, unit: str = "") -> Self:
        cell = cls(text)
        cell.meaning = Meaning(type_, (value, value), unit)
        return cell


def meaning(cell: str) -> Meaning:
    if isinstance(cell, Stored):
        return cell.meaning
    return _parse(cell) if len(cell) <= _LONGEST_VALUE else Meaning("text")


def spans_rows(cell: str) -> bool:
    """Whether a merged cell is repeated in each of its rows. An amount would be counted twice."""
    return meaning(cell).type != "number" or bool(YEAR.fullmatch(cell))


@lru_cache(maxsize=50_000)
def _parse(cell: str) -> Meaning:
    # NFKC makes full-width digits plain. It would also make 5² into 52.
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)[²³¹⁰-₉]", "^", cell))
    if _MISSING.fullmatch(text):
        return Meaning(None)
    if (truth := _TRUTHS.get(text.lower())) is not None:
        return Meaning("boolean", (truth, truth))
    if number := numbers.parse(text):
        return Meaning("number", *number)
    if date := dates.parse(text):
        return Meaning("date", *date)
    return Meaning("text")
