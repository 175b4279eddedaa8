"""Dates as people write them. Nothing is filled in from today's date, as dateutil would."""

import re
from datetime import date, datetime, time

from babel.dates import get_month_names

_LANGUAGES = ["sv", "pl", "nl", "pt", "it", "es", "fr", "de", "en_GB", "en"]
MONTHS = {
    name.lower().rstrip("."): number
    for language in _LANGUAGES
    for width in ("wide", "abbreviated")
    for number, name in get_month_names(width, locale=language).items()
}

_TIME = re.compile(
    r"(?:T|,? (?:at )?)(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?([AaPp][Mm])?"
    r" ?(Z|UTC|GMT|[-+]\d\d:?\d\d)?$"
)
_NAME, _DAY = r"(?P<month>[^\W\d]+)\.?", r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>[12]\d{3})"
_ANY_YEAR = r"(?P<year>(?:[12]\d)?\d\d)"
_WEEKDAY = r"(?:[^\W\d]+,? )?"
_CERTAIN = [
    re.compile(spelling)
    for spelling in (
        rf"{_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"{_YEAR}[年년] ?(?P<month>\d\d?)[月월](?: ?(?P<day>\d\d?)[日일])?",
        # With points the day comes first. Short years need padding, or "1.2.10" would be a date.
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"{_WEEKDAY}{_DAY}(?: de | of |[-/ ])?{_NAME}(?: de |,? |[-/])?{_ANY_YEAR}",
        rf"{_WEEKDAY}{_NAME}[- ]{_DAY}(?:,? |-){_YEAR}",
        rf"{_YEAR}[- ]{_NAME}(?:[- ]{_DAY})?",
        rf"{_YEAR}[-/M](?P<month>\d\d)",
        rf"(?P<month>\d\d?)/{_YEAR}",
        rf"{_NAME}[- ]{_YEAR}",
    )
]
_EITHER_ORDER = re.compile(rf"(\d\d?)([-/])(\d\d?)\2{_ANY_YEAR}")


def parse(text: str) -> tuple[tuple[str | None, str | None], str] | None:
    """The date if the day comes first, the date if the month does, and "month" if it has no day."""
    clock = _TIME.search(text)
    text = text[: clock.start()] if clock else text
    if match := _EITHER_ORDER.fullmatch(text):
        first, _, second, year = match.groups()
        both = _iso(year, second, first, clock), _iso(year, first, second, clock)
        return (both, "") if any(both) else None
    for spelling in _CERTAIN:
        if match := spelling.fullmatch(text):
            day = match.groupdict().get("day")
            if iso := _iso(match["year"], match["month"], day or "1", clock):
                return (iso, iso), "" if day else "month"
    return None


def _iso(year: str, month: str, day: str, clock: re.Match[str] | None) -> str | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # as POSIX has it
    try:
        on = date(century + int(year), MONTHS.get(month.lower()) or int(month), int(day))
        return (datetime.combine(on, _time(clock)) if clock else on).isoformat()
    except ValueError:
        return None


def _time(clock: re.Match[str]) -> time:
    hours, minutes, seconds, half, zone = clock.groups("")
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    return time.fromisoformat(f"{hour:02}:{minutes}{seconds}{'Z' if zone.isalpha() else zone}")
