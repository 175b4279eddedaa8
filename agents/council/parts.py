"""Work in several parts, each answered and reviewed by itself, and then put together.

The steps of a part are within the step that opens it, so a part may have parts of its own.
"""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from agents.council.joining import Section, join
from agents.council.rounds import Finding
from agents.sitting import Outcome, Sitting
from nexus.lineup import Tier
from projects.events import Plan, within


class Part(BaseModel):
    kind: str  # of the step that opens it
    title: str
    brief: dict[str, Any] = {}
    needs: list[int] = []  # other parts, counted from 1
    heading: str = ""
    is_shown: bool = True
    is_optional: bool = False  # it is left out unless the documents support it


class Conclusion(BaseModel):
    finding: Finding


def plan(scope: str, parts: Sequence[Part], opener: str, tier: Tier) -> list[Plan]:
    """The parts are in the order in which they will be shown."""
    keys = [within(scope, f"part-{number}") for number in range(1, len(parts) + 1)]
    openings = [
        Plan(
            key=key,
            citizen=opener,
            tier=tier,
            needs=[keys[number - 1] for number in part.needs],
            **part.model_dump(include={"kind", "title", "brief"}),
        )
        for key, part in zip(keys, parts, strict=True)
    ]
    synthesis = Plan(
        key=within(scope, "synthesis"),
        kind="synthesis",
        title="Put the parts together",
        needs=keys,
        brief={"parts": [part.model_dump(exclude={"brief"}) for part in parts]},
    )
    return [*openings, synthesis]


def finding_of(sitting: Sitting, part: str) -> Finding:
    """It is in the part's last review, in its synthesis, or in the step that opened it."""
    return next(
        Finding.model_validate(output["finding"])
        for key, output in sitting.outputs.items()
        if part in (key, key.rpartition("/")[0]) and output.get("finding")
    )


def synthesise(sitting: Sitting) -> Outcome:
    """By program: a small model that rewrites the parts loses their right answers."""
    sections, passages = [], []
    parts = map(Part.model_validate, sitting.step.brief["parts"])
    for key, part in zip(sitting.step.needs, parts, strict=True):
        finding = finding_of(sitting, key)
        if part.is_shown and not (part.is_optional and finding.reply.abstained):
            sections.append(Section(part.heading, part.heading or part.title, finding.reply))
            passages += finding.passages
    whole = Finding(reply=join(sections), passages=passages)
    return conclude(sitting.step.scope, "Each stands as it was reviewed.", whole)


def conclude(scope: str, summary: str, finding: Finding) -> Outcome:
    if scope:
        return Outcome(summary, Conclusion(finding=finding))
    return Outcome(summary, reply=finding.reply)
