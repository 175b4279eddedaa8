"""Numbers as people write them: 1,234.50, 1.234,50 €, (814,38), 12 %."""

import math
import re

from babel.numbers import list_currencies

from memory.readers.tables.dates import MONTHS

Number = int | float

_CURRENCY = r"(?:[A-Z]{0,2}\$|[£¤¥\u20a0-\u20c0]|[A-Z]{3}|kr\.?)"
_NUMBER = re.compile(
    rf"(?P<before>[-+(△▲]? ?(?P<currency>{_CURRENCY})? ?[-+(]? ?)"
    r"(?P<digits>[.,]?\d+(?:[.,' ]\d+)*)(?P<exponent>[eE][-+]?\d{1,3})?"
    r"(?P<closing> ?\)|-|[.,]-)?"
    rf"(?P<unit> ?(?:{_CURRENCY}|[%‰円元]|°[CF]?|[kKM]|bn?|[kmc]?[gm]))?"
    r"(?P<last>\))?",
    re.ASCII,
)
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})")
_POINT, _COMMA = (
    re.compile(
        rf"(?P<whole>0?|[1-9]\d*|[1-9]\d{{0,2}}(?P<gap>[{group}' ])(?:\d{{3}}(?P=gap))*\d{{3}}"
        rf"|[1-9]\d{{0,2}}{lakhs})(?:[{mark}](?P<fraction>\d+))?"
    )
    # India groups by two above the first thousand, but only with commas: 10.10.10.100 is no number.
    for mark, group, lakhs in [(".", ",", r"(?:,\d\d)+,\d{3}"), (",", ".", "")]
)
_CODES = list_currencies()
_POINT_CURRENCIES = {"$", "US$", "£", "¥", "₹", "円"}
_EXACT_DIGITS = 15  # a longer whole number is an identifier, which a float would round


def parse(text: str) -> tuple[tuple[Number | None, Number | None], str] | None:
    """The value with a decimal point, the value with a decimal comma, and the unit."""
    if _PLAIN.fullmatch(text):
        return (int(text), int(text)), ""
    match = _NUMBER.fullmatch(re.sub("[−–]", "-", text).replace("’", "'"))
    if not match or not _is_quantity(match):
        return None
    is_negative = match["closing"] == "-" or any(sign in match["before"] for sign in "-(△▲")
    point, comma = (_value(style, match, -1 if is_negative else 1) for style in (_POINT, _COMMA))
    if point is None and comma is None:
        return None
    unit = f"{match['currency'] or ''} {(match['unit'] or '').strip()}".strip()
    if unit in _POINT_CURRENCIES and point is not None and point != comma and "," in text:
        comma = None
    return (point, comma), unit


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(f"{_CURRENCY}|[円元]", unit))


def _is_quantity(match: re.Match[str]) -> bool:
    text, currency, unit = match[0], match["currency"] or "", match["unit"] or ""
    if text.count("(") != text.count(")") or unit.strip().lower() in MONTHS:
        return False
    if re.fullmatch(r"\+[\d ]{9,}", text):  # a telephone number
        return False
    if re.fullmatch("[A-Z]{3}", currency):  # "SKU 12", "ALL-12" and "AMD64" are labels
        return currency in _CODES and any(mark in text for mark in " .,")
    return not re.fullmatch("[A-Z]{3}", unit) or unit in _CODES


def _value(style: re.Pattern[str], match: re.Match[str], sign: int) -> Number | None:
    if not (parts := style.fullmatch(match["digits"])):
        return None
    whole = re.sub(r"\D", "", parts["whole"])
    if parts["fraction"] or match["exponent"]:
        value = float(f"0{whole}.{parts['fraction'] or 0}{match['exponent'] or ''}")
        return sign * value if math.isfinite(value) else None
    return sign * int(whole) if len(whole) <= _EXACT_DIGITS else None
