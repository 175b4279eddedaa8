"""Nyx's review. What a program can check comes first, and only then is a model asked."""

import re
from functools import partial
from typing import Literal

from pydantic import BaseModel

from agents.citations import cite, draws_on
from agents.drafting import Draft
from agents.figures import Ledger, figures
from agents.notebooks.briefing import recollections
from agents.prompts import build_prompt, clip
from agents.publishing import notes_behind
from agents.sitting import Sitting
from agents.wording import stems
from nexus.engines.base import Completion
from nexus.engines.messages import Message
from nexus.errors import ModelError

Verdict = Literal["approve", "revise", "reject"]

FIRM = 0.7  # the probability at which an objection counts
WORTH: dict[Verdict, float] = {"approve": 1.0, "revise": 0.5, "reject": 0.0}
TASK = (
    "approve: the draft answers the request\n"
    "revise: it has a mistake or a gap\n"
    "reject: it does not answer the request at all"
)
_PLAN_STEP = re.compile(r"^(\d{1,3})\..*\(Depends on:(?: steps?)?([\d, ]+)\)", re.MULTILINE)


class Review(BaseModel):
    verdict: Verdict
    score: float | None  # 0 to 1; None if the model's verdict could not be read
    feedback: str = ""


def review(sitting: Sitting, draft: Draft, *, check_figures: bool) -> Review:
    if feedback := _fault_in_figures(sitting, draft) if check_figures else _fault_in_order(draft):
        return Review(verdict="revise", score=WORTH["revise"], feedback=feedback)

    tier = sitting.citizen.tier
    engine = sitting.engine(tier)
    # The passages that the draft leans on, not all that were found: reading is most of the cost.
    used = {each.passage for each in cite(draft.text, draft.sources, sitting.question).citations}
    role = sitting.role(TASK)
    share = (engine.window - engine.count_tokens(role)) // 3  # characters: even dense scripts fit
    case = f"{clip(sitting.question, share // 2)}\n\nDraft: {clip(draft.text, share)}"
    prompt = partial(
        build_prompt,
        engine,
        role,
        f"{case}\n\nDo you approve, revise or reject the draft? Reply with one word.",
        sources=[source for source in draft.sources if source.text in used],
        history=sitting.history[-1:],
    )
    messages = prompt(notes=recollections(sitting, sitting.citizen.handle)).messages
    choice = sitting.ask(tier, messages, options=tuple(WORTH), lead="Verdict:", max_tokens=16)
    verdict = _verdict(choice)
    if verdict == "approve":
        return Review(verdict=verdict, score=_score(choice))
    why = [Message("assistant", verdict), Message("user", "In two sentences, what must change?")]
    try:
        # Without her notes, which she might quote: the author reads this, and so does every member.
        feedback = sitting.ask(tier, [*prompt().messages, *why], max_tokens=120).text
    except ModelError:  # the verdict stands without its reasons
        feedback = "It does not answer the request well enough."
    return Review(verdict=verdict, score=_score(choice), feedback=feedback)


def _fault_in_figures(sitting: Sitting, draft: Draft) -> str:
    passages = [f"{source.name} {source.page or ''} {source.text}" for source in draft.sources]
    passages += notes_behind(sitting, draft)
    if not draws_on(draft.text, passages):
        return ""  # general knowledge, and the decree will say so
    question = sitting.question
    asked = [sitting.run.question, *(exchange.question for exchange in sitting.history)]
    if untraced := Ledger([*passages, *asked]).untraced(draft.text):
        return f"These figures are not in the sources: {', '.join(untraced[:10])}."
    # Asked for a count that it was not given, a small model offers the nearest one that it was.
    counted = re.search(r"how many (\w+)", question, re.IGNORECASE)
    subject = stems(counted[1]) if counted else set()
    counts_something = any(figure.counts for figure in figures(draft.text))
    if counted and counts_something and subject - stems(" ".join([draft.text, *passages])):
        return f"The question is about {counted[1]}, which the sources do not mention."
    return ""


def _fault_in_order(draft: Draft) -> str:
    for step, needs in _PLAN_STEP.findall(draft.text):
        if any(int(need) >= int(step) for need in re.findall(r"\d{1,3}", needs)):
            return f"Step {step} can depend only on steps that come before it."
    return ""


def _verdict(choice: Completion) -> Verdict:
    """A small model's weak objections are noise, and revising for them loses right answers."""
    is_firm = choice.confidence is None or choice.confidence >= FIRM
    return next((verdict for verdict in WORTH if verdict == choice.text and is_firm), "approve")


def _score(choice: Completion) -> float | None:
    if not choice.odds:
        return None
    return round(sum(worth * choice.odds[verdict] for verdict, worth in WORTH.items()), 2)
