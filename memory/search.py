"""Finds a project's passages by meaning. The scan is exact, so a small tenant misses nothing."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import F, QuerySet
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct
from pydantic import BaseModel

from memory.models import Document, Passage
from projects import broker
from projects.models import Project
from projects.tenancy import tenant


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


def search(project: Project, queries: Sequence[str], limit: int) -> list[Hit]:
    """The best passages for any of the queries, which are wordings of one need.

    Call it outside a tenant scope: no connection is held while the encoder is waited for.
    """
    documents = searchable(project.id)
    with tenant(project.organisation_id):
        if not documents.exists():
            return []
    connection.close()
    vectors = broker.ask(broker.LIBRARY, "embed", list(queries))
    passages = Passage.objects.filter(project=project, document__in=documents)
    with tenant(project.organisation_id):
        rows = [row for vector in vectors for row in _nearest(passages, vector)[:limit]]
    best: dict[int, Hit] = {}
    for row in sorted(rows, key=lambda row: row["distance"]):
        best.setdefault(row["id"], Hit.model_validate({**row, "score": -row["distance"]}))
    return list(best.values())[:limit]


def _nearest(passages: QuerySet[Passage], vector: list[float]) -> QuerySet[Passage, Any]:
    # The vectors have unit length, and pgvector's operator negates the inner product.
    return (
        passages.annotate(distance=MaxInnerProduct("embedding", HalfVector(vector)))
        .order_by("distance")
        .values("id", "document", "page", "text", "distance", name=F("document__name"))
    )
