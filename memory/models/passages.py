from collections.abc import Iterable
from typing import Self

from django.db import models

from memory.models.documents import Document
from memory.splitting import Excerpt
from projects.models import Project, TenantModel
from projects.policies import isolated


class Passage(TenantModel):
    id = models.BigAutoField(primary_key=True)  # type: ignore[assignment]  # short, for postings
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages", db_index=False)
    position = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True)  # or the slide, or the sheet's number
    sheet = models.CharField(blank=True)
    heading = models.TextField(blank=True)  # what it stands under, which is searched with it
    text = models.TextField()

    class Meta:
        constraints = isolated("project", "document")
        indexes = (models.Index(fields=["document", "position"]),)

    @classmethod
    def from_excerpts(
        cls, document: Document, excerpts: Iterable[tuple[int, Excerpt]]
    ) -> list[Self]:
        """Unsaved. Each excerpt comes with its position."""
        owners = {"organisation_id": document.organisation_id, "project_id": document.project_id}
        return [
            cls(document=document, position=position, **owners, **excerpt._asdict())
            for position, excerpt in excerpts
        ]
