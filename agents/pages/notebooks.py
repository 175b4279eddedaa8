"""The page on which admins read and change a project's notebooks."""

from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from agents.notebooks.access import access_notebook, access_project, shelf
from agents.notebooks.episodes import erase_notebook
from memory.notebooks.models import MAX_NOTE_LENGTH, Note
from memory.notebooks.scope import Notebook, opened
from memory.notebooks.writing import add_note, edit_note
from projects.access import MemberRequest, member_view
from projects.errors import Refusal

PAGE_SIZE = 50


class NoteForm(forms.Form):
    kind = forms.ChoiceField(choices=Note.Kind.choices)
    text = forms.CharField(max_length=MAX_NOTE_LENGTH)


@member_view
@require_safe
def notebook(request: MemberRequest, project: UUID, citizen: str = "") -> HttpResponse:
    found = access_project(request.membership, project)
    shelved = shelf(found)
    owner = next((each for each, _ in shelved if citizen in ("", each.handle)), None)
    if owner is None:
        raise Http404
    search = request.GET.get("q", "").replace("\0", "").strip()
    with opened(Notebook(found.id, owner.id)):
        notes = Note.objects.defer("embedding").filter(text__icontains=search)
        standing = notes.filter(kind__in=Note.STANDING).order_by("kind", "noted_at")
        recalled = notes.exclude(kind__in=Note.STANDING).order_by("-kind", "-noted_at", "id")
        page = Paginator(recalled, PAGE_SIZE).get_page(request.GET.get("page"))
        context = {
            "project": found,
            "shelf": shelved,
            "owner": owner,
            "search": search,
            "standing": standing,
            "page": page,
            "principles": [each for each in page if each.kind == Note.Kind.PRINCIPLE],
            "episodes": [each for each in page if each.kind == Note.Kind.EPISODE],
            "kinds": Note.Kind.choices,
            "max_length": MAX_NOTE_LENGTH,
        }
        return render(request, "notebooks/page.html", context)


@member_view
@require_POST
def add(request: MemberRequest, project: UUID, citizen: str) -> HttpResponse:
    notebook = access_notebook(request.membership, project, citizen)
    with opened(notebook):
        add_note(notebook, *_written(request))
    return HttpResponseClientRefresh()


@member_view
@require_http_methods(["POST", "DELETE"])
def note(request: MemberRequest, project: UUID, citizen: str, note: UUID) -> HttpResponse:
    with opened(access_notebook(request.membership, project, citizen)):
        found = get_object_or_404(Note, id=note)
        if request.method == "DELETE":
            found.delete()
        else:
            edit_note(found, *_written(request))
    return HttpResponseClientRefresh()


@member_view
@require_POST
def erase(request: MemberRequest, project: UUID, citizen: str) -> HttpResponse:
    erase_notebook(access_notebook(request.membership, project, citizen))
    return HttpResponseClientRefresh()


def _written(request: MemberRequest) -> tuple[str, str, str]:
    form = NoteForm(request.POST)
    if not form.is_valid():
        raise Refusal(f"A note needs a kind, and a text of up to {MAX_NOTE_LENGTH:,} characters.")
    return form.cleaned_data["kind"], form.cleaned_data["text"], request.membership.user.email
