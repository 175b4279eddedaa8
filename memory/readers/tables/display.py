"""Writes a spreadsheet's stored value much as its number format shows it."""

import math
import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from memory.readers.tables.cells import Stored

_LITERAL = re.compile(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|"([^"]*)"|\\(.)|[_*].|([$£¥€₹])')
_AS_EXCEL_ROUNDS = Context(prec=400, rounding=ROUND_HALF_UP)


class _Style(NamedTuple):
    decimals: int | None
    grouping: str
    is_percentage: bool
    unit: str
    leads: bool  # whether the unit comes before the number


def displayed(value: object, number_format: str = "") -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return Stored.of(str(value).upper(), "boolean", value)
    if isinstance(value, int | float):
        if (mask := _mask(number_format)) and value >= 0 and value % 1 == 0:
            return _identifier(int(value), mask)
        return _number(value, _style(number_format)) if math.isfinite(value) else str(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return (
        Stored.of(str(value), "date", value.isoformat()) if isinstance(value, date) else str(value)
    )


def _number(value: float, style: _Style) -> str:
    exact = Decimal(
        f"{value * 100 if style.is_percentage else value:.15g}"
    )  # Excel keeps 15 digits
    shown = exact
    if style.decimals is not None:
        shown = exact.quantize(Decimal(10) ** -style.decimals, context=_AS_EXCEL_ROUNDS)
    text = f"{shown:{style.grouping}f}"
    if style.leads:
        text = f"{'-' * (shown < 0)}{style.unit}{' ' * style.unit.isalpha()}{text.lstrip('-')}"
    else:
        text = f"{text}{' ' * (style.unit != '%')}{style.unit}".strip()
    number = int(exact) if exact == exact.to_integral() and abs(exact) < 2**53 else float(exact)
    return Stored.of(text, "number", number, style.unit)


def _identifier(number: int, mask: list[str]) -> str:
    digits = str(number).zfill(len(mask) - 1)
    extra = len(digits) - len(mask) + 1
    return mask[0] + digits[:extra] + "".join(map(str.__add__, digits[extra:], mask[1:]))


@lru_cache(maxsize=1024)
def _mask(number_format: str) -> list[str]:
    """What stands around each digit of a postcode or an article number, such as `"A-"000-00`."""
    pattern = _LITERAL.sub(lambda literal: " " * len(literal[0]), number_format)
    if "00" not in pattern or not re.fullmatch(r"[-0 ()]+", pattern):
        return []
    cuts = [-1, *(n for n, mark in enumerate(pattern) if mark == "0"), len(pattern)]
    pieces = (number_format[start + 1 : end] for start, end in pairwise(cuts))
    return [_LITERAL.sub(lambda literal: "".join(literal.groups("")), each) for each in pieces]


@lru_cache(maxsize=1024)
def _style(number_format: str) -> _Style:
    positive = number_format.partition(";")[0]
    pattern = _LITERAL.sub(lambda literal: " " * len(literal[0]), positive)
    number = re.search(r"[#0][#0,]*(?:\.([#0]+))?", pattern)
    if not number or re.search(r"[Ee/]|,(?![#0])", pattern):  # general, scientific or scaled
        return _Style(None, "", "%" in pattern, "%" * ("%" in pattern), False)
    before, after = (
        "".join("".join(literal.groups("")) for literal in _LITERAL.finditer(side)).strip(" ()-+")
        for side in (positive[: number.start()], positive[number.end() :])
    )
    return _Style(
        decimals=len(number[1] or ""),
        grouping="," * ("," in number[0]),
        is_percentage="%" in pattern,
        unit="%" if "%" in pattern else before or after,
        leads=bool(before) and "%" not in pattern,
    )
