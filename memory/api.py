from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from memory.documents import add_document, remove_document
from memory.models import Document
from memory.search import search
from projects.api.base import TenantView, validated
from projects.errors import Refusal
from projects.models import Project


class DocumentSerializer(serializers.ModelSerializer[Document]):
    error = serializers.SerializerMethodField()

    class Meta:
        model = Document
        fields = ("id", "project", "name", "size", "status", "progress", "error", "warning")

    def get_error(self, document: Document) -> str | None:
        return document.error or None


class Upload(serializers.Serializer[None]):
    file = serializers.FileField(allow_empty_file=True)


class SearchQuery(serializers.Serializer[None]):
    q = serializers.CharField(max_length=10_000)
    k = serializers.IntegerField(min_value=1, max_value=200, default=10)


class Documents(TenantView):
    parser_classes = (MultiPartParser,)

    def get(self, request: Request, project: UUID) -> Response:
        documents = get_object_or_404(Project, id=project).documents.all()
        return self.page(documents, DocumentSerializer, "-created_at")

    def post(self, request: Request, project: UUID) -> Response:
        found = get_object_or_404(Project, id=project)
        if len(request.FILES.getlist("file")) > 1:
            raise Refusal("Send one file in each request.")
        file = validated(Upload, request.data)["file"]
        return Response(DocumentSerializer(add_document(found, file.name, file)).data, status=201)


class DocumentDetail(TenantView):
    def get(self, request: Request, document: UUID) -> Response:
        return Response(DocumentSerializer(get_object_or_404(Document, id=document)).data)

    def delete(self, request: Request, document: UUID) -> Response:
        remove_document(get_object_or_404(Document, id=document))
        return Response(status=204)


class Search(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        found = get_object_or_404(Project, id=project)
        query = validated(SearchQuery, request.query_params)
        self.scope.close()
        hits = search(found, [query["q"]], query["k"])
        return Response({"results": [hit.model_dump() for hit in hits], "next": None})
