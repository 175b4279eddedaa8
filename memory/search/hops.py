"""Follows the graph from the best passages to those that complete them.

"Where was the director of Dune born?" resembles the passage about the film, but not the one about
the director. The film's passage names him, and so lends the other nearly its own score.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from heapq import nlargest
from typing import NamedTuple
from uuid import UUID

from django.db import connection

from memory.graph import names
from memory.graph.models import Mention
from memory.search.scoring import Query, Scored
from memory.terms import terms

SEEDS = 6  # the best passages, from which the graph is followed
HUB = 50  # an entity that more passages mention links nothing in particular
FOLLOWED = 120  # of the strongest links

NAMED = 0.1  # gained by the passage about something that the query names
DISTINCTIVE = 10  # the IDF at which a name is surely meant as that name
IN_PASSING = 0.6  # the strength of a link whose entity is the subject of neither passage
ASKED = 0.7  # the same for a passage that mentions what the query names and the seed is about
FIRM = 0.9
# A linked passage gets its seed's score, less a toll for a weak link and for its own distance.
DOUBT, GAP, DOUBTED_GAP = 0.2, 0.1, 0.7

# Subjects first, so that a hub still leads to the few passages that are about it.
_MENTIONS = f"""
    SELECT entity, array_agg(passage_id), array_agg(is_subject), array_agg(topic)
    FROM unnest(%s::uuid[]) AS entity, LATERAL (
        SELECT passage_id, is_subject, topic FROM graph_mention WHERE entity_id = entity
        ORDER BY is_subject DESC, passage_id LIMIT {HUB + 1}
    ) AS mention
    GROUP BY entity
    HAVING count(*) <= {HUB} OR count(*) FILTER (WHERE is_subject) BETWEEN 1 AND {HUB}
"""

_SUBJECTS_NAMED = """
    SELECT key, entity_id FROM graph_alias AS alias
    WHERE project_id = %s AND key = ANY(string_to_array(%s, ','))
    AND (SELECT true FROM graph_mention WHERE entity_id = alias.entity_id AND is_subject LIMIT 1)
"""


class Mentioning(NamedTuple):
    passage: int
    is_subject: bool
    topic: int


class Link(NamedTuple):
    seed: int
    passage: int
    strength: float


def follow(query: Query, found: list[Scored]) -> dict[int, float]:
    """New scores for what was found, and for what the graph adds."""
    scored = {each.passage: each for each in found}
    bonuses = _named_by(query)
    scored |= {each.passage: each for each in query.score(bonuses.keys() - scored.keys())}
    own = {passage: each.score + bonuses.get(passage, 0) for passage, each in scored.items()}

    seeds = nlargest(SEEDS, own, key=own.__getitem__)
    links = nlargest(FOLLOWED, _links(query, seeds), key=lambda at: own[at.seed] + at.strength)
    for each in query.score({link.passage for link in links} - scored.keys()):
        scored[each.passage], own[each.passage] = each, each.score

    scores, best = dict(own), max(own.values(), default=0)
    for seed, passage, strength in links:
        if passage not in scored:  # removed this instant
            continue
        gains = zip(scored[seed].gains, scored[passage].gains, strict=True)
        new_words = sum(gain for known, gain in gains if not known)
        # Two passages that are firmly tied, and cover the query between them, rise together.
        lifted = own[seed] + new_words * (strength >= FIRM)
        scores[seed] = max(scores[seed], _below(best, lifted))
        doubt, gap = 1 - strength, own[seed] - own[passage]
        lent = lifted + new_words - DOUBT * doubt - (GAP + DOUBTED_GAP * doubt) * gap
        scores[passage] = max(scores[passage], _below(_below(best, lifted), lent))
    return scores


def _below(ceiling: float, score: float) -> float:
    """A score that would reach the ceiling stays just under it, in order with others that do."""
    return score if score < ceiling - 0.01 else ceiling - 0.01 / (1.01 + score - ceiling)


def _named_by(query: Query) -> dict[int, float]:
    keys = ",".join(names.possible_keys(query.text))  # one parameter is quicker than hundreds
    with connection.cursor() as cursor:
        cursor.execute(_SUBJECTS_NAMED, [query.corpus.project_id, keys])
        named: dict[str, UUID] = dict(cursor.fetchall())
    longest = [key for key in named if not any(f" {key} " in f" {o} " for o in named if o != key)]
    idf = {term.text: term.idf for term in query.terms}
    mentions = _mentions({named[key] for key in longest})
    bonuses: dict[int, float] = {}
    for key in longest:
        subjects = [each.passage for each in mentions[named[key]] if each.is_subject]
        sureness = min(sum(idf.get(term, 0) for term in set(terms(key))) / DISTINCTIVE, 1)
        bonuses |= {passage: NAMED * sureness / len(subjects) ** 0.5 for passage in subjects}
    return bonuses


def _links(query: Query, seeds: list[int]) -> Iterator[Link]:
    fields = ("passage", "topic", "entity", "entity__name", "is_subject")
    rows = Mention.objects.filter(passage__in=seeds).values_list(*fields)
    starts = [row for row in rows if not names.is_abbreviation(row[3])]
    mentions = _mentions({entity for _, _, entity, _, _ in starts})
    asked = set(terms(query.text))
    for seed, topic, entity, name, seed_is_about_it in starts:
        is_asked = asked.issuperset(terms(name))  # then the search has weighed it already
        if is_asked and not seed_is_about_it:
            continue
        mentioning = mentions[entity]
        subjects = sum(each.is_subject for each in mentioning)
        for other in mentioning:
            if other.topic == topic:
                continue
            if other.is_subject:
                strength = subjects**-0.5
            elif len(mentioning) <= HUB:
                strength = (1 if seed_is_about_it else IN_PASSING) * (len(mentioning) - 1) ** -0.25
            else:
                continue
            yield Link(seed, other.passage, strength * (ASKED if is_asked else 1))


def _mentions(entities: Collection[UUID]) -> dict[UUID, list[Mentioning]]:
    mentions: dict[UUID, list[Mentioning]] = defaultdict(list)
    if entities:
        with connection.cursor() as cursor:
            cursor.execute(_MENTIONS, [list(entities)])
            for entity, *columns in cursor.fetchall():
                mentions[entity] = list(map(Mentioning, *columns))
    return mentions
