"""The Council's calculator: finds a shown sum whose stated result is wrong, and puts it right.

To "correct" a right sum is far worse than to miss a wrong one, so in any doubt a sum stands.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from agents.verification.expressions import Expression, Token, as_printed, expressions, in_full
from agents.wording import without_code
from memory.figures import Figure, figures, has_decimal_commas
from memory.figures.units import KINDS, MEASURES

ROUGHLY = Fraction(5, 100)  # the error that ≈ allows
CUT_SHORT = Fraction(11, 1000)  # that which an operand such as 0.33 brings
LARGEST = 10**24

_CONVERSIONS = (7, 12, 16, 24, 52, 60, 100, 365, 1000, 3600)
_NOT_ASSERTED = re.compile(
    r"\b(?:false|wrong|incorrect|untrue|mistake|error|not (?:true|correct|right)|whether|"
    r"binary|octal|hex\w*|base[- ]\w+|mod|modulo|clock|remainder|left over)\b|^[^.!]*\?$",
    re.IGNORECASE,
)
_PART_OF = re.compile(  # what comes before the tail of a longer sum, or one that is only supposed
    r"\b(?:half|third|quarter|fifth|root|square|cube|log|average|mean)s? of $|[√!'\"“] ?$"
    r"|\b(?:if|suppose|assume|twice|double|triple|half|sqrt|log|ln|sin|cos|tan|choose|negative|than"
    r"|and a|[b-zA-Z]|x [-*]) ?$|\S ?[+×][^=,:;.\n]*$"
)
_GOES_ON = re.compile(
    r"[^\W\d]|[²³!{_:]|\\[a-z]|\.\.| (?:[b-zR]|pi|π|dozen|hundred|squared|cubed|r\d+)\b| ?[π√]"
    r"|(?: [a-z]+)?(?: and)? (?:a half|\d+(?![\d.,]* ?[-+*×x/]))"
)
_IS_SETTLED = re.compile(r"[^\n]*?(?:\n|[.,;!?]\s)|(?:\s*\S+\s){6}")
_FALL = re.compile(r"\b(?:decrease|decline|drop|fall|fell|loss|lower|less|down|reduc|differ)", re.I)


class Slip(NamedTuple):
    start: int  # `text[start:end]` is the wrong result
    end: int
    correct: str


def slips(text: str, finished: bool = True) -> Iterator[Slip]:
    """Until the text is `finished`, a result is judged only once enough has followed it."""
    if not re.search("[=≈]|equals|approx", text):
        return
    text = without_code(text)
    decimal_comma = has_decimal_commas(text)
    for expression in expressions(text, figures(text, decimal_comma)):
        result = stated_result(expression)
        if not result or not (finished or _IS_SETTLED.match(text[result.end : result.end + 200])):
            continue
        values = expression.values()
        is_judged = values and abs(values[0]) < LARGEST and _is_plain(text, expression, result)
        if is_judged and not _may_be_right(text, expression, result):
            correct = _spelt_like(result, _in_terms_of(result, expression), decimal_comma)
            yield Slip(result.start, result.end, correct)


def stated_result(expression: Expression) -> Figure | None:
    """The lone number after its equals sign: in "2 * (3 + 4) = 2 * 7" there is none."""
    shapes = "".join(token.shape for token in expression.after)
    return (
        expression.after[1].figure
        if re.match(r"=n(?!w{0,4}[-+*/^]|[(n])|=n\([wn]w", shapes)
        else None
    )


def _is_plain(text: str, expression: Expression, result: Figure) -> bool:
    """Whether this is a whole sum that the writer means, in units that need no converting."""
    start, _ = expression.span
    before, after = text[max(start - 120, 0) : start], text[result.end : result.end + 120]
    sentence = re.split(r"[.!?]\s|\n", before)[-1] + re.split(r"(?<=[.!?])\s|\n", after)[0]
    previous = expression.before[-1] if expression.before else Token("?", -1, -1, "")
    is_joined = previous.end == start and previous.text not in "\n([=:"
    is_part = previous.shape in "n+-*/^)" or previous.text[-1:].isdigit() or is_joined
    if is_part or _PART_OF.search(before[-60:]) or _GOES_ON.match(after):
        return False
    if result.is_spelt or _NOT_ASSERTED.search(sentence):
        return False
    first, second, *_ = operands = expression.operands
    if "/n/n" in expression.shape or not all(each.is_scale_sure for each in operands):
        return False  # 50 / 1/2, and 2B - 14
    if expression.shape == "n-n" and second.start - first.end == 1 and not result.sign:
        return first.digits > second.digits  # "pages 3-5 = 12" names a range
    if re.search("[-+]", expression.shape) and not re.search(r"[*/]", expression.shape):
        if len({each.unit == "%" for each in operands}) > 1:  # 80 - 25% = 60
            return False
        names = _names(expression.tokens)
        if len(names) == len(operands) and not set(names) & {*_names(expression.after[:3])}:
            return len(set(names)) == 1 and not result.unit  # 3 pens + 2 books = $14
    words = [token.text.strip("/").lower() for token in [*expression.tokens, *expression.after[:5]]]
    units = {each.unit for each in [*operands, result]} | {MEASURES.get(word, "") for word in words}
    kinds = [KINDS[unit] for unit in units if unit in KINDS]
    return len(kinds) == len(set(kinds))


def _names(tokens: list[Token]) -> list[str]:
    """What each number counts, where it says."""
    pairs = pairwise(tokens)
    return [b.text.lower().removesuffix("s") for a, b in pairs if a.figure and b.shape == "w"]


def _may_be_right(text: str, expression: Expression, result: Figure) -> bool:
    shape, operands = expression.shape, expression.operands
    values = expression.values()
    for n, token in enumerate(expression.tokens):  # "Day 1 - 5 + 3 = 8": that dash is no minus
        rest = expression._replace(tokens=expression.tokens[n + 1 :])
        if token.text in ("-", "–") and len(rest.operands) > 1:
            values += rest.values()
    if "%" in {each.unit for each in operands} and re.search("[-+]", shape):
        values += [in_full(operands[0]) * (1 + way * in_full(operands[1])) for way in (1, -1)]

    factors = [Fraction(1), Fraction(1, 10**result.scale)]
    if result.unit == "%" or "/" in shape:
        factors.append(Fraction(100))
    if not any(each.scale for each in operands):  # they may come from a table in thousands
        factors += [Fraction(1000) ** power for power in (-2, -1, 1, 2, 3)]
    if result.unit in KINDS and result.unit not in {each.unit for each in operands}:
        factors += [Fraction(each) ** way for each in _CONVERSIONS for way in (1, -1)]

    stated, (start, _) = as_printed(result), expression.span
    is_unsigned = result.sign == "()" or _FALL.search(text, max(start - 60, 0), result.end + 30)
    slack = ROUGHLY if expression.after[0].text not in ("=", "equals") else Fraction(0)
    if re.search(r"[*/^]", shape) and any(map(_is_cut_short, operands)):
        slack = max(slack, CUT_SHORT)
    step = Fraction(10) ** int(result.digits.as_tuple().exponent)
    round_step = Fraction(10) ** int(result.digits.normalize().as_tuple().exponent)
    for value, factor in ((value * factor, factor) for value in values for factor in factors):
        error = abs(abs(value) - abs(stated)) if is_unsigned else abs(value - stated)
        is_rounded = (round_step >= 100 or factor >= 1000) and error <= min(
            round_step / 2, abs(value) / 200
        )
        if (error < step and (stated or factor == 1)) or error <= slack * abs(value) or is_rounded:
            return True
    names, counted = _names(expression.tokens), _names(expression.after[:3])
    is_other_thing = bool(names and counted) and counted[0] not in names
    return is_other_thing and bool(values[0]) and stated % values[0] == 0  # 2 boxes * 3 = 72 eggs


def _is_cut_short(operand: Figure) -> bool:
    whole, _, decimals = str(operand.digits).partition(".")
    is_recurring = re.search(r"(?:33|6[67]|^314)$", whole + decimals)
    return len(decimals) > 2 or bool(is_recurring and (decimals or operand.unit == "%"))


def _in_terms_of(result: Figure, expression: Expression) -> Fraction:
    """The true value, in the stated result's scale."""
    value, operands = expression.values()[0], expression.operands
    if result.unit == "%":
        is_per_hundred = any(
            each.digits == 100 and not each.unit for each in operands[-1:] + operands[:1]
        )
        is_bare = not re.search("[*/]", expression.shape) and not any(e.unit for e in operands)
        return value if is_bare or (is_per_hundred and "*" in expression.shape) else value * 100
    is_scaled = result.is_scale_sure and any(each.scale for each in operands)
    return value / 10**result.scale if is_scaled else value


def _spelt_like(result: Figure, value: Fraction, decimal_comma: bool) -> str:
    places = max(-int(result.digits.as_tuple().exponent), 0)
    exact = next((n for n in range(places, 5) if (value * 10**n).denominator == 1), None)
    if exact is None:
        places = max(places, 1 if result.unit == "%" else 2)
        while places < 12 and abs(value) * 10**places < 10:
            places += 1
    else:
        places = (
            2 if exact == 1 and not result.scale and KINDS.get(result.unit) == "money" else exact
        )
    size = Decimal(int(abs(value) * 10**places + Fraction(1, 2))).scaleb(-places)
    written = re.fullmatch(r"(\D*?)(\.?\d(?:.*\d)?)(\D*)", re.sub(r"[-–−()]", "", result.text))
    assert written
    is_grouped = result.digits < 1000 or not re.match(r"\d{4}", written[2])
    digits = (
        f"{size:,f}" if is_grouped and (size >= 10_000 or result.digits >= 1000) else f"{size:f}"
    )
    if decimal_comma:
        digits = digits.translate(str.maketrans(",.", ".,"))
    minus = "−" if "−" in result.text else "-"
    return f"{minus if value < 0 else ''}{written[1]}{digits}{written[3]}"
