"""Keeps the inverted index in step with the entries. The caller holds the corpus's lock."""

from collections.abc import Sequence
from uuid import UUID

from django.db import connection

from memory.models import Posting

# What the given passages say about each of their terms, in the shape of the postings table.
_GIVEN = f"""
    SELECT organisation_id, project_id, term, passage_id / {Posting.BLOCK} AS block,
           array_agg(mod(passage_id, {Posting.BLOCK})::smallint) AS offsets,
           array_agg(count) AS counts, array_agg(length) AS lengths
    FROM memory_entry, unnest(terms, counts) AS occurrence (term, count)
    WHERE passage_id = ANY(%(passages)s)
    GROUP BY 1, 2, 3, 4
"""

_ADD = f"""
    INSERT INTO memory_posting AS old
        (organisation_id, project_id, term, block, offsets, counts, lengths) {_GIVEN}
    ON CONFLICT (project_id, term, block) DO UPDATE SET
        offsets = old.offsets || excluded.offsets,
        counts = old.counts || excluded.counts,
        lengths = old.lengths || excluded.lengths
"""

_SAME_ROW = "(old.project_id, old.term, old.block) = (%(project)s, gone.term, gone.block)"

_REMOVE = f"""
    WITH gone AS ({_GIVEN}), emptied AS (
        DELETE FROM memory_posting AS old USING gone
        WHERE {_SAME_ROW} AND cardinality(old.offsets) = cardinality(gone.offsets)
    )
    UPDATE memory_posting AS old SET (offsets, counts, lengths) = (
        SELECT array_agg(place), array_agg(count), array_agg(length)
        FROM unnest(old.offsets, old.counts, old.lengths) AS occurrence (place, count, length)
        WHERE place <> ALL(gone.offsets)
    )
    FROM gone WHERE {_SAME_ROW} AND cardinality(old.offsets) > cardinality(gone.offsets)
"""


def add(passages: Sequence[int]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_ADD, {"passages": list(passages)})


def remove(project: UUID, passages: Sequence[int]) -> None:
    """Call it while their entries still exist."""
    with connection.cursor() as cursor:
        for start in range(0, len(passages), Posting.BLOCK):
            some = list(passages[start : start + Posting.BLOCK])
            cursor.execute(_REMOVE, {"project": project, "passages": some})
