"""Saving teams, and putting them to work in projects."""

from importlib.resources import files
from typing import NamedTuple
from uuid import UUID

from agents.models import Assignment, Citizen, Team
from agents.roster import Member, Roster
from agents.spec import SwarmSpec, parse_spec
from memory.notebooks.scope import Notebook
from projects.errors import Conflict, Refusal
from projects.models import Project

COUNCIL = "council"


class Saved(NamedTuple):
    team: Team
    warnings: list[str]


def install_builtin_teams() -> None:
    """Give the organisation its own copy, when it first needs one. Its edits are never undone."""
    team, created = Team.objects.get_or_create(
        name=COUNCIL, defaults={"procedure": Team.Procedure.COUNCIL}
    )
    if created:
        _fill(team, parse_spec((files("agents") / "builtin" / "council.yaml").read_text("utf-8")))


def save_team(source: str) -> Saved:
    """Create the team that a spec describes, or replace the one of that name."""
    spec = parse_spec(source)
    if spec.team_name == COUNCIL:
        raise Conflict("The Council is built in. Choose another name, or edit it in admin.")
    if len(spec.agents) > 1:
        raise Refusal(f"This spec has {len(spec.agents)} agents, but only teams of one can run.")
    team, created = Team.objects.select_for_update().get_or_create(
        name=spec.team_name, defaults={"procedure": Team.Procedure.SOLO}
    )
    team.version += not created
    leaving = list(team.citizens.exclude(handle__in=[agent.id for agent in spec.agents]))
    _fill(team, spec)
    warnings = [
        f"The tool {tool} is not available, so {agent.id} works without it."
        for agent in spec.agents
        for tool in agent.tools
    ]
    warnings += [f"{each.handle} has left the team, with its notebooks." for each in leaving]
    return Saved(team, warnings)


def create_project(name: str, team: str = COUNCIL) -> Project:
    install_builtin_teams()
    found = Team.objects.filter(name=team).first()
    if found is None:
        known = ", ".join(Team.objects.order_by("name").values_list("name", flat=True)[:20])
        raise Refusal(f"There is no team called {team}. Choose among: {known}.")
    project = Project.objects.create(name=name)
    Assignment.objects.create(project=project, team=found)
    return project


def team_of(project: UUID) -> Team:
    return Assignment.objects.select_related("team").get(project=project).team


def notebooks_of(project: UUID, roster: Roster) -> dict[Notebook, Member]:
    """Of those who are still in the team, always in one order, so that writers cannot deadlock."""
    members = {member.id: member for member in roster.members}
    present = Citizen.objects.filter(id__in=members).order_by("id").values_list("id", flat=True)
    return {Notebook(project, citizen): members[citizen] for citizen in present}


def _fill(team: Team, spec: SwarmSpec) -> None:
    """A citizen whose id stays keeps its row, and so its notebooks."""
    team.goal = spec.goal
    team.save()
    team.citizens.exclude(handle__in=[agent.id for agent in spec.agents]).delete()
    for position, agent in enumerate(spec.agents):
        fields = {
            "name": agent.display_name,
            "title": agent.title,
            "role_prompt": agent.role_prompt,
            **dict(spec.policy_of(agent)),
        }
        team.citizens.update_or_create(handle=agent.id, defaults={"position": position, **fields})
