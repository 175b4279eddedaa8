"""The two peers: a council as it is commonly written, and one call to the deep model.

Each role's prompt begins with words that never change, so a server can cache them. No two roles
begin alike, so neither peer is handed passages that the other has just read.
"""

import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

import httpx2
from pydantic import BaseModel, Field, ValidationError

from cityhall.evaluation.answers import Problem
from cityhall.evaluation.journal import Call, Reply
from cityhall.evaluation.llama_server import SLOTS
from nexus.lineup import Tier

CONFIDENT = 0.85
PATIENCE = 600  # seconds
SHORT, LONG = 128, 512  # tokens

FROM_SOURCES = "Answer the question from the sources, in one short sentence."
UNAIDED = "Answer the question. Reason briefly where that is needed, and end with the answer."
ROLES = {
    "router": (
        "You are Sibyl. Choose who takes the request: thoth for questions, ada for plans, hepha "
        'for code. Reply in JSON with "specialist" and your "confidence", from 0 to 1.'
    ),
    "thoth": f"You are Thoth, the Sage. {FROM_SOURCES}",
    "ada": f"You are Ada, the Architect. {FROM_SOURCES}",
    "hepha": f"You are Hepha, the Smith. {FROM_SOURCES}",
    "reviewer": (
        "You are Nyx. Check the draft against the sources. Reply in JSON with a "
        '"verdict", approve or revise, and a few words of "feedback".'
    ),
    "synthesis": "Give the final answer to the question from the draft, in one short sentence.",
    "sourced": FROM_SOURCES,
    "unaided": UNAIDED,
}

Shape = TypeVar("Shape", bound=BaseModel)
Turn = tuple[str, str]


class Routing(BaseModel):
    specialist: Literal["thoth", "ada", "hepha"]
    confidence: float


class Review(BaseModel):
    verdict: Literal["approve", "revise"]
    feedback: str = Field(max_length=100)  # a small model would go on, and on the clock


class Server(NamedTuple):
    client: httpx2.Client
    model: str
    has_slots: bool = False  # it is llama-server


class Peers:
    def __init__(
        self,
        servers: Mapping[Tier, Server],
        passages: Mapping[str, Sequence[str]],  # by problem; found beforehand, and not timed
        *,
        alone: bool,
    ) -> None:
        self._servers, self._passages, self._alone = servers, passages, alone

    def deep_call(self, problem: Problem) -> Reply:
        calls: list[Call] = []
        role = "sourced" if self._passages.get(problem.id) else "unaided"
        answer = self._say(calls, "deep", role, [("user", self._with_sources(problem))])
        return Reply(answer=answer, calls=calls)

    def plain(self, problem: Problem) -> Reply:
        calls: list[Call] = []
        asked = self._with_sources(problem)
        routing = self._decide(calls, "router", problem.text, Routing)
        specialist = routing.specialist if routing else "thoth"
        tier: Tier = "fast" if routing and routing.confidence >= CONFIDENT else "deep"
        draft = self._say(calls, tier, specialist, [("user", asked)])

        review = self._decide(calls, "reviewer", f"{asked}\n\nDraft: {draft}", Review)
        if review and review.verdict == "revise":
            objection = f"A reviewer objects: {review.feedback}\nAnswer the question again."
            turns = [("user", asked), ("assistant", draft), ("user", objection)]
            draft = self._say(calls, tier, specialist, turns)

        summing_up = f"Draft: {draft}\n\nQuestion: {problem.text}"
        answer = self._say(calls, "fast", "synthesis", [("user", summing_up)])
        return Reply(answer=answer, calls=calls)

    def get_ready(self, system: str) -> None:
        """The peers share the deep model's slots, so put this one's instructions back in each."""
        role = {"plain": "thoth", "deep_call": "sourced"}.get(system)
        if role and self._servers["deep"].has_slots and not self._alone:
            for slot in range(SLOTS):
                self._say([], "deep", role, [("user", "Sources:")], id_slot=slot, max_tokens=1)

    def _with_sources(self, problem: Problem) -> str:
        sources = "\n\n".join(self._passages.get(problem.id, ()))
        return f"Sources:\n{sources}\n\nQuestion: {problem.text}" if sources else problem.text

    def _decide(self, calls: list[Call], role: str, text: str, shape: type[Shape]) -> Shape | None:
        schema = shape.model_json_schema() | {"additionalProperties": False}
        form = {"type": "json_schema", "json_schema": {"name": role, "schema": schema}}
        said = self._say(calls, "fast", role, [("user", text)], response_format=form)
        try:
            return shape.model_validate_json(said)
        except ValidationError:  # cut off at the token limit
            return None

    def _say(self, calls: list[Call], tier: Tier, role: str, turns: list[Turn], **more: Any) -> str:
        server = self._servers[tier]
        if server.has_slots and self._alone:  # each role keeps a slot, with its prompt in it
            more["id_slot"] = list(ROLES).index(role)
        messages = [
            {"role": who, "content": text} for who, text in [("system", ROLES[role]), *turns]
        ]
        request = {
            "model": server.model,
            "messages": messages,
            "temperature": 0,
            "max_tokens": LONG if role == "unaided" else SHORT,
        }
        began = time.perf_counter()
        response = server.client.post("chat/completions", json=request | more, timeout=PATIENCE)
        body, seconds = response.raise_for_status().json(), round(time.perf_counter() - began, 3)
        usage = body.get("usage") or {}
        counts = usage | (usage.get("prompt_tokens_details") or {})
        calls.append(Call.model_validate(counts | {"tier": tier, "seconds": seconds}))
        return str(body["choices"][0]["message"]["content"] or "").strip()
