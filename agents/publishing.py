"""Turns a draft into the reply that people see."""

from agents.citations import cite, rests_on
from agents.drafting import Draft
from agents.evidence import GATHER, Evidence
from agents.notebooks.briefing import recollections
from agents.sitting import Sitting
from memory.notebooks.gist import is_about_manner
from projects.events import Reply

FROM_NOTEBOOK = "This answer draws on what the team was told earlier in this project."


def notes_behind(sitting: Sitting, draft: Draft) -> list[str]:
    """For checks by program. They are the author's own, so no other prompt may have them."""
    notes = recollections(sitting, draft.author).items()
    return [text for note, text in notes if note in draft.notes and not is_about_manner(text)]


def reply_from(sitting: Sitting, draft: Draft) -> Reply:
    answer, citations = cite(draft.text, draft.sources, sitting.question)
    notices = sitting.output_of(GATHER.key, Evidence).notices
    if rests_on(draft.text, notes_behind(sitting, draft), sitting.question):
        notices.append(FROM_NOTEBOOK)
    if draft.truncated:
        notices.append("The answer was cut off: it grew too long, or began to repeat itself.")
    return Reply(
        answer=answer,
        confidence=draft.confidence,
        calibrated=draft.calibrated,
        citations=citations,
        notices=notices,
    )
