"""Every change to a notebook. Call these with the notebook open."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from memory.notebooks import gist
from memory.notebooks.models import Note
from memory.notebooks.quotes import is_in_a_passage
from memory.notebooks.scope import Notebook
from projects.errors import Conflict, Refusal

RECURRING = 3  # threads in which an episode must come up, to become a principle
MAX_STANDING_LENGTH = 3000  # the role and the rules together, as they are in every prompt


class Entry(NamedTuple):
    """Something from a thread that is to be remembered."""

    text: str
    kind: Note.Kind
    source: Note.Source
    author: str
    thread: UUID
    at: datetime


def remember(notebook: Notebook, entry: Entry) -> None:
    """Add a note, or strengthen the one that it repeats. The same entry twice counts once."""
    _lock(notebook)
    note = _repeated_by(entry)
    if note is None:
        note = Note(**notebook._asdict(), kind=entry.kind, source=entry.source, noted_at=entry.at)
    # An admin's wording stands. Otherwise the fuller one does, and of equals the newer.
    if note.source != Note.Source.ADMIN and gist.terms(entry.text) >= set(note.terms):
        _reword(note, entry.text, entry.author)
    note.mentions += note.noted_at != entry.at
    note.noted_at = max(note.noted_at, entry.at)
    note.threads = [*(each for each in note.threads if each != entry.thread), entry.thread]
    recurs = len(note.threads) >= RECURRING and note.source == Note.Source.TOLD
    if recurs or entry.kind == Note.Kind.PRINCIPLE:
        note.kind = Note.Kind.PRINCIPLE
    note.save()


def add_note(notebook: Notebook, kind: str, text: str, author: str) -> Note:
    return edit_note(Note(**notebook._asdict()), kind, text, author)


def edit_note(note: Note, kind: str, text: str, author: str) -> Note:
    """For admins. What they have edited is theirs, and counts as said today."""
    _lock(Notebook(note.project_id, note.citizen_id))
    text = text.replace("\r\n", "\n")
    if kind in Note.STANDING:
        _check_room(note, kind, text)
    if text != note.text:
        if is_in_a_passage(text, note.project_id):
            raise Refusal(
                "This is in a document, which every citizen can already search. "
                "Documents stay out of notebooks: say it in your own words."
            )
        _reword(note, text, author)
        note.source, note.noted_at = Note.Source.ADMIN, timezone.now()
    note.kind = kind
    note.save()
    return note


def store_vector(notebook: Notebook, text: str, vector: list[float], encoder: str) -> None:
    """By its text, since a note may be reworded while the encoder is waited for."""
    _lock(notebook)
    Note.objects.filter(text=text).update(embedding=vector, encoder=encoder)


def strike(notebook: Notebook, thread: UUID, is_doomed: Callable[[str], bool]) -> None:
    """Take back some of what was heard in one thread, and nowhere else."""
    _lock(notebook)
    for note in Note.objects.filter(source=Note.Source.TOLD, threads=[thread]).only("text"):
        if is_doomed(note.text):
            note.delete()


def _repeated_by(entry: Entry) -> Note | None:
    terms = list(gist.terms(entry.text))
    notes = Note.objects.exclude(kind__in=Note.STANDING).defer("embedding").order_by("-noted_at")
    similar = notes.filter(Q(terms__contains=terms) | Q(terms__contained_by=terms))
    for note in similar.select_for_update():
        is_work = [source == Note.Source.WORK for source in (note.source, entry.source)]
        is_personal = gist.is_personal(entry.text) or gist.is_personal(note.text)
        if is_work[0] != is_work[1] or (is_personal and note.author != entry.author):
            continue
        if gist.repeats(entry.text, note.text):
            return note
    return None


def _reword(note: Note, text: str, author: str) -> None:
    if text != note.text:
        note.embedding, note.encoder = None, ""
    note.text, note.terms, note.author = text, sorted(gist.terms(text)), author


def _check_room(note: Note, kind: str, text: str) -> None:
    others = Note.objects.filter(kind__in=Note.STANDING).exclude(id=note.id)
    if kind == Note.Kind.ROLE and others.filter(kind=kind).exists():
        raise Conflict("This notebook already has a role. Edit that one.")
    if len(text) + sum(len(other.text) for other in others) > MAX_STANDING_LENGTH:
        raise Refusal(
            f"A role and its rules can have {MAX_STANDING_LENGTH:,} characters together, "
            "as they are in every prompt. Make some of them principles."
        )


def _lock(notebook: Notebook) -> None:
    """Until the commit, or two threads that tell one fact at once would each add it."""
    with connection.cursor() as cursor:
        key = f"{notebook.project_id} {notebook.citizen_id}"
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [key])
