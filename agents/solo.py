"""A team of one: it reads the library, and its reply is the answer."""

from agents.drafting import reply_from, write
from agents.evidence import GATHER, gather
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
    citizen, goal = sitting.citizen, sitting.roster.goal
    role = f"{citizen.role_prompt}\n\nYour goal: {goal}" if goal else citizen.role_prompt
    draft = write(sitting, role, citizen.tier)
    return Outcome(draft.describe(), draft, reply=reply_from(sitting, draft))


SOLO = Procedure(opening, {"gather": gather, "answer": answer})
