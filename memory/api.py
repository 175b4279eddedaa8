from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from memory import documents, originals, serializers
from memory.models import Document, Table
from memory.serializers import DocumentSerializer
from projects.api.base import TenantView, validated
from projects.errors import Refusal
from projects.models import Project


class Documents(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        found = get_object_or_404(Project, id=project)
        name = validated(serializers.NameFilter, request.query_params)["name"]
        named = found.documents.filter(name__icontains=name)
        return self.page(named, DocumentSerializer, "-created_at")

    def post(self, request: Request, project: UUID) -> Response:
        found = get_object_or_404(Project, id=project)
        return _shown(documents.add_document(found, **_upload(request)), 201)


class Notes(TenantView):
    def post(self, request: Request, project: UUID) -> Response:
        found = get_object_or_404(Project, id=project)
        return _shown(documents.add_note(found, **validated(serializers.Note, request.data)), 201)


class Links(TenantView):
    def post(self, request: Request, project: UUID) -> Response:
        found = get_object_or_404(Project, id=project)
        return _shown(documents.add_link(found, **validated(serializers.Link, request.data)), 201)


class DocumentDetail(TenantView):
    def get(self, request: Request, document: UUID) -> Response:
        found = get_object_or_404(Document, id=document)
        if found.kind != Document.Kind.NOTE:
            return _shown(found)
        note = documents.read_note(found)
        return Response(DocumentSerializer(found).data | note)

    def put(self, request: Request, document: UUID) -> Response:
        found = get_object_or_404(Document, id=document)
        if found.kind == Document.Kind.NOTE:
            documents.edit_note(found, **validated(serializers.Note, request.data))
        else:
            documents.replace_document(found, **_upload(request))
        return _shown(found)

    def delete(self, request: Request, document: UUID) -> Response:
        documents.remove_document(get_object_or_404(Document, id=document))
        return Response(status=204)


class Retry(TenantView):
    def post(self, request: Request, document: UUID) -> Response:
        found = get_object_or_404(Document, id=document)
        documents.retry_document(found, **validated(serializers.Password, request.data))
        return _shown(found)


class Keep(TenantView):
    def post(self, request: Request, document: UUID) -> Response:
        found = get_object_or_404(Document, id=document)
        documents.keep_document(found)
        return _shown(found)


class Download(TenantView):
    def get(self, request: Request, document: UUID) -> HttpResponse:
        return originals.attachment(get_object_or_404(Document, id=document))


class Passages(TenantView):
    def get(self, request: Request, document: UUID) -> Response:
        passages = get_object_or_404(Document, id=document).passages.all()
        return self.page(passages, serializers.PassageSerializer, "position")


class DocumentTables(TenantView):
    def get(self, request: Request, document: UUID) -> Response:
        tables = Table.objects.ready().filter(document=get_object_or_404(Document, id=document))
        return self.page(tables, serializers.TableSerializer, "position")


class ProjectTables(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        found = get_object_or_404(Project, id=project)
        tables = Table.objects.ready().filter(document__project=found)
        return self.page(tables, serializers.TableSerializer, "id")


class Rows(TenantView):
    def get(self, request: Request, table: UUID) -> Response:
        rows = get_object_or_404(Table.objects.ready(), id=table).rows.all()
        return self.page(rows, serializers.RowSerializer, "position")


def _upload(request: Request) -> dict[str, Any]:
    if len(request.FILES.getlist("file")) > 1:
        raise Refusal("Send one file in each request.")
    upload = validated(serializers.Upload, request.data)
    return upload | {"name": upload["file"].name}


def _shown(document: Document, status: int = 200) -> Response:
    return Response(DocumentSerializer(document).data, status=status)
