"""The order of the Council's business.

gather ─────────┐
route ──┬── draft ── review ──(revise or reject: revision ── review)──┬── decree
        └── prophecy ─────────────────────────────────────────────────┘
"""

from agents.council import keeper, oracle, routing
from agents.council.keeper import Review
from agents.council.routing import Route
from agents.drafting import Draft, needs_deeper, task_of, write
from agents.evidence import GATHER
from agents.notebooks.briefing import Briefing, brief
from agents.publishing import FROM_NOTEBOOK, reply_from
from agents.roster import Roster
from agents.sitting import Outcome, Procedure, Sitting
from nexus.engines.messages import Message
from projects.events import Plan, Reply

MAX_REVISIONS = 1
UNSOURCED = "No document supports this answer. Any facts in it are the model's general knowledge."
ROUTE = Plan(key="route", kind="route", title="Choose who answers", citizen="sibyl")
PROPHECY = Plan(key="prophecy", kind="prophecy", title="Prophesy", citizen="sibyl")


def opening(roster: Roster) -> list[Plan]:
    return [GATHER, ROUTE]


def route(sitting: Sitting) -> Outcome:
    chosen = routing.choose_route(sitting)
    sureness = "" if chosen.confidence is None else f" ({chosen.confidence:.0%} sure)"
    summary = (
        f"A request for {chosen.field}: {sitting.roster[chosen.citizen].name} takes it{sureness}."
    )
    return Outcome(summary, chosen, then=[PROPHECY, *_round(1, chosen.citizen)])


def draft(sitting: Sitting) -> Outcome:
    written = write(sitting, sitting.role(), task_of(sitting))
    if needs_deeper(sitting, written):
        sitting.step.tier = "deep"
        written = write(sitting, sitting.role(), task_of(sitting))
    return Outcome(written.describe(), written)


def revise(sitting: Sitting) -> Outcome:
    earlier, objection = _latest_round(sitting)
    afterword = [
        Message("assistant", earlier.text),
        Message(
            "user",
            f"A reviewer objects: {objection.feedback}\n"
            f"Answer the question again, correctly. If the sources do not say, say so.",
        ),
    ]
    sitting.step.tier = "deep"
    written = write(sitting, sitting.role(), task_of(sitting), afterword)
    return Outcome(written.describe(), written)


def review(sitting: Sitting) -> Outcome:
    number, chosen = _rounds_reviewed(sitting) + 1, sitting.output_of(ROUTE.key, Route)
    written = sitting.output_of(f"draft-{number}", Draft)
    # A plan's estimates and a program's constants are not claims about the documents.
    judged = keeper.review(sitting, written, check_figures=chosen.field == routing.RESEARCH)
    if judged.verdict != "approve" and number <= MAX_REVISIONS:
        then = _round(number + 1, chosen.citizen)
    else:
        then = [Plan(key="decree", kind="decree", title="Issue the decree", needs=[PROPHECY.key])]
    if judged.score is None:
        return Outcome("No verdict could be read.", judged, then)
    reason = judged.feedback or "No firm objection."
    summary = f"{judged.verdict.capitalize()}, score {judged.score:.2f}. {reason}"
    return Outcome(summary, judged, then)


def decree(sitting: Sitting) -> Outcome:
    """The reviewed draft as it stands: with small models, a rewrite loses right answers."""
    written, judged = _latest_round(sitting)
    reviewer = sitting.roster["nyx"].name
    if judged.verdict == "reject":
        answer = "The Council could not reach an answer that it can stand behind."
        notices = [f"{reviewer} rejected the last draft: {judged.feedback}"]
        return Outcome(reply=Reply(answer=answer, abstained=True, notices=notices))
    reply = reply_from(sitting, written)
    if judged.verdict == "revise":
        reply.notices.append(f"{reviewer} still objects. {judged.feedback}")
    if judged.score is None:
        reply.notices.append(f"{reviewer}'s verdict could not be read, so this is unreviewed.")
    is_supported = reply.citations or FROM_NOTEBOOK in reply.notices
    is_question = not sitting.output_of(GATHER.key, Briefing).needs_no_answer
    is_research = sitting.output_of(ROUTE.key, Route).field == routing.RESEARCH
    if is_question and is_research and not is_supported:
        reply.abstained = True
        reply.notices.append(UNSOURCED)
    return Outcome(reply=reply)


def _round(number: int, author: str) -> list[Plan]:
    kind, title = ("draft", "Draft an answer") if number == 1 else ("revise", "Revise the draft")
    writing = Plan(
        key=f"draft-{number}", kind=kind, title=title, citizen=author, needs=[GATHER.key]
    )
    judging = Plan(
        key=f"review-{number}",
        kind="review",
        title="Review the draft",
        citizen="nyx",
        needs=[writing.key],
    )
    return [writing, judging]


def _rounds_reviewed(sitting: Sitting) -> int:
    return sum(key.startswith("review-") for key in sitting.outputs)


def _latest_round(sitting: Sitting) -> tuple[Draft, Review]:
    number = _rounds_reviewed(sitting)
    return sitting.output_of(f"draft-{number}", Draft), sitting.output_of(
        f"review-{number}", Review
    )


COUNCIL = Procedure(
    opening,
    {
        "gather": brief,
        "route": route,
        "prophecy": oracle.prophesy,
        "draft": draft,
        "review": review,
        "revise": revise,
        "decree": decree,
    },
)
