"""Dates as texts give them: "2024", "2024-03" or "2024-03-05", which sort as strings.

An empty string is a date that nobody knows.
"""

import calendar
from contextlib import suppress
from datetime import date

import regex
from django.utils import timezone

from projects.errors import Refusal

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = (
    r"(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>1\d{3}|2[01]\d\d)"
_WEEKDAY = r"(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? )?"
_MONTH_OR_DAY = (
    rf"{_WEEKDAY}(?:{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)|(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}"
    rf"|(?P<either>\d\d?/\d\d?)/{_YEAR}|(?:{_DAY} (?:of )?{MONTH}|{MONTH}(?: {_DAY})?),? {_YEAR})"
)
DATE = rf"(?i:{_MONTH_OR_DAY}|{_YEAR})(?!\w|[.,]\d)"
_DATE = regex.compile(DATE)

# Only a date that stands as the document's own: labelled, alone on a line, or in a dateline.
_LABEL = r"(?:dated?|sent|published|issued|(?:last )?updated|(?<=^\W*)as of)(?: on)?"
_EVENT = r"\b(?:was|born|died|founded|established|due|deadline|effective|expires)\b"
_OWN = regex.compile(
    rf"(?im)(?:^|[.|·(] ?)[\W_]*{_LABEL}[\s:*_]{{1,6}}(?P<own>{_MONTH_OR_DAY})"
    rf"|^(?:(?:(?!{_EVENT})[^\n\d.]){{1,60}}[,(—–|·-] ?|[^\w\n]*)(?P<own>{_MONTH_OR_DAY})"
    r"(?:[.*_)]*[ \t]*$|\)? ?(?:[—–|·:/(]|- )(?! ?(?:\w+,? ){1,2}\d{4}))"  # not a span of dates
)
_IN_FILE_NAME = regex.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
OPENING = 300  # characters


def parse(written: str) -> str:
    found = _DATE.fullmatch(written)
    if not found:
        return ""
    year, month, day = found["year"], found["month"] or "", found["day"]
    if found["either"]:
        month, day = sorted(found["either"].split("/"), key=int)
        if int(month) < int(day) <= len(_MONTHS):  # 3/4/2024: only the year is certain
            return str(year)
    if month.isalpha():
        month = str(_MONTHS.index(month[:3].casefold()) + 1)
    with suppress(Refusal):
        return checked("-".join(f"{int(part):02}" for part in (year, month, day) if part))
    return ""


def checked(text: str) -> str:
    """A date that a person typed."""
    with suppress(ValueError):
        if not text or (regex.fullmatch(r"[12]\d{3}(-\d\d){0,2}", text, regex.A) and last(text)):
            return text
    raise Refusal(f"{text[:20]} is not a date. Write it as 2024-03-05, 2024-03 or 2024.")


def first(period: str) -> str:
    return f"{period}-01-01"[:10]


def last(period: str) -> str:
    """The last day of a year or a month."""
    year, month, day = [*map(int, period.split("-")), None, None][:3]
    assert year
    month = 12 if month is None else month
    return date(
        year, month, calendar.monthrange(year, month)[1] if day is None else day
    ).isoformat()


def are_in_order(since: str, until: str) -> bool:
    return not until or since <= last(until)


def today() -> str:
    return timezone.now().date().isoformat()


def spoken(period: str) -> str:
    year, month, day = [*period.split("-"), "", ""][:3]
    return " ".join(
        filter(None, [day.lstrip("0"), month and calendar.month_abbr[int(month)], year])
    )


def of_document(name: str, opening: str) -> str:
    """The date that a document gives itself. Several different ones make a chronology, not that."""
    given = {parse(each["own"]) for each in _OWN.finditer(opening) if each.start() < OPENING}
    given = given or set(map(parse, _IN_FILE_NAME.findall(name)))
    return given.pop() if len(given) == 1 else ""
