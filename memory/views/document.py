"""One document: what was read from it, and what can be done to it."""

from typing import Any
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from memory import documents, originals, serializers
from memory.models import Document, Passage, Table
from memory.models.documents import place
from memory.views.library import LIMITS, checked, show_shelf
from projects.access import MemberRequest, member_view
from projects.errors import Refusal

PASSAGES = 20
TABLES = 3
PREVIEW_ROWS = 6
ROWS = 100
COLUMNS = 60


@member_view
@require_safe
def page(request: MemberRequest, document: UUID) -> HttpResponse:
    found = _document(document)
    passage_page = _passages(found, request.GET)
    tables = Table.objects.ready().filter(document=found).order_by("position")
    table_page = Paginator(tables, TABLES).get_page(request.GET.get("tables"))
    context = {
        "project": found.project,
        "document": found,
        "note": documents.read_note(found) if found.kind == Document.Kind.NOTE else None,
        "passage_page": passage_page,
        "passages": [(each, place(found.name, each.page, each.sheet)) for each in passage_page],
        "table_page": table_page,
        "grids": [_grid(each, range(PREVIEW_ROWS)) for each in table_page],
    }
    return render(request, "library/document.html", LIMITS | context)


@member_view
@require_safe
def table(request: MemberRequest, table: UUID) -> HttpResponse:
    found = get_object_or_404(Table.objects.ready(), id=table)
    rows = Paginator(range(found.row_count), ROWS).get_page(request.GET.get("page"))
    grid = _grid(found, range(max(rows.start_index() - 1, 0), rows.end_index()))
    context = {"project": found.document.project, "row_page": rows, "grid": grid}
    return render(request, "library/table.html", context)


@member_view
@require_safe
def download(request: MemberRequest, document: UUID) -> HttpResponse:
    return originals.attachment(_document(document))


@member_view
@require_POST
def replace(request: MemberRequest, document: UUID) -> HttpResponse:
    found = _document(document)
    if found.kind == Document.Kind.NOTE:
        documents.edit_note(found, **checked(serializers.Note, request.POST))
    elif files := request.FILES.getlist("file"):
        documents.replace_document(found, files[0].name or "", files[0])
    else:
        raise Refusal("Choose the file that is to replace this one.")
    return _back(request, found, "document", found.id)


@member_view
@require_POST
def retry(request: MemberRequest, document: UUID) -> HttpResponse:
    found = _document(document)
    documents.retry_document(found, **checked(serializers.Password, request.POST))
    return _back(request, found, "document", found.id)


@member_view
@require_POST
def keep(request: MemberRequest, document: UUID) -> HttpResponse:
    found = _document(document)
    documents.keep_document(found)
    return _back(request, found, "document", found.id)


@member_view
@require_POST
def remove(request: MemberRequest, document: UUID) -> HttpResponse:
    found = _document(document)
    documents.remove_document(found)
    return _back(request, found, "library", found.project_id)


def _document(document: UUID) -> Document:
    return get_object_or_404(Document.objects.select_related("project"), id=document)


def _back(request: MemberRequest, document: Document, view: str, subject: UUID) -> HttpResponse:
    """The shelf, if that is where the button was. Otherwise the page that is named."""
    if request.htmx.target == "shelf":
        return show_shelf(request, document.project)
    slug = request.membership.organisation.slug
    return HttpResponseClientRedirect(reverse(view, args=[slug, subject]))


def _passages(document: Document, asked: QueryDict) -> Page[Passage]:
    """`page` counts pages of this list, and `at` those of the document."""
    passages = document.passages.order_by("position")
    number: int | str | None = asked.get("page")
    if (at := asked.get("at", "")[:9]).isdecimal():
        first = passages.filter(page=int(at)).first()
        number = first.position // PASSAGES + 1 if first else None
    return Paginator(passages, PASSAGES).get_page(number)


def _grid(table: Table, positions: range) -> dict[str, Any]:
    columns = table.columns[:COLUMNS]
    rows = table.rows.filter(position__gte=positions.start, position__lt=positions.stop)
    cells = rows.order_by("position").values_list("cells", flat=True)
    return {
        "table": table,
        "columns": columns,
        "rows": [list(zip(columns, row, strict=False)) for row in cells],
    }
