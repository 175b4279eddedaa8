"""The part of the graph that the page shows, as a list and as a drawing."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from memory.graph import dates, queries
from memory.graph.models import Entity
from memory.graph.queries import AsOf

FACTS = 24  # at first, and again for each entity that is opened
ENTITIES = 16
COMPANIONS = 6
LINKS_AN_ENTITY = 2


class Picture:
    """What a search finds, or else what was learnt last, and what lies around opened entities."""

    def __init__(self, project: UUID, text: str, day: str, opened: Sequence[Entity]) -> None:
        when = AsOf.of(day, history=True)
        self.day, self._opened = when.day, opened
        if text:
            facts = queries.search(project, text, when, FACTS)
            entities = queries.find_entities(project, text, ENTITIES)
            if len(entities) == 1 and not facts:
                entities += queries.companions(entities[0], COMPANIONS)
        else:
            facts = list(queries.all_facts(project, when)[:FACTS])
            room = ENTITIES - len(facts)
            entities = queries.prominent(project, room) if room > 0 else []
        self.is_partial = len(facts) == FACTS
        for entity in opened:
            facts = queries.neighbourhood(entity, when, limit=FACTS) + facts
            entities += [entity, *queries.companions(entity, COMPANIONS)]
        self.facts = [*dict.fromkeys(facts)]
        self.entities = [*dict.fromkeys([end for each in facts for end in each.ends] + entities)]
        self.holding = [fact for fact in self.facts if fact.holds_on(self.day)]
        self.others = [fact for fact in self.facts if not fact.holds_on(self.day)]

    def drawing(self) -> dict[str, Any]:
        nodes = [
            {"id": each.id, "name": each.name, "kind": "open" if each in self._opened else "entity"}
            for each in self.entities
        ]
        nodes += [
            {"id": fact.id, "name": fact.value, "kind": "value"}
            for fact in self.facts
            if fact.value
        ]
        edges = [
            {
                "id": fact.id,
                "from": fact.subject_id,
                "to": fact.object_id or fact.id,
                "name": fact.relation,
                "kind": "past"
                if fact in self.others
                else "disputed"
                if fact.is_disputed
                else "fact",
            }
            for fact in self.facts
        ]
        edges += [{"from": one, "to": other, "kind": "link"} for one, other in self._links()]
        return {"nodes": nodes, "edges": edges, "days": self._days(), "day": self.day}

    def _links(self) -> list[tuple[UUID, UUID]]:
        """Ties each entity that has no fact here to those it is most often mentioned with."""
        tied = {end.id for fact in self.facts for end in fact.ends}
        opened = {entity.id for entity in self._opened}
        together = queries.mentioned_together([entity.id for entity in self.entities])
        links, counts = set(), Counter[UUID]()
        for one, other in sorted(together, key=lambda pair: (-together[pair], pair)):
            if one not in tied and (other in opened or counts[one] < LINKS_AN_ENTITY):
                counts[one] += 1
                links.add((min(one, other), max(one, other)))
        return sorted(links)

    def _days(self) -> list[str]:
        """The slider's stops: each day on which something here changes, one before, and today."""
        changes = {
            dates.first(end) for each in self.facts for end in (each.since, each.until) if end
        }
        if changes:
            changes.add((date.fromisoformat(min(changes)) - timedelta(days=1)).isoformat())
        return sorted(changes | {dates.today()})
