"""Keeps one entity for each thing that a project's passages name."""

from collections.abc import Iterable
from uuid import UUID

from memory.graph import names
from memory.graph.models import Alias, Entity


def resolve(project: UUID, written: Iterable[str]) -> dict[str, UUID]:
    """The entity for each name, created if it is new."""
    found = {}
    for name in written:
        alias = Alias.objects.filter(project=project, key=names.key(name)).first()
        if alias is None:
            entity = Entity.objects.create(project_id=project, name=name)
            alias = entity.aliases.create(project_id=project, name=name, key=names.key(name))
        found[name] = alias.entity_id
    return found
