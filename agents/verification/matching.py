"""Whether two amounts are the same, allowing for scale, rounding, units and signs."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from agents.verification.mentions import Mention
from memory.figures.units import CURRENCIES

ROUNDED = Decimal("0.1")  # the greatest share by which a plain number may have been rounded
ROUGH = Decimal("0.34")  # the same for "about 300" or "$2 million"

_ABOUT = re.compile(
    r"(?:about|around|approx\w*\.?|roughly|some|circa|close to|estimated|[~≈])\s*$", re.I
)
_AGED = re.compile(r"\bage[ds]? (?:of )?$", re.IGNORECASE)
_OVER = re.compile(r"(?:over|above|more than|at least|exceed\w+|upwards of|>)\s*$", re.IGNORECASE)
_UNDER = re.compile(r"(?:nearly|almost|under|below|less than|fewer than|<)\s*$", re.IGNORECASE)


class Window(NamedTuple):
    """The sizes that an amount may be a rounding of."""

    size: Decimal
    low: Decimal
    high: Decimal

    def holds(self, size: Decimal) -> bool:
        return self.low <= size <= self.high


def scales_of(mention: Mention) -> set[int]:
    """Each power of ten that its digits may be meant in."""
    figure = mention.figure
    if figure.scale:
        return {figure.scale} if figure.is_scale_sure else {figure.scale, 0}
    return {0} if figure.unit == "%" or figure.years else {0, *mention.scales}


def sizes(fact: Mention) -> set[Decimal]:
    return {fact.figure.digits.scaleb(scale) for scale in scales_of(fact)}


def windows(claim: Mention, *, is_result: bool = False) -> Iterator[Window]:
    figure, before = claim.figure, claim.before[-20:]
    is_over, is_under = _OVER.search(before), _UNDER.search(before)
    is_hedged = is_over or is_under or _ABOUT.search(before)
    _, digits, last = figure.digits.normalize().as_tuple()
    written = int(figure.digits.as_tuple().exponent)
    # The zeros of 12,000 may stand for anything. Those of 340 are taken at their word.
    is_long = (int(last) >= 2 and len(digits) >= 2) or (is_result and len(digits) >= 6)
    is_round = not written and (is_hedged or is_long)
    step = Decimal(1).scaleb(int(last) if is_round else written)
    most = figure.digits * (ROUGH if is_hedged or figure.scale or is_result else ROUNDED)
    below, above = (
        min(step if is_under else step / 2, most),
        min(step if is_over else step / 2, most),
    )
    if figure.years and not is_hedged:
        below = above = Decimal(0)
    for scale in scales_of(claim):
        yield Window(*((figure.digits + by).scaleb(scale) for by in (0, -below, above)))


def is_same_unit(claim: Mention, fact: Mention) -> bool:
    ours, theirs = claim.figure.unit, fact.figure.unit
    if ours and theirs:
        return ours == theirs
    if ours == "%":
        return bool(fact.cell and fact.cell.may_be_percent)
    if theirs == "%":
        return not claim.figure.scale
    if ours in CURRENCIES and fact.cell:
        return True
    if ours in CURRENCIES and fact.figure.years:
        return False
    # Most texts have some 14, which makes "14 weeks" true only if they speak of the same thing.
    is_common = claim.figure.size < 100 and not _AGED.search(fact.before)
    return not (ours and is_common and claim.wider and claim.wider.isdisjoint(fact.wider))


def is_same_scale(claim: Mention, fact: Mention) -> bool:
    """A table in millions does not agree with one in thousands, though their digits do."""
    is_bare = not (claim.figure.scale or fact.figure.scale or claim.figure.unit == "%")
    is_copied = is_bare and claim.figure.digits == fact.figure.digits
    ours, theirs = claim.scales - {0}, fact.scales - {0}
    return not (is_copied and claim.cell and ours and theirs and ours.isdisjoint(theirs))


def is_same_sign(claim: Mention, fact: Mention) -> bool:
    if claim.is_negative:
        return bool(fact.figure.sign) or fact.tone == "down"
    if not fact.is_negative:
        is_gain = fact.cell and "(loss" in fact.cell.row.text.lower()
        return {claim.tone, "up" if is_gain else fact.tone} != {"up", "down"}
    if claim.figure.sign or claim.tone:
        return claim.tone != "up"
    return bool(fact.cell and not fact.cell.has_mixed_signs)  # "cash payments of 12" for (12)
