"""Sibyl words each ask of a compound message to stand alone, and says which need which."""

from contextlib import suppress

from pydantic import BaseModel, ValidationError

from agents.council.asks import Ask, Compound
from agents.council.parts import Part
from agents.prompts import Exchange, build_prompt
from agents.sitting import Sitting
from memory.terms import terms
from nexus.errors import ModelError
from projects.errors import Refusal

TASK = (
    "Split each message into its separate requests, in the writer's own words. "
    "For each, list the numbers of the earlier requests whose answers it needs."
)
FRAME = "Split this message: {}"


class Piece(BaseModel):
    request: str
    needs: list[int]  # counted from 1


class Split(BaseModel):
    requests: list[Piece]


def _example(message: str, *pieces: tuple[str, list[int]]) -> Exchange:
    split = Split(requests=[Piece(request=request, needs=needs) for request, needs in pieces])
    return Exchange(FRAME.format(message), split.model_dump_json())


EXAMPLES = (
    _example(
        "Which rooms are free, and plan their cleaning.",
        ("Which rooms are free?", []),
        ("Plan the cleaning of the free rooms.", [1]),
    ),
    _example(
        "Who chairs the board? Write a query that lists orders, and tell me when the lease ends.",
        ("Who chairs the board?", []),
        ("Write a query that lists orders.", []),
        ("Tell me when the lease ends.", []),
    ),
)


def parts_of(sitting: Sitting, message: Compound) -> list[Part]:
    parts = []
    proposed = _propose(sitting, len(message.asks))
    if not _is_faithful(proposed, message.asks, sitting.question):
        proposed = [Piece(request=ask.text, needs=[]) for ask in message.asks]
    for number, (ask, piece) in enumerate(zip(message.asks, proposed, strict=True), 1):
        needs = {need for need in piece.needs if 0 < need < number}
        if not needs and ask.leans_back and number > 1:
            needs = {number - 1}
        part = Part(
            kind="part",
            title=f"Take up part {number}",
            heading=ask.text,
            needs=sorted(needs),
            brief={
                "question": f"{message.context} {piece.request}".strip(),
                "after": [proposed[need - 1].request for need in sorted(needs)],
            },
        )
        parts.append(part)
    return parts


def _propose(sitting: Sitting, count: int) -> list[Piece]:
    schema = Split.model_json_schema()
    schema["properties"]["requests"] |= {"minItems": count, "maxItems": count}
    engine, asked = sitting.engine(sitting.tier), FRAME.format(sitting.question)
    with suppress(ModelError, Refusal, ValidationError):  # the message's own clauses will do
        prompt = build_prompt(engine, sitting.role(TASK), asked, history=EXAMPLES)
        length = min(engine.count_tokens(asked) + 30 * count, prompt.max_tokens)
        reply = sitting.ask(sitting.tier, prompt.messages, schema=schema, max_tokens=length)
        return Split.model_validate_json(reply.text).requests
    return []


def _is_faithful(pieces: list[Piece], asks: list[Ask], message: str) -> bool:
    """Each keeps all the words of its ask, and adds only words from elsewhere in the message."""
    said, worded = set(terms(message)), [set(terms(piece.request)) for piece in pieces]
    asked = [set(terms(ask.text)) for ask in asks]
    return len(set(map(frozenset, worded))) == len(pieces) == len(asks) and all(
        own <= words <= said for own, words in zip(asked, worded, strict=True)
    )
