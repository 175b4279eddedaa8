"""How a question is put to a model, by what it asks for.

Small models follow examples far better than rules. These are a fixed prefix, so they are cached.
"""

import re
from typing import NamedTuple

from agents.evidence import Evidence
from agents.prompts import Exchange, Source, quoted
from agents.reading import QUESTION_LENGTH, excerpts

SAY_SO = "If the documents do not say, say so."
SHOW_THE_SUM = "If this needs a calculation, write it out with an equals sign."

LOOK_UPS = (
    Exchange(
        "harbour.pdf, Repairs: The quay was rebuilt in 1988 after a storm, by the Dutch firm "
        "Veldmark.\n\nQuestion: Who rebuilt the quay?",
        "The quay was rebuilt by the Dutch firm Veldmark.",
    ),
    Exchange(
        "club.md, Rules: A locker is emptied at the end of March, unless its holder renews it. "
        "There are 25 lockers.\n\nQuestion: When do I lose my locker?",
        "A locker is emptied at the end of March, unless its holder renews it.",
    ),
)
CALCULATIONS = (
    Exchange(
        'Document [1] orchard.csv:\n"""\n| Crop | 2012 | 2011 |\n| Pears | 540 | 480 |\n'
        '| Plums | 75 | 90 |\n"""\n\nWhat was the percentage change in pears?',
        "Pears went from 480 in 2011 to 540 in 2012, so the change is (540 - 480) / 480 = 12.5%.",
    ),
    Exchange(
        'Document [1] choir.txt:\n"""\nThe choir bought 12 robes at $35 each, and paid $18 for '
        'delivery.\n"""\n\nWhat did the choir spend in total?',
        "It bought 12 robes at $35 and paid $18 for delivery, so it spent 12 * $35 + $18 = $438.",
    ),
)

_WANTS_A_SUM = re.compile(
    r"\b(?:in total|total (?:cost|of|for|number)|altogether|combined|sum of|average|difference"
    r"|(?:percent(?:age)?|the) (?:change|increase|decrease|growth)|ratio of|calculate|work out"
    r"|by how m(?:uch|any)|how m(?:uch|any)(?: \w+)? (?:more|less|fewer|higher|lower|longer))\b",
    re.IGNORECASE,
)
_WANTS_MORE = re.compile(
    r"\b(?:explain|describe|list|outline|compare|discuss|tell me|overview|in detail|steps|options"
    r"|pros|all (?:of )?the|what (?:does|do) .{1,60} say|how (?:do|can|should) (?:I|we|you)"
    r"|should (?:I|we)|policy|procedure|write|draft|translate)\b|\?.+\?|,? and (?:wh|how)",
    re.IGNORECASE | re.DOTALL,
)


class Manner(NamedTuple):
    question: str
    sources: list[Source]
    examples: tuple[Exchange, ...] = ()


def is_a_calculation(question: str, evidence: Evidence) -> bool:
    has_figures = any(re.search(r"\d", hit.text) for hit in evidence.passages)
    return has_figures and bool(_WANTS_A_SUM.search(question))


def plainly(question: str, evidence: Evidence) -> Manner:
    return Manner(question, list(map(quoted, evidence.passages)))


def manner_of(question: str, evidence: Evidence) -> Manner:
    whole, reading = plainly(question, evidence), evidence.reading
    if is_a_calculation(question, evidence):
        if reading:  # only small models have a reader, and only they need examples
            return whole._replace(examples=CALCULATIONS)
        return whole._replace(question=f"{question}\n\n{SHOW_THE_SUM}")
    is_open = len(question) > QUESTION_LENGTH or _WANTS_MORE.search(question)
    if is_open or not reading or not reading.is_legible:
        return whole
    sources = [Source(*each, is_excerpt=True) for each in excerpts(reading, evidence.passages)]
    caution = "" if reading.is_sure else f"\n{SAY_SO}"
    return Manner(f"Question: {question}{caution}", sources, LOOK_UPS)
