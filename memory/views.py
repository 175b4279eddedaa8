"""The library panel of a project's page."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from memory.documents import MAX_FILE_BYTES, add_document, remove_document
from memory.models import Document, Original
from memory.readers import READERS
from projects.access import MemberRequest, member_view
from projects.errors import Refusal
from projects.models import Project

PAGE_SIZE = 25


def library_context(request: MemberRequest, project: Project) -> dict[str, Any]:
    documents = Paginator(project.documents.order_by("-created_at"), PAGE_SIZE)
    return {
        "project": project,
        "documents": documents.get_page(request.GET.get("shelf")),
        "reading": project.documents.filter(status__in=Document.UNREAD).exists(),
        "accepted": ",".join(READERS),
        "max_megabytes": MAX_FILE_BYTES >> 20,
    }


@member_view
@require_safe
def library(request: MemberRequest, project: UUID) -> HttpResponse:
    return _shelf(request, get_object_or_404(Project, id=project))


@member_view
@require_POST
def upload(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    refusals = []
    for file in request.FILES.getlist("file"):
        try:
            add_document(found, file.name or "", file)
        except Refusal as refusal:
            refusals.append(str(refusal))
    return _shelf(request, found, refusals)


@member_view
@require_POST
def remove(request: MemberRequest, document: UUID) -> HttpResponse:
    found = get_object_or_404(Document.objects.select_related("project"), id=document)
    remove_document(found)
    return _shelf(request, found.project)


@member_view
@require_safe
def download(request: MemberRequest, document: UUID) -> HttpResponse:
    original = get_object_or_404(Original.objects.select_related("document"), document=document)
    disposition = content_disposition_header(as_attachment=True, filename=original.document.name)
    return HttpResponse(
        bytes(original.content),
        content_type="application/octet-stream",  # never rendered as a page of ours
        headers={"Content-Disposition": disposition},
    )


def _shelf(request: MemberRequest, project: Project, refusals: Sequence[str] = ()) -> HttpResponse:
    context = library_context(request, project) | {"refusals": refusals}
    return render(request, "library/shelf.html", context)
