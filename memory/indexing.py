"""Makes passages searchable, and takes them out of search again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import F, Sum

from memory.graph import backlog, entities, facts, names
from memory.models import Corpus, Document, Entry, Passage
from memory.search import postings
from memory.terms import code, terms

MAX_TERMS = 30_000  # counts are 16-bit; only a table with a vast header could come near


class Prepared(NamedTuple):
    passage: Passage
    entry: Entry
    names: list[names.Name]


def prepare(passages: Sequence[Passage]) -> list[Prepared]:
    """The slow half, for unsaved passages of one project. Call it outside a transaction."""
    prepared = []
    for passage, entry in zip(passages, encode(passages), strict=True):
        words = f"{PurePath(passage.document.filename).stem}\n{_in_context(passage)}"
        counts = Counter(map(code, list(terms(words))[:MAX_TERMS]))
        entry.terms, entry.counts = list(counts), list(counts.values())
        entry.length = counts.total()
        prepared.append(Prepared(passage, entry, names.spot(passage.text, _heading(passage))))
    return prepared


def encode(passages: Sequence[Passage]) -> list[Entry]:
    encoder = settings.MODELS.encoder()
    vectors = encoder.embed_documents([_in_context(passage) for passage in passages])
    return [
        Entry(
            organisation_id=passage.organisation_id,
            project_id=passage.project_id,
            passage=passage,
            encoder=code(settings.MODELS.encoder_name),
            embedding=vector,
            signature=encoder.signature(vector),
        )
        for passage, vector in zip(passages, vectors, strict=True)
    ]


def store(prepared: Sequence[Prepared]) -> None:
    project = prepared[0].passage.project_id
    _count(project, len(prepared), sum(each.entry.length for each in prepared))
    Passage.objects.bulk_create(each.passage for each in prepared)
    Entry.objects.bulk_create(each.entry for each in prepared)
    postings.add([each.passage.id for each in prepared])
    entities.link(project, [(each.passage, each.names) for each in prepared])


def publish(passage_counts: Mapping[Document, int]) -> None:
    """Call this in the transaction that marks the documents, all of one project, ready."""
    backlog.add(passage_counts)


def remove(document: Document) -> None:
    """Delete a document's passages, and all that rested on them alone."""
    passages = list(document.passages.order_by("id").values_list("id", flat=True))
    if not passages:
        return
    length = Entry.objects.filter(passage__document=document).aggregate(all=Sum("length"))["all"]
    _count(document.project_id, -len(passages), -length)
    postings.remove(document.project_id, passages)
    mentioned = entities.mentioned_in(document)
    if backlog.withdraw(document):
        facts.forget(document)
    document.passages.only("id").delete()
    entities.drop_unused(mentioned)


def _count(project: UUID, passages: int, length: int) -> None:
    """This also takes the project's lock, so that two writers cannot deadlock over postings."""
    corpus = Corpus.objects.filter(project=project)
    totals = {"passages": F("passages") + passages, "length": F("length") + length}
    if not corpus.update(**totals):
        Corpus.objects.bulk_create([Corpus(project_id=project)], ignore_conflicts=True)
        corpus.update(**totals)


def _heading(passage: Passage) -> str:
    """Where a document has no title, the words of its file's name stand in."""
    words = PurePath(passage.document.filename).stem.replace("_", " ").replace("-", " ").split()
    return passage.heading or " ".join(word for word in words if not set(word) & set("0123456789"))


def _in_context(passage: Passage) -> str:
    titles = [title for title in _heading(passage).split(" › ") if title not in passage.text[:400]]
    return "\n".join([*titles, passage.text])
