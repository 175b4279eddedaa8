"""A citizen writes an answer: on the fast model, and again on the deep one if it is unsure."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from django.conf import settings
from pydantic import BaseModel

from agents.evidence import GATHER, Evidence
from agents.notebooks.briefing import Briefing, recollections
from agents.prompts import build_prompt
from agents.roster import Member
from agents.sitting import Sitting
from memory.search import Hit
from nexus.engines.base import Completion
from nexus.engines.messages import Message
from nexus.lineup import Tier

CONFIDENT = 0.85
JUDGED_AFTER = 240  # characters; a long draft that starts unsure is not worth finishing
ACKNOWLEDGE = 'Confirm what I told you, in one short sentence that begins with "Noted:".'


class Task(BaseModel):
    """What one citizen is asked to write."""

    question: str
    evidence: Evidence
    # An answer can be right or wrong, so its confidence can be fitted. A plan or a summary cannot.
    form: Literal["answer", "composition"] = "answer"
    stands_alone: bool = False  # it needs neither the thread's history nor the author's notes
    max_tokens: int | None = None


class Draft(BaseModel):
    text: str
    tier: Tier
    confidence: float | None
    calibrated: bool = False
    truncated: bool
    sources: list[Hit]
    author: str
    notes: list[UUID]  # of the author's notebook, that were in the prompt

    def describe(self) -> str:
        sureness = "" if self.confidence is None else f", {self.confidence:.0%} sure"
        return f"Written on the {self.tier} model{sureness}."


def should_escalate(tier: Tier, confidence: float | None) -> bool:
    """An endpoint without log-probabilities gives no confidence, and so no cause for doubt."""
    unsure = confidence is not None and confidence < CONFIDENT
    return unsure and tier == "fast" and settings.MODELS.has_deeper_model


def task_of(sitting: Sitting) -> Task:
    """The Mayor's message, whole."""
    briefing, question = sitting.output_of(GATHER.key, Briefing), sitting.run.question
    if briefing.needs_no_answer:  # with the thread before it, a small model repeats an answer
        question = f"{question}\n\n{ACKNOWLEDGE}"
    evidence = sitting.output_of(GATHER.key, Evidence)
    return Task(question=question, evidence=evidence, stands_alone=briefing.needs_no_answer)


def first_tier(sitting: Sitting, author: Member, task: Task) -> Tier:
    """The model to try first."""
    return author.tier


def needs_deeper(sitting: Sitting, draft: Draft) -> bool:
    return should_escalate(draft.tier, draft.confidence)


def is_vouched_for(sitting: Sitting, draft: Draft) -> bool:
    """A fitted confidence above the threshold says more than a model's verdict would."""
    return draft.calibrated and (draft.confidence or 0) >= CONFIDENT


def write(sitting: Sitting, role: str, task: Task, afterword: Sequence[Message] = ()) -> Draft:
    """One attempt, on the step's tier."""
    tier = sitting.tier
    prompt = build_prompt(
        sitting.engine(tier),
        role,
        task.question,
        notes={} if task.stands_alone else recollections(sitting, sitting.citizen.handle),
        sources=task.evidence.passages,
        history=[] if task.stands_alone else sitting.history,
        afterword=afterword,
    )

    def is_hopeless(so_far: Completion) -> bool:
        return len(so_far.text) > JUDGED_AFTER and should_escalate(tier, so_far.confidence)

    max_tokens = min(prompt.max_tokens, task.max_tokens or prompt.max_tokens)
    completion = sitting.ask(
        tier, prompt.messages, max_tokens=max_tokens, aloud=True, cut_short=is_hopeless
    )
    return Draft(
        text=completion.text,
        tier=tier,
        confidence=completion.confidence,
        truncated=completion.truncated,
        sources=prompt.sources,
        author=sitting.citizen.handle,
        notes=prompt.notes,
    )
