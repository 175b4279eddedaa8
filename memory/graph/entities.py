"""Keeps one entity for each thing that a project's passages name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID, uuid5

from memory.graph.models import Alias, Entity, Mention
from memory.graph.names import Name, key
from memory.models import Document, Passage
from memory.terms import code

BATCH_SIZE = 5000


def resolve(project: UUID, written: Iterable[str]) -> dict[str, UUID]:
    """The entity for each name, created if it is new."""
    names = [Name(each) for each in written]
    entities = _resolve(project, names)
    return {name.written: entities[key(name.written)] for name in names}


def link(project: UUID, spotted: Sequence[tuple[Passage, list[Name]]]) -> None:
    entities = _resolve(project, [name for _, names in spotted for name in names])
    mentions: dict[tuple[int, UUID], Mention] = {}
    for passage, names in spotted:
        topic = code(passage.heading) if passage.heading else passage.id
        for name in names:
            entity = entities[key(name.written)]
            fresh = Mention(passage=passage, entity_id=entity, topic=topic)
            mentions.setdefault((passage.id, entity), fresh).is_subject |= name.is_subject
    Mention.objects.bulk_create(mentions.values())


def mentioned_in(document: Document) -> list[UUID]:
    mentions = Mention.objects.filter(passage__document=document)
    return list(mentions.values_list("entity", flat=True).distinct())


def drop_unused(entities: Sequence[UUID]) -> None:
    """A name is a document's content too, and must not outlive the last row that needs it."""
    relations: Any = Entity._meta.get_fields(include_hidden=True)
    users = [each for each in relations if each.one_to_many and each.related_model is not Alias]
    for start in range(0, len(entities), BATCH_SIZE):
        unused = set(entities[start : start + BATCH_SIZE])
        for relation in users:
            field = relation.field.name
            rows = relation.related_model.objects.filter(**{f"{field}__in": unused})
            unused -= set(rows.values_list(field, flat=True).distinct())
        Entity.objects.filter(id__in=unused).delete()


def _resolve(project: UUID, names: Sequence[Name]) -> dict[str, UUID]:
    """By key. A new entity's id derives from its key, so two writers create the same one."""
    spellings = {key(each): each for name in names for each in (name.written, *name.aliases)}
    known = Alias.objects.filter(project=project, key__in=spellings)
    entities = dict(known.values_list("key", "entity"))
    new_entities, new_aliases = [], []
    # Those with an abbreviation first, so that it is never made an entity of its own.
    for name in sorted(names, key=lambda name: not name.aliases):
        own = key(name.written)
        entity = entities.get(own) or _spell_out(name, entities)
        if entity is None:
            entity = uuid5(project, own)
            new_entities.append(Entity(id=entity, project_id=project, name=name.written))
        for each in {own, *map(key, name.aliases)} - entities.keys():
            entities[each] = entity
            new_aliases.append(
                Alias(project_id=project, entity_id=entity, key=each, name=spellings[each])
            )
    Entity.objects.bulk_create(new_entities, ignore_conflicts=True)
    Alias.objects.bulk_create(new_aliases, ignore_conflicts=True)
    return entities


def _spell_out(name: Name, entities: Mapping[str, UUID]) -> UUID | None:
    """An entity that was known only by its abbreviation takes the full name, once."""
    for short in name.aliases:
        entity = entities.get(key(short))
        if entity and Entity.objects.filter(id=entity, name=short).update(name=name.written):
            return entity
    return None
