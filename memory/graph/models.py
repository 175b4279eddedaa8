from django.db import models

from memory.graph import records  # noqa: F401  # the rest of this app's tables
from memory.models import Passage
from projects.models import Project, TenantModel
from projects.policies import isolated


class Entity(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    name = models.CharField()

    class Meta:
        constraints = isolated("project")

    def __str__(self) -> str:
        return self.name


class Alias(TenantModel):
    """One way of writing an entity's name. Every entity has at least one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="aliases")
    name = models.CharField()
    key = models.CharField(db_collation="C")  # see `names.key`

    class Meta:
        constraints = (
            *isolated("project", "entity"),
            models.UniqueConstraint(fields=["project", "key"], name="alias_once"),
        )


class Mention(TenantModel):
    id = models.BigAutoField(primary_key=True)  # type: ignore[assignment]
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="mentions", db_index=False)
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="mentions")
    is_subject = models.BooleanField(default=False)  # the passage is about it
    topic = models.BigIntegerField()  # the same for passages under one heading

    class Meta:
        constraints = isolated("entity", "passage")
        indexes = (models.Index(fields=["entity", "-is_subject", "passage"]),)
