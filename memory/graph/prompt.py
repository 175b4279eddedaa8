"""Asks a model for a passage's facts. All but the passage is fixed, so the KV cache keeps it."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import json_repair

from nexus.engines.base import Completion, Engine, Request, Schema
from nexus.engines.messages import Message
from projects.errors import Refusal

REPLY_TOKENS = 1200
MOST_FACTS = 12
FACTS_A_SENTENCE = 2  # on average; left to itself, a small model never stops


class Proposal(NamedTuple):
    """What the model says is a fact, before any check."""

    quote: str
    subject: str
    relation: str
    object: str


INSTRUCTION = (
    "List the facts that the text states about named people, organisations, places and things, as "
    "JSON. Each fact has a quote, which is one whole sentence of the text, and a subject, a "
    "relation and an object in that sentence's own words. The subject is a name, never a pronoun."
)
EXAMPLES = [
    {
        "Harlow Mills is a paper maker based in Leeds.": [
            ("Harlow Mills", "is", "paper maker"),
            ("Harlow Mills", "based in", "Leeds"),
        ],
        "Its chairman is Omar Reyes.": [("Harlow Mills", "chairman", "Omar Reyes")],
        "The company sells the Quill notebook.": [("Harlow Mills", "sells", "Quill notebook")],
    },
    {
        "Winter Road is a 1994 film directed by Ida Holm.": [
            ("Winter Road", "directed by", "Ida Holm")
        ],
        "Nobody expected much.": [],
        "Holm was born in Malmö and studied at Lund University.": [
            ("Ida Holm", "born in", "Malmö"),
            ("Ida Holm", "studied at", "Lund University"),
        ],
    },
    {
        "On 2 May 2021, Tessel Bank named Priya Nair as its finance director.": [
            ("Tessel Bank", "finance director", "Priya Nair")
        ],
        "Last year Tessel Bank acquired Corvid Pay.": [("Tessel Bank", "acquired", "Corvid Pay")],
    },
]


def request_for(sentences: Sequence[str], engine: Engine, owner: str) -> Request:
    messages = [Message("system", INSTRUCTION)]
    for example in EXAMPLES:
        facts = [Proposal(quote, *fact)._asdict() for quote in example for fact in example[quote]]
        reply = json.dumps({"facts": facts}, ensure_ascii=False)
        messages += [Message("user", " ".join(example)), Message("assistant", reply)]
    messages.append(Message("user", " ".join(sentences)))
    room = engine.window - sum(engine.count_tokens(each.content) + 8 for each in messages)
    cap = max(1, min(REPLY_TOKENS, room))
    return Request(messages, owner, max_tokens=cap, schema=_schema(sentences), background=True)


def _schema(sentences: Sequence[str]) -> Schema:
    """The quote comes first and is one of the sentences, so a word or two force the rest of it."""
    words = {"type": "string", "maxLength": 80}
    fact = dict.fromkeys(Proposal._fields, words) | {"quote": {"enum": [*dict.fromkeys(sentences)]}}
    most = min(MOST_FACTS, FACTS_A_SENTENCE * len(sentences))
    return _object({"facts": {"type": "array", "items": _object(fact), "maxItems": most}})


def _object(properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def proposals_in(completion: Completion) -> list[Proposal]:
    """An endpoint may ignore the schema. Whole facts are taken from whatever it sends."""
    try:
        reply = json_repair.loads(completion.text)
    except (ValueError, RecursionError):
        reply = None
    listed = reply.get("facts") if isinstance(reply, dict) else reply
    if isinstance(listed, list):
        whole = [
            Proposal(*(str(each[field]) for field in Proposal._fields))
            for each in (listed[:-1] if completion.truncated else listed)
            if isinstance(each, dict)
            and all(type(each.get(field)) in (str, int, float) for field in Proposal._fields)
        ]
        if whole or not (listed or completion.truncated):
            return list(dict.fromkeys(whole))
    raise Refusal("The model's reply was not a list of facts.")
