"""Traces a figure to a calculation that the text shows, whose operands are themselves traced."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from agents.verification import matching
from agents.verification.arithmetic import slips, stated_result
from agents.verification.expressions import Expression, expressions, in_full
from agents.verification.findings import UNKNOWN, Finding
from agents.verification.ledger import Ledger, Search
from agents.verification.mentions import NOTHING, Mention, words_of
from agents.verification.prose import is_time
from memory.figures import figures

NEAR = 6  # figures on each side of a sum, among which its result may stand
MOST_OPERANDS = 4  # of a sum told in words: among more, nearly any number is some result
FACTORS = frozenset([2, 4, 7, 10, 12, 24, 52, 60, 100, 360, 365, 1000, 1_000_000])

_WORKED_OUT = re.compile(
    r"\b(?:total|sum|(?:al)?together|combin|overall|average|mean|differ|chang|remain|left|leav[ei]"
    r"|(?:in|de)creas|ris[ei]|rose|gr[eo]w|declin|drop|f[ae]ll|reduc|sav[ei]|gap|extra|share|ratio|percent"
    r"|(?:both|all|each|per|than|more|less|fewer|up|down|so|that|this|therefore|thus|answer)\b)",
    re.IGNORECASE,
)


class Result(NamedTuple):
    values: list[Fraction]
    shown: str
    facts: Sequence[Mention] = ()
    is_ratio: bool = False

    def gives(self, claim: Mention, *, is_signed: bool = True) -> bool:
        figure = claim.figure
        if figure.kind != "amount":
            return False
        scales = {0}.union(*map(matching.scales_of, self.facts))
        if figure.unit == "%":
            scales = {0, 2}
        elif self.is_ratio:
            scales |= {2}
        for value in self.values:
            is_wrong_way = value > 0 if claim.is_negative else value < 0 and claim.tone == "up"
            if is_signed and is_wrong_way:
                continue
            size = abs(Decimal(value.numerator) / value.denominator)
            windows = matching.windows(claim, is_result=True)
            if any(window.holds(size.scaleb(n)) for window in windows for n in scales):
                return True
        return False


def trace_calculations(
    text: str, findings: list[Finding], ledger: Ledger, question: str
) -> list[Finding]:
    working = _Working(text, findings, ledger, question)
    for expression in expressions(question, figures(question)):
        working.credit(
            Result(expression.values(), question[slice(*expression.span)]), range(len(findings))
        )
    for expression in expressions(text, [finding.claim.figure for finding in findings]):
        working.follow(expression)
    working.follow_words()
    return working.findings


class _Working:
    def __init__(self, text: str, findings: list[Finding], ledger: Ledger, question: str) -> None:
        self.text, self.findings, self.ledger = text, list(findings), ledger
        self.question, self.asked = question, words_of(question)
        self.starts = [finding.claim.figure.start for finding in findings]
        self.slips = {slip.start: slip.correct for slip in slips(text)}
        self.results: dict[Decimal, Finding] = {}  # so far, by their digits
        self.last: Result | None = None
        self.in_sums: set[Mention] = set()
        for n, finding in enumerate(findings):
            if correct := self.slips.get(self.starts[n]):
                self.findings[n] = Finding(
                    finding.claim, reason=f"The calculation gives {correct}."
                )

    def follow(self, expression: Expression) -> None:
        places = [bisect_left(self.starts, each.start) for each in expression.operands]
        values, shown = expression.values(), self.text[slice(*expression.span)]
        last, self.last = self.last, None
        if expression.shape != "n-n":  # which may be a range
            self.in_sums.update(self.findings[n].claim for n in places)
        is_restated = last and values and expression.before and expression.before[-1].shape == "="
        if (
            last
            and is_restated
            and any(abs(values[0] - each) <= abs(each) / 200 for each in last.values)
        ):
            # The middle of "(50 - 40) / 40 = 10 / 40 = 25%".
            operands = [self._or_result(self.findings[n], last) for n in places]
            result = last
        else:
            operands = self._operands(expression, places)
            facts = [fact for each in operands for fact in each.facts[:1]]
            divisors = operands[expression.shape.partition("/")[0].count("n") :]
            is_ratio = any(each.facts for each in divisors)
            result = Result(values, shown, facts, is_ratio)
        if not all(each.origin for each in operands):
            return
        near = [
            *range(max(places[0] - NEAR, 0), places[0]),
            *range(places[-1] + 1, min(places[-1] + 1 + NEAR, len(self.starts))),
        ]
        is_equated = any(
            token.shape == "=" for token in expression.after[:1] + expression.before[-1:]
        )
        stated = stated_result(expression)
        if self.credit(result, near, stated.start if stated else None) or is_equated:
            self.last = result
            for n, operand in zip(places, operands, strict=True):
                self.findings[n] = operand

    def credit(self, result: Result, places: Sequence[int], stated: int | None = None) -> bool:
        """Whether some figure in these places is the result."""
        is_found = False
        for n in places:
            finding = self.findings[n]
            if self.starts[n] not in self.slips and result.gives(finding.claim):
                is_found = True
                if not finding.origin or self.starts[n] == stated:
                    self.findings[n] = Finding(
                        finding.claim, "calculation", result.facts, result.shown
                    )
                    self.results[finding.claim.figure.digits] = self.findings[n]
        return is_found

    def follow_words(self) -> None:
        """A result that is repeated, or stands beside its operands: "40 to 50, up 25%"."""
        for n, finding in enumerate(self.findings):
            claim = finding.claim
            if finding.origin or self.starts[n] in self.slips or is_time(claim.figure):
                continue
            earlier = self.results.get(claim.figure.digits)
            if (
                earlier
                and earlier.claim.figure.scale in (0, claim.figure.scale)
                and earlier.claim.figure.unit in ("", claim.figure.unit, "$")
            ):
                self.findings[n] = replace(earlier, claim=claim)
            elif not re.search(r"=\s*$", claim.before):
                for result in _simple_results(claim, self._beside(n)):
                    if result.gives(claim, is_signed=False):
                        self.findings[n] = Finding(claim, "calculation", result.facts, result.shown)
                        break

    def _beside(self, n: int) -> list[Finding]:
        """The traced amounts of the same sentence, and of the one before if it draws on that."""
        quote = self.findings[n].claim.quote
        after = [each for each in self.findings[n + 1 : n + NEAR] if each.claim.quote == quote]
        near = [*reversed(self.findings[max(n - NEAR, 0) : n]), *after]
        near = [each for each in near if each.claim not in self.in_sums]
        if not _WORKED_OUT.search(f"{quote} {self.question}"):
            near = [each for each in near if each.claim.quote == quote]
        near.sort(key=lambda each: each.claim.quote != quote)
        amounts = (
            each
            for each in near
            if each.claim.figure.kind == "amount" and not is_time(each.claim.figure)
        )
        return [
            each
            for each in amounts
            if each.origin or (each.claim.figure.is_spelt and each.claim.figure.size <= 12)
        ][:MOST_OPERANDS]

    def _or_result(self, finding: Finding, result: Result) -> Finding:
        return (
            finding
            if finding.origin
            else Finding(finding.claim, "calculation", result.facts, result.shown)
        )

    def _search(self, operand: Mention) -> Search:
        """To go with a table in thousands, $1.2 million is written as 1,200."""
        said = operand.wider | self.asked
        operand = replace(operand, years=NOTHING, words=said, wider=said)
        search = self.ledger.search(operand, as_operand=True)
        if search.found or search.miss or operand.figure.scale:
            return search
        rescaled = self.ledger.search(replace(operand, scales=frozenset([3, 6])), as_operand=True)
        sizes = {operand.figure.digits.scaleb(scale) for scale in (3, 6)}
        return Search([fact for fact in rescaled.found if fact.figure.size in sizes])

    def _operands(self, expression: Expression, places: list[int]) -> list[Finding]:
        """A sum draws on several rows and years, so one operand in its place is enough."""
        shape, operands, is_in_place = expression.shape, [], False
        neighbours = [shape[max(n - 1, 0) : n + 2] for n, each in enumerate(shape) if each == "n"]
        for n, around in zip(places, neighbours, strict=True):
            claim = self.findings[n].claim
            size = claim.figure.size
            is_factor = re.search(r"[*/^]n|n\*", around) and (
                size in FACTORS or size == len(places) - 1 or size == shape.count("+") + 1
            )
            search = self._search(claim)
            if earlier := self.results.get(claim.figure.digits):
                operands.append(replace(earlier, claim=claim))
                is_in_place = True
            elif (is_factor or size in (0, 1)) and not (
                search.found
                and claim.wider & search.found[0].wider
                and not claim.figure.text.isdecimal()
            ):
                operands.append(
                    Finding(claim, "calculation", quote=self.text[slice(*expression.span)])
                )
            else:
                is_in_place = is_in_place or bool(search.found)
                lenient = search._replace(
                    found=search.found or ([search.miss] if search.miss else [])
                )
                operands.append(Finding.of(claim, lenient, self.ledger.sources))
        return (
            operands if is_in_place else [Finding(self.findings[places[0]].claim, reason=UNKNOWN)]
        )


def _simple_results(claim: Mention, operands: list[Finding]) -> Iterator[Result]:
    is_average = re.search("average|mean", claim.quote, re.IGNORECASE)
    listed = [each.claim.figure for each in operands if not each.claim.figure.is_spelt]
    if len(listed) > 2 and len({each.unit for each in listed}) == 1:
        total, shown = (
            sum(map(in_full, listed), Fraction()),
            " + ".join(each.text for each in listed),
        )
        facts = [fact for each in operands for fact in each.facts[:1]]
        if facts and (listed[0].unit == "%") == (claim.figure.unit == "%"):
            yield Result([total], shown, facts)
            if is_average:
                yield Result([total / len(listed)], f"({shown}) / {len(listed)}", facts)
    for first, second in permutations(operands, 2):
        x, y = first.claim.figure, second.claim.figure
        a, b, facts = in_full(x), in_full(y), [*first.facts[:1], *second.facts[:1]]
        if not (a and b and facts):
            continue
        if claim.figure.unit == "%" and x.unit == y.unit != "%":
            yield Result([(a - b) / b], f"({x.text} - {y.text}) / {y.text}", facts)
            yield Result([a / b], f"{x.text} / {y.text}", facts)
        elif (
            x.unit == y.unit
            and x.is_spelt == y.is_spelt
            and (x.unit == "%") == (claim.figure.unit == "%")
        ):
            yield Result([a + b], f"{x.text} + {y.text}", facts)
            yield Result([a - b], f"{x.text} - {y.text}", facts)
            if is_average:
                yield Result([(a + b) / 2], f"({x.text} + {y.text}) / 2", facts)
        elif claim.figure.unit != "%":
            yield Result([a * b], f"{x.text} × {y.text}", facts)
            yield Result([a / b], f"{x.text} / {y.text}", facts)
