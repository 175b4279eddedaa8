"""Finds the figures in a text: amounts, dates, times and identifiers."""

import re
from collections.abc import Iterator
from decimal import Decimal

from memory.figures.amounts import Figure, amounts, has_decimal_commas
from memory.figures.units import CODES
from memory.readers.tables import dates

__all__ = ["MONTH", "Figure", "amounts", "blanked", "figures", "has_decimal_commas"]

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_NAME = rf"(?:(?i:{MONTH})(?<!may)(?<!mar))(?![^\W\d])\.?"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"[12]\d{3}"
_ENDS = r"(?![\d%]|[.,]\d{3}\b|\.\d)"
_DATE = re.compile(
    rf"(?<![^\W\u3040-\u9fff])(?<!\d[.,/])(?:(?P<whole>{_YEAR}([-/.])\d\d?\2\d\d?"
    rf"|\d\d?([-/])\d\d?\3(?:{_YEAR}|\d\d)|\d\d?\.\d\d?\.{_YEAR}|{_YEAR}年\d\d?月(?:\d\d?日)?"
    rf"|\d\d?-{_NAME}-(?:{_YEAR}|\d\d)|{_YEAR}-0\d(?!-)|[01]\d/(?:19|20)\d\d)"
    rf"|(?P<day>{_DAY})(?: of | +)(?P<month>{_NAME})(?:,? +(?P<year>{_YEAR}))?"
    rf"|(?P<month_first>{_NAME})(?: *(?:the )?(?P<day_second>{_DAY})\b{_ENDS}"
    rf"(?: ?, ?| +)?|,? +(?:of )?(?={_YEAR}))(?P<year_last>{_YEAR})?"
    rf"|(?P<foreign>\d\d?(?:er|\.)? (?:de )?[^\W\d]{{3,12}} (?:de )?{_YEAR})"
    rf"|(?:FY ?|F|CY)['’]?(?P<fiscal>(?:19|20)?\d\d)\b"
    rf"|(?P<first>{_YEAR})[-–/](?P<second>\d\d)\b){_ENDS}"
)
_TIME = re.compile(
    r"(?<![\w:.,])(\d\d?)(?::([0-5]\d)(?::[0-5]\d)?|(?:\.([0-5]\d))?(?= ?[ap]\.?m\b))"
    r"(?: ?([ap])\.?m\b)?(?![\d:])",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?<![\w.-])(?:(?:[A-Z][A-Za-z]{0,11}|[a-z]{1,3})(?:_|(?<=[A-Z])-)?\d|\d{1,12}[A-Z]{1,6}\d)"
    r"(?:[A-Za-z\d]|[-_./](?=\d)|-(?=[A-Z]{1,4}\b|[A-Z]+\d)){0,60}"
    r"|(?<![\w.,])(?!\d{1,3}(?:\.\d{3})+\b)\d{1,4}(?:\.\d{1,5}){2,5}"
    r"|(?<![\w.,-])0\d{2,30}(?![.,]?\d)|\d{25,}"
)
_PRICE = re.compile(rf"(?:{'|'.join(map(re.escape, CODES))}|x)\d")


def figures(text: str, decimal_comma: bool | None = None) -> list[Figure]:
    """In order, and none within another. The text itself tells its decimal mark, unless given."""
    decimal_comma = has_decimal_commas(text) if decimal_comma is None else decimal_comma
    found: list[Figure] = []
    for find in (_dates, _times, _identifiers):
        taken = list(find(text))
        found += taken
        text = blanked(text, taken)
    return sorted([*found, *amounts(text, decimal_comma)])


def blanked(text: str, found: list[Figure], filler: str = "_") -> str:
    """As long as the text, so that offsets hold."""
    pieces, position = [], 0
    for figure in found:
        pieces += [text[position : figure.start], filler * (figure.end - figure.start)]
        position = figure.end
    return "".join(pieces) + text[position:]


def _dates(text: str) -> Iterator[Figure]:
    for match in _DATE.finditer(text):
        start, written = match.start(), match[0].rstrip(" ,.")
        if match["second"]:  # the end of 2018-19
            first, second = match["first"], match["second"]
            if int(second) > int(first[2:]) or int(second) <= 12:
                year = f"{int(first[:2]) + (second < first[2:])}{second}"
                yield Figure(
                    *match.span("second"), second, "date", keys=(year, f"{first}-{second}")
                )
        elif keys := _readings(match):
            yield Figure(start, start + len(written), written, "date", keys=keys)


def _readings(match: re.Match[str]) -> tuple[str, ...]:
    if year := match["fiscal"]:
        return (year if len(year) == 4 else f"{19 if year > '68' else 20}{year}",)
    day, year = match["day"] or match["day_second"] or "", match["year"] or match["year_last"]
    month = (match["month"] or match["month_first"] or "")[:3]
    leap_year = 2000
    parsed = dates.parse(
        match["whole"] or match["foreign"] or f"{day} {month} {year or leap_year}".strip()
    )
    if not parsed:
        return ()
    readings, lacks_day = parsed
    start = 4 if month and not year else 0
    return tuple({each[start : 7 if lacks_day else 10]: None for each in readings if each})


def _times(text: str) -> Iterator[Figure]:
    for match in _TIME.finditer(text):
        hour, minutes, half = int(match[1]), match[2] or match[3] or "00", (match[4] or "").lower()
        if hour <= 24:
            hour = hour % 12 + 12 * (half == "p") if half else hour
            keys = (f"{hour}:{minutes}",)
            yield Figure(*match.span(), match[0], "identifier", keys=keys, parts=_numbers(match))


def _identifiers(text: str) -> Iterator[Figure]:
    for match in _IDENTIFIER.finditer(text):
        if not _PRICE.match(match[0]):
            key = re.sub(r"[-_/]|^v(?=\d)", "", match[0].lower())
            yield Figure(*match.span(), match[0], "identifier", keys=(key,), parts=_numbers(match))


def _numbers(within: re.Match[str]) -> tuple[Figure, ...]:
    runs = re.compile(r"\d{1,24}(?:\.\d{1,5})?").finditer(within.string, *within.span())
    return tuple(
        Figure(*run.span(), run[0], digits=Decimal(run[0])) for run in runs if run[0] != "00"
    )
