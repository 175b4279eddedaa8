"""The order of the Council's business.

gather ── draft ── review, which issues the decree
prophecy, for which nothing waits
"""

from dataclasses import replace

from agents.council import oracle, rounds
from agents.council.routing import choose_route
from agents.drafting import first_tier, task_of
from agents.evidence import GATHER
from agents.notebooks.briefing import brief
from agents.roster import Roster
from agents.sitting import Outcome, Procedure, Sitting
from projects.events import Plan

ORACLE = "sibyl"


def opening(roster: Roster) -> list[Plan]:
    hers = {"citizen": ORACLE, "tier": roster[ORACLE].tier}
    return [
        GATHER.model_copy(update=hers | {"title": "Search and choose who answers"}),
        Plan(key="prophecy", kind="prophecy", title="Prophesy").model_copy(update=hers),
    ]


def convene(sitting: Sitting) -> Outcome:
    """Searching and routing are one step, since the first model to try depends on both."""
    briefed = brief(sitting)
    chosen = choose_route(sitting)
    author = sitting.roster[chosen.citizen]
    tier = first_tier(sitting, author, task_of(sitting))
    sureness = "" if chosen.confidence is None else f" ({chosen.confidence:.0%} sure)"
    return replace(
        briefed,
        summary=f"{briefed.summary} {author.name} takes it{sureness}.",
        then=[rounds.begin("", author.handle, tier, rounds.Brief(field=chosen.field))],
    )


COUNCIL = Procedure(
    opening,
    {
        "gather": convene,
        "prophecy": oracle.prophesy,
        "draft": rounds.draft,
        "review": rounds.review,
        "revise": rounds.revise,
    },
    asides=("prophecy",),
)
