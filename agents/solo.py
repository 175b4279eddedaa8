"""A team of one: it reads the library, and its reply is the answer."""

from agents.drafting import needs_deeper, task_of, write
from agents.evidence import GATHER
from agents.notebooks.briefing import brief
from agents.publishing import reply_from
from agents.roster import Roster
from agents.sitting import Outcome, Procedure, Sitting
from projects.events import Plan


def opening(roster: Roster) -> list[Plan]:
    citizen = roster.members[0].handle
    return [
        GATHER,
        Plan(key="answer", kind="answer", title="Answer", citizen=citizen, needs=[GATHER.key]),
    ]


def answer(sitting: Sitting) -> Outcome:
    goal = sitting.roster.goal
    role = sitting.role(f"Your goal: {goal}" if goal else "")
    draft = write(sitting, role, task_of(sitting))
    if needs_deeper(sitting, draft):
        sitting.step.tier = "deep"
        draft = write(sitting, role, task_of(sitting))
    return Outcome(draft.describe(), draft, reply=reply_from(sitting, draft))


SOLO = Procedure(opening, {"gather": brief, "answer": answer})
