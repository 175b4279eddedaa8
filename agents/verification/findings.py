"""What was found out about one figure, in words for people and for models."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.verification.ledger import Origin, Search, Source
from agents.verification.mentions import Mention

QUOTE_LENGTH = 300
UNKNOWN = "It is not in the sources."


@dataclass(frozen=True)
class Finding:
    claim: Mention
    origin: Origin | None = None  # None: it is untraced
    facts: Sequence[Mention] = ()  # that bear it out, best first; for a result, its operands'
    quote: str = ""  # the sentence or row that holds it, or the sum that gives it
    reason: str = ""  # why it is untraced

    @classmethod
    def of(cls, claim: Mention, search: Search, sources: Sequence[Source]) -> "Finding":
        if search.found:
            source = sources[search.found[0].source]
            quote = "" if source.origin == "note" else quote_of(search.found[0])
            return cls(claim, source.origin, search.found, quote)
        if not search.miss or sources[search.miss.source].origin == "note":  # never quoted
            return cls(claim, reason=UNKNOWN)
        where = label_of(search.miss) or quote_of(search.miss)
        found = f'{search.miss.figure.text} in "{where}"'
        return cls(claim, reason=f"It has the wrong {search.fault}: the sources have {found}.")

    @property
    def span(self) -> tuple[int, int]:
        return self.claim.figure.start, self.claim.figure.end

    @property
    def text(self) -> str:
        return self.claim.figure.text

    @property
    def sources(self) -> list[int]:
        """Their places in the tracer's list."""
        return list(dict.fromkeys(fact.source for fact in self.facts))


def label_of(fact: Mention) -> str:
    """The row and column of a figure in a table."""
    labels = [fact.cell.row.text, fact.cell.column.text] if fact.cell else []
    return ", ".join(filter(None, labels))[:QUOTE_LENGTH]


def quote_of(fact: Mention) -> str:
    start = max(fact.quote.find(fact.figure.text) - QUOTE_LENGTH * 2 // 3, 0)
    return fact.quote[start if len(fact.quote) > QUOTE_LENGTH else 0 :][:QUOTE_LENGTH].strip()
