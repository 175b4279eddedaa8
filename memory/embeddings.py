"""The encoder, for processes that do not hold it. They ask a library worker."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db import connection

from projects import broker
from projects.errors import Unavailable


class Embedding(NamedTuple):
    vector: list[float]
    signature: str
    strangeness: float
    floor: float  # the cosine of unrelated texts

    def likeness(self, cosine: float) -> float:
        """About 0 for an unrelated text and 1 for the same text, whichever the encoder."""
        return (cosine - self.floor) / (1 - self.floor)


def embed(texts: Sequence[str]) -> list[Embedding]:
    return order(texts)()


def order(texts: Sequence[str]) -> Callable[[], list[Embedding]]:
    """Returns at once. Call the result outside a tenant scope: it waits with no connection."""
    wait = broker.ask(broker.LIBRARY, "embed", list(texts))

    def collect() -> list[Embedding]:
        connection.close()
        encoder, embeddings = wait()
        if encoder != settings.MODELS.encoder_name:
            raise Unavailable("A worker runs another search model. Give all one CITYHALL_ENCODER.")
        return [Embedding(*each) for each in embeddings]

    return collect


def answer(texts: Sequence[str]) -> tuple[str, list[Embedding]]:
    """The worker's side."""
    encoder = settings.MODELS.encoder()
    return settings.MODELS.encoder_name, [
        Embedding(
            vector.tolist(), encoder.signature(vector), encoder.strangeness(text), encoder.floor
        )
        for text, vector in zip(texts, map(encoder.embed_query, texts), strict=True)
    ]
