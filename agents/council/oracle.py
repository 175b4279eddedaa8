"""Sibyl's line of prophecy."""

import re

from agents.prompts import Exchange, build_prompt, clip
from agents.sitting import Outcome, Sitting

# It shares a processor with the answer, so it reads little and says little.
REQUEST_LENGTH = 160
PROPHECY_TOKENS = 14
PROPHECY_LENGTH = 160
FRAME = 'Prophesy about: "{}"'
EXAMPLES = (
    ("What did the harvest yield?", "The ledger shall speak of grain."),
    ("Which river is the longest?", "Old maps shall unfold."),
    ("Plan the new bridge.", "The far bank draws near."),
    ("Fix my sorting code.", "The forge shall bring order."),
)


def prophesy(sitting: Sitting) -> Outcome:
    """Theatre, which must never be taken for a finding."""
    prompt = build_prompt(
        sitting.engine(sitting.tier),
        sitting.role("Speak one short, poetic line about each request. Do not answer it."),
        FRAME.format(clip(sitting.question, REQUEST_LENGTH)),
        history=[Exchange(FRAME.format(request), line) for request, line in EXAMPLES],
    )
    spoken = sitting.ask(sitting.tier, prompt.messages, max_tokens=PROPHECY_TOKENS, temperature=0.5)
    line = re.split(r"(?<=[.!?])\s|\n", spoken.text)[0].strip('" *')
    unfinished = spoken.truncated and not line.endswith((".", "!", "?"))
    if unfinished or len(line) > PROPHECY_LENGTH or re.search(r"\d", line):
        return Outcome("She was silent.")
    return Outcome(prophecy=line)
