"""A project's library: its own page, and the panel beside its threads."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.template.response import TemplateResponse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import reswap
from rest_framework.serializers import BaseSerializer

from memory import documents, serializers
from memory.models import Document
from memory.models.documents import MAX_FILE_BYTES, tidy_name
from memory.readers import READERS
from memory.search import search
from projects.access import MemberRequest, member_view
from projects.errors import Refusal
from projects.models import Project

PAGE_SIZE = 25
HITS = 10
MAX_QUERY = 2000

LIMITS = {
    "accepted": ",".join(READERS),
    "max_megabytes": MAX_FILE_BYTES >> 20,
}


def library_context(request: MemberRequest, project: Project) -> dict[str, Any]:
    asked = request.POST or request.GET
    name = tidy_name(asked.get("name", ""))
    named = project.documents.filter(name__icontains=name).order_by("-created_at")
    page = Paginator(named, PAGE_SIZE).get_page(asked.get("shelf"))
    return LIMITS | {
        "project": project,
        "documents": page,
        "name": name,
        "shelf_state": json.dumps({"name": name, "shelf": page.number}),
        "totals": project.documents.aggregate(
            all=Count("id"),
            busy=Count("id", filter=~Q(stage="")),
            failed=Count("id", filter=Q(status=Document.Status.FAILED, stage="")),
            bytes=Sum("size"),
        ),
    }


def checked(shape: type[BaseSerializer[Any]], fields: QueryDict) -> dict[str, Any]:
    form = shape(data=fields)
    if not form.is_valid():
        field, problems = next(iter(dict(form.errors).items()))
        raise Refusal(f"{field.capitalize()}: {problems[0]}")
    return dict(form.validated_data)


def show_shelf(request: MemberRequest, project: Project, **remarks: Sequence[str]) -> HttpResponse:
    context = library_context(request, project) | remarks
    # The shelf itself stays, so that it is still there for an upload that outlasts a redrawing.
    return reswap(render(request, "library/documents.html", context), "innerHTML")


@member_view
@require_safe
def page(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    return render(request, "library/page.html", library_context(request, found))


@member_view
@require_safe
def shelf(request: MemberRequest, project: UUID) -> HttpResponse:
    return show_shelf(request, get_object_or_404(Project, id=project))


@member_view
@require_POST
def upload(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    refusals, notices = [], []
    for file in request.FILES.getlist("file"):
        began = timezone.now()
        try:
            document = documents.add_document(found, file.name or "", file)
        except Refusal as refusal:
            refusals.append(str(refusal))
            continue
        if document.created_at < began and not document.stage:
            alias = "" if document.name == file.name else f", as {document}"
            notices.append(f"{file.name} is already in the library{alias}.")
    return show_shelf(request, found, refusals=refusals, notices=notices)


@member_view
@require_POST
def add_note(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    documents.add_note(found, **checked(serializers.Note, request.POST))
    return show_shelf(request, found)


@member_view
@require_POST
def add_link(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    documents.add_link(found, **checked(serializers.Link, request.POST))
    return show_shelf(request, found)


@member_view
@require_safe
def hits(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    query = request.GET.get("q", "").replace("\0", "").strip()[:MAX_QUERY]
    # The template runs the search. It is rendered once this view has left its tenant scope.
    context = {"query": query, "search": partial(_search, found, query)}
    return TemplateResponse(request, "library/hits.html", context)


def _search(project: Project, query: str) -> dict[str, Any]:
    try:
        return {"hits": search(project, [query], HITS)}
    except Refusal as refusal:
        return {"problem": str(refusal)}
