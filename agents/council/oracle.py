"""Sibyl's line of prophecy."""

import re

from agents.council.routing import by_example
from agents.sitting import Outcome, Sitting
from nexus.errors import ModelError

PROPHECY_LENGTH = 160
PROPHECY_EXAMPLES = (
    (
        "What did the harvest yield?",
        "What was gathered shall be counted, and the ledger will speak.",
    ),
    ("Which river is the longest?", "The old maps shall unfold, and the seeker will know."),
    ("Plan the new bridge.", "Stone upon stone, the far bank draws near."),
    ("Fix my sorting code.", "From the forge's fire, order shall come out of disorder."),
)


def prophesy(sitting: Sitting) -> Outcome:
    """Theatre. It must never fail a run, and never be taken for a finding."""
    messages = by_example(
        sitting,
        "Speak one short, poetic line about each request. Do not answer it.",
        'Prophesy about: "{}"',
        list(PROPHECY_EXAMPLES),
    )
    try:
        spoken = sitting.ask(sitting.citizen.tier, messages, max_tokens=40, temperature=0.5)
    except ModelError:
        return Outcome("She was silent.")
    line = re.split(r"(?<=[.!?])\s|\n", spoken.text)[0].strip('" *')
    unfinished = spoken.truncated and not line.endswith((".", "!", "?"))
    if unfinished or len(line) > PROPHECY_LENGTH or re.search(r"\d", line):
        return Outcome("She was silent.")
    return Outcome(prophecy=line)
