"""Finds a project's passages by meaning. The scan is exact, so a small tenant misses nothing."""

from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from django.db.models import F, QuerySet
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct
from pydantic import BaseModel

from memory.models import Document, Passage
from projects import broker


class Hit(BaseModel):
    document: UUID
    name: str
    page: int | None
    text: str
    score: float  # cosine similarity


def searchable(project: UUID) -> QuerySet[Document]:
    return Document.objects.filter(
        project=project, status=Document.Status.READY, encoder=settings.MODELS.encoder_name
    )


def search(project: UUID, queries: Sequence[str], limit: int) -> list[Hit]:
    """The best passages for any of the queries, which are wordings of one need."""
    documents = searchable(project)
    if not documents.exists():
        return []
    best: dict[UUID, Hit] = {}
    for vector in broker.ask(broker.LIBRARY, "embed", list(queries)):
        # The vectors have unit length, and pgvector's operator negates the inner product.
        nearest = (
            Passage.objects.filter(project=project, document__in=documents)
            .annotate(distance=MaxInnerProduct("embedding", HalfVector(vector)))
            .order_by("distance")
            .values("id", "document", "page", "text", "distance", name=F("document__name"))
        )
        for row in nearest[:limit]:
            hit = Hit.model_validate({**row, "score": -row["distance"]})
            if row["id"] not in best or hit.score > best[row["id"]].score:
                best[row["id"]] = hit
    return sorted(best.values(), key=lambda hit: -hit.score)[:limit]
