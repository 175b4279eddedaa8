"""The search index. It is all ordinary B-trees: a row policy keeps Postgres from using GIN, and
a shared HNSW graph loses a small tenant's passages among the others'."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from pgvector.django import BitField, HalfVectorField

from memory.models.passages import Passage
from nexus.lineup import SIGNATURE_BITS
from projects.models import Project, TenantModel
from projects.policies import DatabaseRule, isolated


class VacuumedOften(DatabaseRule):
    """A scan can answer from an index alone only for rows that have been vacuumed."""

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        setting = "autovacuum_vacuum_insert_scale_factor = 0.01"
        return self._statement(f"ALTER TABLE %(table)s SET ({setting})", model)

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        setting = "autovacuum_vacuum_insert_scale_factor"
        return self._statement(f"ALTER TABLE %(table)s RESET ({setting})", model)


class Corpus(TenantModel):
    """A project's totals, for BM25. Whoever changes the project's index first locks this row."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    passages = models.PositiveIntegerField(default=0)
    length = models.PositiveBigIntegerField(default=0)  # in terms

    class Meta:
        constraints = isolated("project")


class Entry(TenantModel):
    """All that is needed to score one passage."""

    id = None  # type: ignore[assignment]
    passage = models.OneToOneField(Passage, models.CASCADE, primary_key=True, related_name="entry")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    encoder = models.BigIntegerField()  # its name's code; only vectors of one encoder compare
    embedding = HalfVectorField()
    signature = BitField(length=SIGNATURE_BITS)
    terms = ArrayField(models.BigIntegerField())
    counts = ArrayField(models.SmallIntegerField())
    length = models.SmallIntegerField()

    class Meta:
        constraints = (*isolated("project", "passage"), VacuumedOften(name="entry_vacuum"))
        indexes = (
            models.Index(
                name="entry_signatures",
                fields=["project", "organisation", "encoder"],
                include=["signature", "passage"],
            ),
        )


class Posting(TenantModel):
    """Where one term occurs in a block of passages. A passage's id is block * BLOCK + offset."""

    BLOCK = 1024

    id = None  # type: ignore[assignment]
    pk = models.CompositePrimaryKey("project", "term", "block")  # type: ignore[assignment]
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    term = models.BigIntegerField()
    block = models.BigIntegerField()
    offsets = ArrayField(models.SmallIntegerField())
    counts = ArrayField(models.SmallIntegerField())
    lengths = ArrayField(models.SmallIntegerField())

    class Meta:
        constraints = isolated("project")
