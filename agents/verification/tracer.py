"""Traces each figure of an answer to a source, or to a calculation on figures that have one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agents.verification.calculations import trace_calculations
from agents.verification.findings import Finding
from agents.verification.ledger import Ledger, Source
from agents.verification.mentions import Mention
from agents.verification.reading import read
from agents.wording import without_code

SMALL_COUNT = 12
QUESTION_LENGTH = 400

_MARK = re.compile(r"\[\^?\d{1,3}(?:[,–-] ?\d\d?){0,9}\]")
_QUOTED_AMOUNT = re.compile(  # backticks do not make it code
    r"(?<![`\w])`([$€£¥₹]\d[\d,.]+(?: ?[A-Za-z]+)?|\d[\d.]*%|\d{1,3}(?:,\d{3})+(?:\.\d+)?)`(?!`)"
)
_LIST_NUMBER = re.compile(
    r"^[ \t>#*]{0,12}\(?(\d{1,3})(?:\.\d{1,2}){0,3}[.):](?=\**[ \t]+\S)", re.MULTILINE
)
_THOSE_YEARS = re.compile(r"\b(?:the|these|those|both|all|last|past|over|across) $", re.IGNORECASE)
_NOT_CLAIMS = re.compile(
    r"^#+ \d[\d.]* |\b(?:here are|the following) (?:the )?(?:[2-9]|10)(?= [^\n\d.]{1,60}:)"
    r"|\b(?:steps?|pages?|pp?\.|slides?|documents?|sources?|passages?|options?)"
    r" \d{1,4}\b(?![.,]\d|%)"
    r"|(?<=[:;,] )\(\d\)(?= [^\W\d])|(?<=and )\(\d\)(?= [^\W\d])"
    r"|https?://[^\s)]+|(?<=\]\()[^\s)]+|\b[\w-]{1,80}\.(?:pdf|docx?|xlsx?|pptx?|csv|txt|md)\b",
    re.MULTILINE | re.IGNORECASE,
)


class Tracer:
    """Reads the sources once, for any number of texts."""

    def __init__(self, sources: Sequence[Source], question: str = "") -> None:
        self.sources, self._question = sources, question[-QUESTION_LENGTH:]
        self._ledger = Ledger(sources)

    def trace(self, text: str) -> list[Finding]:
        """One finding for each figure that the text asserts, in order."""
        text = _assertions(text)
        findings = [self._find(claim) for claim in read(text, self._question)]
        findings = trace_calculations(text, findings, self._ledger, self._question)
        return [each for each in findings if self._is_claim(each)]

    def _find(self, claim: Mention) -> Finding:
        search = self._ledger.search(claim)
        if not search.found and claim.figure.parts and not self._has_lookalike(claim):
            parts = [
                self._ledger.search(replace(claim, figure=part)) for part in claim.figure.parts
            ]
            search = parts[0] if all(part.found for part in parts) else search
        return Finding.of(claim, search, self.sources)

    def _has_lookalike(self, claim: Mention) -> bool:
        return claim.figure.kind == "identifier" and self._ledger.has_identifier_like(claim.figure)

    def _is_claim(self, finding: Finding) -> bool:
        """A writer counts small things unaided ("two reasons"), and CO2 is only a word."""
        claim, figure = finding.claim, finding.claim.figure
        is_whole_answer = (
            not re.search(r"\w", claim.before + claim.after)
            and claim.quote.strip(" .*") == figure.text
        )
        if claim.figure.is_slight and not is_whole_answer:
            return False
        if finding.origin:
            return True
        if figure.kind == "identifier":
            return sum(map(str.isdigit, figure.text)) > 2 or self._has_lookalike(claim)
        if figure.unit == "year" and (years := sorted(map(int, claim.years_near))):
            return not 0 <= figure.digits - (years[-1] - years[0]) <= 1
        if figure.is_spelt and figure.size <= SMALL_COUNT and not is_whole_answer:
            is_counted = bool(claim.counts) and claim.counts[0] in self._ledger.attribution.counted
            is_period = figure.unit == "year" and _THOSE_YEARS.search(claim.before)
            return is_counted or bool(figure.unit and not is_period)
        return True


def _assertions(text: str) -> str:
    """With all that is no claim blanked out, so that offsets hold."""
    text = _MARK.sub(
        lambda mark: " " * len(mark[0]), without_code(_QUOTED_AMOUNT.sub(r" \1 ", text))
    )
    numbers = _LIST_NUMBER.findall(text)
    if len(numbers) > 1 or all(int(each) <= SMALL_COUNT for each in numbers):
        text = _LIST_NUMBER.sub(_blank, text)  # but "340. They came in May." begins no list
    return _NOT_CLAIMS.sub(_blank, text)


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"\w", "_", match[0])
