"""A citizen writes an answer: on the fast model, and again on the deep one if it is unsure."""

from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from pydantic import BaseModel

from agents.citations import cite, rests_on
from agents.evidence import GATHER, Evidence
from agents.notebooks.briefing import Briefing, recollections
from agents.prompts import build_prompt
from agents.sitting import Sitting
from memory.notebooks.gist import is_about_manner
from memory.search import Hit
from nexus.engines.base import Completion
from nexus.engines.messages import Message
from nexus.lineup import Tier
from projects.events import Reply

CONFIDENT = 0.85
JUDGED_AFTER = 240  # characters; a long draft that starts unsure is not worth finishing
ACKNOWLEDGE = 'Confirm what I told you, in one short sentence that begins with "Noted:".'
FROM_NOTEBOOK = "This answer draws on what the team was told earlier in this project."


class Draft(BaseModel):
    text: str
    tier: Tier
    confidence: float | None
    truncated: bool
    sources: list[Hit]
    author: str
    notes: list[UUID]  # of the author's notebook, that were in the prompt
    replaces: "Draft | None" = None

    def describe(self) -> str:
        if self.replaces and self.replaces.confidence is not None:
            doubt = f"{self.replaces.confidence:.0%}"
            return f"The fast model was only {doubt} sure, so the deep model wrote it."
        return f"Written on the {self.tier} model."


def should_escalate(tier: Tier, confidence: float | None) -> bool:
    """An endpoint without log-probabilities gives no confidence, and so no cause for doubt."""
    unsure = confidence is not None and confidence < CONFIDENT
    return unsure and tier == "fast" and settings.MODELS.has_deeper_model


def write(sitting: Sitting, role: str, tier: Tier, afterword: Sequence[Message] = ()) -> Draft:
    briefing, question = sitting.output_of(GATHER.key, Briefing), sitting.run.question
    prompt = build_prompt(
        sitting.engine(tier),
        role,
        f"{question}\n\n{ACKNOWLEDGE}" if briefing.needs_no_answer else question,
        notes=recollections(sitting, sitting.citizen.handle),
        sources=briefing.passages,
        history=[] if briefing.needs_no_answer else sitting.history,  # it would repeat an answer
        afterword=afterword,
    )

    def is_hopeless(so_far: Completion) -> bool:
        return len(so_far.text) > JUDGED_AFTER and should_escalate(tier, so_far.confidence)

    completion = sitting.ask(
        tier, prompt.messages, max_tokens=prompt.max_tokens, aloud=True, cut_short=is_hopeless
    )
    draft = Draft(
        text=completion.text,
        tier=tier,
        confidence=completion.confidence,
        truncated=completion.truncated,
        sources=prompt.sources,
        author=sitting.citizen.handle,
        notes=prompt.notes,
    )
    if should_escalate(tier, draft.confidence):
        return write(sitting, role, "deep", afterword).model_copy(update={"replaces": draft})
    return draft


def notes_behind(sitting: Sitting, draft: Draft) -> list[str]:
    """For checks by program. They are the author's own, so no other prompt may have them."""
    notes = recollections(sitting, draft.author).items()
    return [text for note, text in notes if note in draft.notes and not is_about_manner(text)]


def reply_from(sitting: Sitting, draft: Draft) -> Reply:
    answer, citations = cite(draft.text, draft.sources, sitting.run.question)
    notices = sitting.output_of(GATHER.key, Evidence).notices
    if rests_on(draft.text, notes_behind(sitting, draft), sitting.run.question):
        notices.append(FROM_NOTEBOOK)
    if draft.truncated:
        notices.append("The answer was cut off: it grew too long, or began to repeat itself.")
    return Reply(answer=answer, confidence=draft.confidence, citations=citations, notices=notices)
