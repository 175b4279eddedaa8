"""Finds the notes that bear on a question, in each citizen's own notebook and nowhere else."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Case, IntegerField, QuerySet, When
from django.db.models.expressions import RawSQL
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct
from pydantic import BaseModel

from memory.embeddings import Embedding, embed
from memory.notebooks import gist
from memory.notebooks.models import Note
from memory.notebooks.scope import Notebook, opened
from memory.notebooks.writing import store_vector
from projects.errors import Unavailable
from projects.tenancy import tenant

Depth = Literal["AUTO", "PRINCIPLES_ONLY", "EPISODES_ONLY"]

RELEVANT = 0.25
BY_MEANING_ALONE = 0.75  # what likeness is worth with no word in common
NEAR_THE_BEST = 0.6  # a small model is distracted by notes that are merely on the same topic
FADED = 0.25  # the weight that the oldest episode keeps
CANDIDATES = 100  # by words, and as many by meaning
EMBEDDED_AT_ONCE = 64  # for each notebook; until their turn, the others are found by their words

_LOOKS_BACK = re.compile(
    r"\b(?:earlier|last time|previous\w*|so far|did (?:I|we) (?:ask|discuss|talk)|"
    r"(?:have|did) you (?:do|done|work)\w*)\b",
    re.IGNORECASE,
)


class Policy(BaseModel):
    """How one citizen remembers."""

    write_episodes: bool = True
    recall_top_k: int = 8
    recall_depth: Depth = "AUTO"
    decay_half_life_days: float = 30


class Cue(NamedTuple):
    text: str
    author: str
    at: datetime  # what was noted from this very message is not recalled, but may correct a note


def standing_orders(notebook: Notebook) -> str:
    """The role and the rules, which are not recalled but always there."""
    with opened(notebook):
        notes = list(Note.objects.filter(kind__in=Note.STANDING).order_by("kind", "noted_at"))
    return "\n".join(
        f"Rule: {note}" if note.kind == Note.Kind.RULE else note.text for note in notes
    )


def recall(
    organisation: UUID, notebooks: Mapping[Notebook, Policy], cue: Cue
) -> dict[Notebook, list[UUID]]:
    """The top notes of each notebook, best first. Call it outside a tenant scope.

    The cue and the notes that lack a vector are embedded together, and only if there are notes.
    """
    stale: dict[Notebook, set[str]] = {}
    with tenant(organisation):
        for notebook, policy in notebooks.items():
            with opened(notebook):
                notes = _recallable(policy, cue).exclude(noted_at=cue.at).order_by("-noted_at")
                if policy.recall_top_k and notes.exists():
                    texts = notes.exclude(encoder=_encoder()).values_list("text", flat=True)
                    stale[notebook] = set(texts[:EMBEDDED_AT_ONCE])
    if not stale:
        return {}
    vectors = _embed(list({cue.text}.union(*stale.values())))
    recalled = {}
    for notebook, unembedded in stale.items():
        with tenant(organisation), opened(notebook):
            for text in unembedded & vectors.keys():
                store_vector(notebook, text, vectors[text].vector, _encoder())
            recalled[notebook] = _top(notebooks[notebook], cue, vectors.get(cue.text))
    return recalled


def _encoder() -> str:
    return str(settings.MODELS.encoder_name)


def _embed(texts: list[str]) -> dict[str, Embedding]:
    with suppress(Unavailable):  # words alone find most notes
        return dict(zip(texts, embed(texts), strict=True))
    return {}


def _recallable(policy: Policy, cue: Cue) -> QuerySet[Note]:
    kinds = {
        "AUTO": [Note.Kind.PRINCIPLE, Note.Kind.EPISODE],
        "PRINCIPLES_ONLY": [Note.Kind.PRINCIPLE],
        "EPISODES_ONLY": [Note.Kind.EPISODE],
    }
    notes = Note.objects.filter(kind__in=kinds[policy.recall_depth]).defer("embedding")
    # That a question was once asked is no help in answering it.
    return notes if _LOOKS_BACK.search(cue.text) else notes.exclude(source=Note.Source.WORK)


def _top(policy: Policy, cue: Cue, embedding: Embedding | None) -> list[UUID]:
    notes, asked = _recallable(policy, cue), gist.terms(cue.text)
    relevance = _relevance(notes, asked, embedding)
    least = max(RELEVANT, NEAR_THE_BEST * max(relevance.values(), default=0))
    weights = {
        note: share * _freshness(note, policy, cue.at)
        for note, share in relevance.items()
        if share >= least
    }
    for note in notes.filter(kind=Note.Kind.PRINCIPLE):
        is_binding = note.author == cue.author or not gist.is_personal(note.text)
        if is_binding and gist.is_about_manner(note.text):  # which bears on every question
            weights.setdefault(note, RELEVANT * FADED)
    for note in notes.filter(source=Note.Source.WORK).order_by("-noted_at")[:2]:
        weights.setdefault(note, RELEVANT * FADED)

    # A replacement may be worded too differently to be relevant itself, so it takes the old place.
    rivals = sorted({*relevance, *weights}, key=lambda note: note.noted_at, reverse=True)
    top: list[UUID] = []
    for note in sorted(weights, key=lambda note: (weights[note], note.noted_at), reverse=True):
        while newer := next((each for each in rivals if _overtakes(each, note, asked)), None):
            note = newer
        if note.id not in top and note.noted_at != cue.at:
            top.append(note.id)
        if len(top) == policy.recall_top_k:
            break
    return top


def _relevance(
    notes: QuerySet[Note], asked: set[str], embedding: Embedding | None
) -> dict[Note, float]:
    """The mean of the likeness in meaning, and of the share of words in common."""
    common = "SELECT count(*) FROM unnest(terms) AS term WHERE term = ANY(%s)"
    notes = notes.annotate(common=RawSQL(common, [list(asked)], IntegerField()))
    nearest: list[Note] = []
    if embedding:
        distance = MaxInnerProduct("embedding", HalfVector(embedding.vector))  # minus the cosine
        notes = notes.annotate(distance=Case(When(encoder=_encoder(), then=distance)))
        nearest = list(notes.filter(encoder=_encoder()).order_by("distance")[:CANDIDATES])
    worded = notes.filter(terms__overlap=list(asked)).order_by("-common", "-noted_at")
    relevance = {}
    for note in {*nearest, *worded[:CANDIDATES]}:
        # Of the shorter one's words, so that a long request finds a short note.
        words = len(asked & set(note.terms)) / max(min(len(asked), len(note.terms)), 1)
        found = getattr(note, "distance", None)
        meaning = embedding.likeness(-found) if embedding and found is not None else words
        relevance[note] = max((words + meaning) / 2, BY_MEANING_ALONE * meaning)
    return relevance


def _freshness(note: Note, policy: Policy, now: datetime) -> float:
    if note.kind == Note.Kind.PRINCIPLE or not policy.decay_half_life_days:
        return 1
    days = max((now - note.noted_at) / timedelta(days=1), 0)
    return float(FADED + (1 - FADED) * 0.5 ** (days / policy.decay_half_life_days))


def _overtakes(newer: Note, older: Note, asked: set[str]) -> bool:
    """Only for this question: the older may say more, which another question asks about."""
    if newer.noted_at <= older.noted_at or Note.Source.WORK in (newer.source, older.source):
        return False
    if gist.is_personal(older.text) and newer.author != older.author:
        return False
    lacks = asked & set(older.terms) - set(newer.terms) - set(gist.values(older.text))
    return not lacks and gist.replaces(newer.text, older.text)
