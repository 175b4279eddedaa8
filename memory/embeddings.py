"""The encoder, for processes that do not hold it. They ask a library worker."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection

from nexus.once import once
from projects import broker
from projects.errors import Unavailable


class Embedding(NamedTuple):
    vector: list[float]
    signature: str
    strangeness: float


def embed(texts: Sequence[str]) -> list[list[float]]:
    return [embedding.vector for embedding in embed_queries(texts)]


def embed_queries(texts: Sequence[str]) -> list[Embedding]:
    """Call it outside a tenant scope: no connection is held while the worker is waited for."""
    connection.close()
    return [Embedding(*each) for each in _ask(texts)["embeddings"]]


def likeness(cosine: float) -> float:
    """About 0 for unrelated texts and 1 for the same text, whichever the encoder."""
    return (cosine - floor()) / (1 - floor())


@once
def floor() -> float:
    return float(_ask([])["floor"])


def answer(texts: Sequence[str]) -> dict[str, Any]:
    """The worker's side."""
    encoder = settings.MODELS.encoder()
    vectors = zip(texts, map(encoder.embed_query, texts), strict=True)
    return {
        "encoder": settings.MODELS.encoder_name,
        "floor": encoder.floor,
        "embeddings": [
            Embedding(vector.tolist(), encoder.signature(vector), encoder.strangeness(text))
            for text, vector in vectors
        ],
    }


def _ask(texts: Sequence[str]) -> Any:
    answered = broker.ask(broker.LIBRARY, "embed", list(texts))
    if answered["encoder"] != settings.MODELS.encoder_name:
        raise Unavailable("A worker runs another search model. Give all one CITYHALL_ENCODER.")
    return answered
