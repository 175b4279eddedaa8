"""Finds amounts: $1,234.50, 1.234,5 €, 12,34,567, (814), -3.2%, 40k, two hundred and five."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from memory.figures.units import CODES, MEASURES, SCALES, SYMBOLS


class Figure(NamedTuple):
    start: int
    end: int
    text: str
    kind: Literal["amount", "date", "identifier"] = "amount"
    digits: Decimal = Decimal(0)  # without sign or scale, and with as many decimals as were written
    scale: int = 0  # a power of ten
    is_scale_sure: bool = True  # 5m may be metres, and "5 to 10 million" may begin at five
    sign: Literal["", "-", "()"] = ""  # brackets are a minus in accounts, and an aside in prose
    unit: str = ""  # "%", a currency or a measure
    is_spelt: bool = False
    keys: tuple[str, ...] = ()  # each way to read a date (2024-03-05, 2024-03, -03-05) or a name
    parts: tuple["Figure", ...] = ()  # "4 200" may be two numbers, and A-320 holds one

    @property
    def size(self) -> Decimal:
        return self.digits.scaleb(self.scale)

    @property
    def is_slight(self) -> bool:
        """Whether it is a turn of phrase more often than a figure, like "one of" or "the first"."""
        is_ordinal = self.text.lower().endswith(("th", "first", "second", "third"))
        return self.is_spelt and (self.size <= 1 or is_ordinal)

    @property
    def years(self) -> frozenset[str]:
        """Those that it may stand for."""
        if self.kind == "date":
            return frozenset(key[:4] for key in self.keys if key[0] != "-")
        is_year = len(self.text) == 4 and self.text.isdecimal() and 1000 <= self.digits < 2200
        return frozenset([self.text] if is_year and not self.unit else [])


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_WORDS = {
    word: first + step * n
    for words, first, step in [(_SMALL, 0, 1), (_TENS, 20, 10), (_ORDINALS, 1, 1)]
    for n, word in enumerate(words.split())
}
_POWERS = {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
_FRACTIONS = {"¼": ".25", "½": ".5", "¾": ".75"}

_UNDER_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})"
    rf"(?:[- ](?:{'|'.join(_SMALL.split()[1:10] + _ORDINALS.split()[:9])}))?"
    rf"|{_SMALL.replace(' ', '|')})\b"
)
_UNDER_1000 = (
    rf"(?:(?:{_UNDER_100}|an?)[- ](?:hundred\b(?: (?:and )?{_UNDER_100})?|dozen\b)|{_UNDER_100})"
)
_POWER = rf"(?:{'|'.join(_POWERS)})\b"
_SPELT = (
    rf"(?:{_UNDER_1000}|(?:half )?a(?= {_POWER}))(?: {_POWER} (?:and )?{_UNDER_1000}){{0,4}}"
    rf"(?: and a half\b)?|(?:{_ORDINALS.replace(' ', '|')})\b"
)
_CURRENCY = rf"(?:\b[A-Z]{{1,2}})?[{SYMBOLS}]|\b(?:{'|'.join(map(re.escape, CODES))})"
_MINUS = r"(?:(?<![\w)\]%.\-–−])[-–]|(?<![\w)\]%])−)"
_DIGITS = (
    r"\d{1,3}(?:,\d{3}){1,7}(?:\.\d{1,12})?|\d\d?(?:,\d\d){1,6},\d{3}(?:\.\d{1,12})?"
    r"|\d{1,3}(?:(?:\.\d{3}){2,7}(?:,\d{1,12})?|\.\d{3},\d\d?)"
    r"|(?<!\d )[1-9]\d{0,2}(?:[ '’\u00a0\u2009\u202f]\d{3}){1,7}(?:[.,]\d\d?)?"
    r"|(?<!\d,)\d{1,24},\d\d?(?![.,]\d)|\d{1,24}(?:\.\d{1,24})?|(?<![\w.)%])\.\d{1,12}"
)
_SCALE = rf"[ \u00a0-]?(?i:{'|'.join(sorted(SCALES, key=len, reverse=True))})(?:(?<=\w{{4}})s)?\b"
_PERCENT = r"[ \u00a0]?(?:\\?%|(?i:per ?cent(?:age points?)?|pct|prozent)\b)"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<minus>{_MINUS})?(?:(?P<currency>{_CURRENCY})[ \u00a0]{{0,2}})?"
    rf"(?P<inner>\()?(?(currency)(?P<late_minus>[-–−])?)"
    rf"(?:(?P<digits>{_DIGITS})(?!\d)(?P<fraction>[¼½¾]|[eE][-+]?\d\d?\b)?"
    rf"|\b(?i:(?=[aefhnostz])(?P<spelt>{_SPELT})))"
    rf"(?P<early_close>\))?(?:(?P<scale>{_SCALE})|(?P<percent>{_PERCENT}))?(?P<close>\))?"
)
_UNIT = re.compile(rf"[ \u00a0-]?(?:([{SYMBOLS}])(?! ?\d)|(°?[A-Za-z]+)\b)")
_RANGE = re.compile(r"[-–—]| – |,? (?:to|and|or) ")
_DECIMAL_COMMA = re.compile(
    r"\d,\d\d?(?![\d,])|\d\.\d{3}(?:\.\d{3}\b| ?€)|\b(?:und|der|wurden?|les|une|los|het|della) "
)
_DECIMAL_POINT = re.compile(r"\d\.\d\d?(?![\d.])|\d,\d{3},\d|\b(?:the|and|was|of) ")


def has_decimal_commas(text: str) -> bool:
    """Whether 1.234 is over a thousand here."""
    commas = len(_DECIMAL_COMMA.findall(text))
    return bool(commas) and commas > len(_DECIMAL_POINT.findall(text))


def amounts(text: str, decimal_comma: bool = False) -> list[Figure]:
    found = [_amount(match, decimal_comma) for match in _AMOUNT.finditer(text)]
    for n in reversed(range(len(found) - 1)):  # "5 to 10 million" gives its unit only once
        low, high = found[n], found[n + 1]
        if _RANGE.fullmatch(text, low.end, high.start) and not (low.scale or low.years):
            is_shared = low.unit != "%" and low.digits < high.digits * 10 and not low.sign
            if is_shared and high.scale:
                found[n] = low._replace(scale=high.scale, is_scale_sure=False)
            elif is_shared and high.unit == "%":
                found[n] = low._replace(unit="%", is_scale_sure=False)
    return found


def _amount(match: re.Match[str], decimal_comma: bool) -> Figure:
    text, (start, end, is_bracketed) = match.string, _extent(match)
    suffix = (match["scale"] or "") if match.end("scale") <= end else ""
    suffix = suffix.strip(" \u00a0-")
    unit = "%" if 0 < match.end("percent") <= end else ""
    if currency := match["currency"] if start <= match.start("currency") else "":
        unit = CODES.get(currency, currency[-1])
    if not unit and (after := _UNIT.match(text, end)):
        unit = after[1] or CODES.get(after[2]) or MEASURES.get(after[2].lower(), "")
    scale = SCALES.get(suffix.lower()) or SCALES.get(suffix.lower().removesuffix("s"), 0)
    if match["spelt"]:
        digits = _spelt_value(match["spelt"], scale).scaleb(-scale).normalize()
        digits = digits if digits % 1 else Decimal(int(digits))
    else:
        digits = _value(match["digits"], match["fraction"] or "", decimal_comma)
    is_negative = start <= match.start("minus") or match["late_minus"]
    return Figure(
        start,
        end,
        text[start:end],
        digits=digits,
        scale=scale,
        is_scale_sure=bool(unit) or suffix.lower() not in ("m", "mm", "b", "k", "mil"),
        sign="-" if is_negative else "()" if is_bracketed else "",
        unit=unit,
        is_spelt=bool(match["spelt"]),
        parts=tuple(_parts(match)),
    )


def _extent(match: re.Match[str]) -> tuple[int, int, bool]:
    """Brackets belong to an amount only in pairs, and never to a year or to words."""
    first, last = match.span("digits") if match["digits"] else match.span("spelt")
    opener = next((name for name in ("inner", "open") if match[name]), None)
    closer = next((name for name in ("early_close", "close") if match[name]), None)
    is_year = re.fullmatch(r"\((?:1\d|20)\d\d\)", match[0])
    if opener and closer and not (is_year or match["spelt"] or match["minus"]):
        is_doubled = match["open"] and match["inner"], match["early_close"] and match["close"]
        return match.start() + bool(is_doubled[0]), match.end() - bool(is_doubled[1]), True
    start = first if match["inner"] else match.start() + bool(match["open"])
    end = match.start(closer) if closer else match.end()
    return start, max(end, last), False


def _value(written: str, ending: str, decimal_comma: bool) -> Decimal:
    marks = re.findall(r"[.,]", written)
    whole, _, rest = written.rpartition(marks[-1]) if marks else (written, "", "")
    if len(marks) == 1 and len(rest) == 3 and 0 < len(whole) <= 3 and int(whole):
        is_grouped = (marks == ["."]) == decimal_comma
    else:
        is_grouped = len(marks) > 1 and len(set(marks)) == 1
    if is_grouped:
        whole, rest = written, ""
    plain = re.sub(r"\D", "", whole) + (f".{rest}" if rest else "")
    if ending in _FRACTIONS:
        return Decimal(plain) + Decimal(_FRACTIONS[ending])
    return Decimal(plain + ending)


def _spelt_value(words: str, scale: int) -> Decimal:
    total = group = Decimal(0)
    for word in re.split("[- ]", words.lower().replace("and a half", "half")):
        if word in _POWERS:
            total, group = total + group.scaleb(_POWERS[word]), Decimal(0)
        elif word in ("hundred", "dozen"):
            group *= 100 if word == "hundred" else 12
        elif word in ("a", "an"):
            group = group or Decimal(1)
        else:
            group += Decimal("0.5") if word == "half" else _WORDS.get(word, 0)
    return total + group.scaleb(scale)


def _parts(match: re.Match[str]) -> Iterator[Figure]:
    if re.fullmatch(r"\d+(?:(?: \d+)+(?:\.\d+)?|,\d\d?)", match["digits"] or ""):
        for part in re.compile(r"[\d.]+").finditer(match.string, *match.span("digits")):
            yield Figure(*part.span(), part[0], digits=Decimal(part[0]))
