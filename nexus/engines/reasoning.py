"""Separates a model's reasoning from its answer.

The function looks at the whole text so far and keeps no state, so how the text was cut into chunks
cannot matter, and a closing tag that arrives late can take back what came before it.
"""

import re
from typing import NamedTuple

_NAMES = ("think", "thinking", "reasoning")
_TAGS = tuple(f"<{slash}{name}>" for name in _NAMES for slash in ("", "/"))
# A tag that is wrapped in quotes or backticks is being talked about, not used.
_TAG = re.compile(
    rf"""(?P<quote>[`"'])</?(?:{"|".join(_NAMES)})>(?P=quote)"""
    rf"""|<(?P<closing>/?)(?:{"|".join(_NAMES)})>""",
    re.IGNORECASE,
)
_FENCE = "```"


class Split(NamedTuple):
    answer: str
    reasoning: str


def split_reasoning(text: str, *, finished: bool = True) -> Split:
    answer, reasoning = "", ""
    thinking, position = False, 0
    for tag in _TAG.finditer(text):
        before = text[position : tag.start()]
        in_code = not thinking and (answer + before).count(_FENCE) % 2 == 1
        if tag["quote"] or in_code:
            continue
        if thinking:
            reasoning += before
        elif tag["closing"] and not reasoning:
            # Some templates put the opening tag in the prompt, so only its end reaches us.
            answer, reasoning = "", answer + before
        else:
            answer += before
        thinking, position = not tag["closing"], tag.end()
    if thinking:
        reasoning += text[position:]
    else:
        answer += text[position:] if finished else _without_partial_tag(text[position:])
    return Split(answer.strip(), reasoning.strip())


def _without_partial_tag(text: str) -> str:
    head, bracket, tail = text.rpartition("<")
    unfinished = bracket and any(tag.startswith(bracket + tail.lower()) for tag in _TAGS)
    return head if unfinished else text
