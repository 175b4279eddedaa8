"""Who should take a problem."""

from typing import NamedTuple

from pydantic import BaseModel

from agents.drafting import should_escalate
from agents.prompts import Exchange, build_prompt, clip
from agents.sitting import Sitting
from nexus.engines.messages import Message

QUESTION_LENGTH = 400  # characters; the start and end of a request show its kind


class Field(NamedTuple):
    citizen: str
    covers: str


RESEARCH = "information"
FIELDS = {
    RESEARCH: Field("thoth", "questions, facts, summaries, comparisons and advice"),
    "planning": Field("ada", "work to be organised into steps"),
    "programming": Field("hepha", "programs to write or fix"),
}

# Small models follow examples far better than rules. These are a fixed prefix, so they are cached.
ROUTE_EXAMPLES = (
    ("What did the report say about costs?", RESEARCH),
    ("Write a function that removes duplicates from a list.", "programming"),
    ("Help me organise a product launch next spring.", "planning"),
    ("Who founded the company, and when?", RESEARCH),
    ("I need to book a venue, then invite the guests and order food.", "planning"),
    ("Fix this script so that it handles empty files.", "programming"),
    ("Compare leasing and buying. Which is better?", RESEARCH),
    ("Write a SQL query that counts orders by month.", "programming"),
    ("Make a schedule for hiring and training five people.", "planning"),
    ("Summarise this document.", RESEARCH),
    ("And how many were sold?", RESEARCH),
)


class Route(BaseModel):
    field: str
    citizen: str
    confidence: float | None


def choose_route(sitting: Sitting) -> Route:
    fields = "\n".join(f"{name}: {field.covers}" for name, field in FIELDS.items())
    lead, frame = "This is a request for", 'Request: "{}"'
    messages = by_example(
        sitting,
        f"Put each request in one category.\n{fields}",
        frame,
        [(request, f"{lead} {field}") for request, field in ROUTE_EXAMPLES],
    )
    tier = sitting.citizen.tier
    choice = sitting.ask(tier, messages, options=tuple(FIELDS), lead=lead, max_tokens=16)
    # Thoth can take anything, so only a doubtful choice of someone else is worth a second look.
    if choice.text != RESEARCH and should_escalate(tier, choice.confidence):
        choice = sitting.ask("deep", messages, options=tuple(FIELDS), lead=lead, max_tokens=16)
    field = choice.text or RESEARCH
    return Route(field=field, citizen=FIELDS[field].citizen, confidence=choice.confidence)


def by_example(
    sitting: Sitting, task: str, frame: str, examples: list[tuple[str, str]]
) -> list[Message]:
    return build_prompt(
        sitting.engine(sitting.citizen.tier),
        sitting.role(task),
        frame.format(clip(sitting.question, QUESTION_LENGTH)),
        history=[Exchange(frame.format(request), reply) for request, reply in examples],
    ).messages
