"""Works out, from all that the sources say of one subject and relation, what held when.

It starts afresh from the statements each time, so the order in which they came cannot matter.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from operator import attrgetter
from uuid import UUID

from memory.graph import dates

FOREVER = "9999"


@dataclass(frozen=True)
class Statement:
    id: UUID
    value: str
    since: str = ""
    until: str = ""
    is_sighting: bool = False  # it held on `since`, and may have begun long before
    is_announcement: bool = False
    learnt: str = ""

    @property
    def moment(self) -> tuple[str, int]:
        """On one day, news outranks what is merely said to be so, and endings come last.

        A start "in 2020" may be as late as December, after all that was seen in that year.
        """
        if not self.since:
            return dates.last(self.until), 2
        latest = min(dates.last(end) for end in (self.since, self.until) if end)
        return self.since if self.is_sighting else latest, self.is_announcement


@dataclass(eq=False)
class Tenure:
    """One unbroken stretch in which a value held."""

    value: str
    statements: list[Statement] = field(default_factory=list)
    since: str = ""
    until: str = ""
    is_since_exact: bool = False
    closed_by: "Tenure | None" = None
    is_disputed: bool = False

    @property
    def last_seen(self) -> str:
        return max(self.since, *(each.since for each in self.statements))

    @property
    def is_announced(self) -> bool:
        return any(each.is_announcement for each in self.statements)

    @property
    def is_history(self) -> bool:
        """Told only in hindsight, from its start to its end."""
        return all(each.since and "" < each.until <= each.learnt for each in self.statements)

    def take(self, statement: Statement) -> None:
        self.statements.append(statement)
        self.until = max(self.until, statement.until)

    def begin_after(self, floor: str) -> None:
        """At its earliest date that does not reach back into the tenure before it."""
        starts = [
            (each.since, each.is_sighting) if each.since >= floor else (each.moment[0], True)
            for each in self.statements
            if each.since
        ]
        self.since, is_sighting = min(starts, default=("", True))
        self.is_since_exact = not is_sighting
        if self.until and self.until <= self.last_seen:  # "until 2020", and seen that June
            self.until = dates.last(self.until)

    def close(self, successor: "Tenure") -> None:
        if successor.since <= (self.until or FOREVER):
            self.until, self.closed_by = successor.since, successor


def arrange(statements: Iterable[Statement]) -> list[Tenure]:
    """Different values exclude each other. Where a relation holds many, arrange each alone."""
    ordered = sorted(statements, key=attrgetter("value", "since", "until", "is_sighting"))
    tenures = _sweep([each for each in ordered if each.since or each.until])
    _place_undated([each for each in ordered if not (each.since or each.until)], tenures)
    for tenure in tenures:
        tenure.is_disputed = any(_outlasts(other, tenure) for other in tenures)
    return tenures


def _sweep(dated: list[Statement]) -> list[Tenure]:
    predecessors: dict[Tenure, list[Tenure]] = {}  # for every tenure, as they begin
    latest: dict[str, Tenure] = {}
    holding: list[Tenure] = []
    moment = attrgetter("moment")
    for (day, _), group in groupby(sorted(dated, key=moment), key=moment):
        said: dict[Tenure, Statement] = {}
        for statement in group:
            tenure = latest.get(statement.value)
            if not tenure or not (tenure in said or _goes_on(tenure, holding, statement)):
                tenure = latest[statement.value] = Tenure(statement.value)
                predecessors[tenure] = []
            tenure.take(statement)
            if statement.since:
                said[tenure] = statement
        ousted = [
            old
            for old in holding
            if old not in said and not all(_may_be_later(old, each) for each in said.values())
        ]
        newcomer = next((each for each in said if each not in holding), None)
        if newcomer:
            predecessors[newcomer] = [old for old in ousted if old.value != newcomer.value]
        else:  # a dispute ends, as only one side is heard of again
            for old in ousted:
                old.until = min(old.until or FOREVER, day)
        holding = [each for each in dict.fromkeys([*holding, *said]) if each not in ousted]
    latest.clear()
    for tenure, before in predecessors.items():
        own_end = latest[tenure.value].until if tenure.value in latest else ""
        tenure.begin_after(max([own_end, *(old.last_seen for old in before)]))
        for old in before:
            old.close(tenure)
        latest[tenure.value] = tenure
    return list(predecessors)


def _goes_on(tenure: Tenure, holding: list[Tenure], statement: Statement) -> bool:
    """An ending belongs to the value's latest tenure. A start does only while that lasts."""
    return not statement.since or (
        tenure in holding and dates.are_in_order(statement.since, tenure.until)
    )


def _may_be_later(tenure: Tenure, statement: Statement) -> bool:
    """One began "in 2020" and the other in March 2020: nobody can say which came first."""
    return not statement.is_sighting and any(
        each.since.startswith(statement.since) and not each.is_sighting
        for each in tenure.statements
    )


def _place_undated(undated: list[Statement], tenures: list[Tenure]) -> None:
    """What has no date is taken to be older than what has, unless it is news, or that is history.

    Undated news closes undated facts on the day it was learnt. Against dates it decides nothing.
    """
    latest = {tenure.value: tenure for tenure in tenures}
    floating = []
    for statement in undated:
        if statement.value not in latest:
            floating.append(latest.setdefault(statement.value, Tenure(statement.value)))
        latest[statement.value].statements.append(statement)
    tenures += floating
    old = [tenure for tenure in floating if not tenure.is_announced]
    for tenure in floating:
        if old and tenure.is_announced:
            tenure.since = min(each.learnt for each in tenure.statements if each.is_announcement)
    dated = sorted((each for each in tenures if each.since), key=attrgetter("since"))
    history = list(takewhile(attrgetter("is_history"), dated))
    first = next((each for each in dated if each not in history), None)
    floor = max((each.until for each in history), default="")
    if first and first.since <= floor:  # they leave no gap for it
        first, floor = dated[0], ""
    for tenure in old:
        tenure.since = floor
        if first:
            tenure.close(first)


def _outlasts(other: Tenure, tenure: Tenure) -> bool:
    """Whether another value holds beside this one, to its end."""
    end, other_end = tenure.until or FOREVER, other.until or FOREVER
    overlaps = max(tenure.since, other.since) < min(end, other_end)
    return other.value != tenure.value and overlaps and other_end >= end
