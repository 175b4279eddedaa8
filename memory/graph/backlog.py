"""Which passages still wait for the model, and the controls on how fast they are read.

Whoever needs both takes the project's lock first and its job's second.
"""

from collections.abc import Mapping
from uuid import UUID

from django.db.models import Count, F, Min, QuerySet

from memory.graph.records import Bookmark, Extraction, Outcome
from memory.models import Corpus, Document, Passage
from memory.readers.formats import READERS
from projects import jobs
from projects.errors import Forbidden, Refusal
from projects.models import Job, Membership

HIGHEST_CAP = 1_000_000
# Their rows are no sentences, so no fact could be quoted from them.
TABLES = tuple(ending for ending, reader in READERS.items() if reader in ("excel", "delimited"))

Status = Outcome.Status


def progress(project: UUID) -> Extraction:
    """Its `done`, `failed`, `waiting`, `skipped`, `calls`, `tokens` and `seconds`."""
    return Extraction.objects.filter(project=project).first() or Extraction(project_id=project)


def lock(project: UUID) -> Extraction:
    """Facts share their entities with the search index, so its lock comes first."""
    Corpus.objects.filter(project=project).select_for_update().exists()
    return Extraction.objects.select_for_update().get_or_create(project_id=project)[0]


def add(passage_counts: Mapping[Document, int]) -> None:
    """The documents are of one project."""
    bookmarks = Bookmark.objects.bulk_create(
        Bookmark(
            project_id=document.project_id,
            document=document,
            passages=count,
            is_skipped=(is_skipped := document.filename.lower().endswith(TABLES)),
            position=None if is_skipped else 0,
        )
        for document, count in passage_counts.items()
    )
    project = bookmarks[0].project_id
    skipped = sum(each.passages for each in bookmarks if each.is_skipped)
    to_read = sum(passage_counts.values()) - skipped
    extraction = Extraction.objects.filter(project=project)
    while not extraction.update(passages=F("passages") + to_read, skipped=F("skipped") + skipped):
        Extraction.objects.get_or_create(project_id=project)
    if to_read:
        jobs.enqueue(Job.Kind.FACTS, project)


def withdraw(document: Document) -> bool:
    """Says whether the document was ever added, and if so holds the project's lock."""
    bookmark = Bookmark.objects.filter(document=document).first()
    if bookmark is None:
        return False
    extraction = lock(document.project_id)
    outcomes = Outcome.objects.filter(passage__document=document)
    counts = dict(outcomes.values_list("status").annotate(Count("id")))
    extraction.done -= counts.get(Status.DONE, 0)
    extraction.failed -= counts.get(Status.FAILED, 0)
    if bookmark.is_skipped:
        extraction.skipped -= bookmark.passages
    else:
        extraction.passages -= bookmark.passages
    extraction.save()
    outcomes.delete()
    bookmark.delete()
    return True


def next_passage(project: UUID) -> Passage | None:
    """What a person asked to have tried again, and then the oldest document's next."""
    if again := outcomes(project, Status.WAITING).order_by("passage_id").first():
        return again.passage
    unread = Bookmark.objects.filter(project=project, position__isnull=False)
    if bookmark := unread.order_by("id").first():
        rest = Passage.objects.filter(
            document=bookmark.document_id, position__gte=bookmark.position or 0
        )
        return rest.select_related("document").order_by("position").first()
    return None


def move_past(passage: Passage) -> None:
    later = Passage.objects.filter(document=passage.document_id, position__gt=passage.position)
    Bookmark.objects.filter(document=passage.document_id, position__lte=passage.position).update(
        position=later.aggregate(next=Min("position"))["next"]
    )


def outcomes(project: UUID, status: str) -> QuerySet[Outcome]:
    return Outcome.objects.filter(project=project, status=status).select_related(
        "passage__document"
    )


def set_paused(project: UUID, is_paused: bool) -> None:
    _change(project, is_paused=is_paused)


def set_cap(project: UUID, member: Membership, passages_a_day: int | None) -> None:
    """None follows the operator's setting."""
    if not member.is_admin:
        raise Forbidden("Only an admin can change the daily cap.")
    if not 0 <= (passages_a_day or 0) <= HIGHEST_CAP:
        raise Refusal(f"The daily cap must be between 0 and {HIGHEST_CAP:,} passages.")
    _change(project, own_cap=passages_a_day)


def retry(project: UUID) -> None:
    """Every failed passage, and a model that was down, now."""
    lock(project)
    count = outcomes(project, Status.FAILED).update(status=Status.WAITING)
    _change(project, failed=F("failed") - count)


def _change(project: UUID, **fields: object) -> None:
    Extraction.objects.filter(id=lock(project).id).update(**fields)
    jobs.schedule(Job.Kind.FACTS, project)  # which also stops a call that is under way
