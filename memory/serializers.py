"""The shapes of the library's requests and answers. Pages check their forms with the same ones."""

from typing import Any

from rest_framework import serializers

from memory.documents import MAX_NOTE, MAX_PASSWORD
from memory.models import Document, Passage, Row, Table
from memory.models.documents import MAX_NAME


class Password(serializers.Serializer[None]):
    password = serializers.CharField(
        max_length=MAX_PASSWORD, default="", allow_blank=True, trim_whitespace=False
    )


class Upload(Password):
    file = serializers.FileField(allow_empty_file=True)


class Link(Password):
    url = serializers.CharField()


class Note(serializers.Serializer[None]):
    title = serializers.CharField(max_length=MAX_NAME)
    text = serializers.CharField(max_length=MAX_NOTE)


class NameFilter(serializers.Serializer[None]):
    name = serializers.CharField(max_length=MAX_NAME, default="", allow_blank=True)


class DocumentSerializer(serializers.BaseSerializer[Document]):
    def to_representation(self, document: Document) -> dict[str, Any]:
        return {
            "id": document.id,
            "project": document.project_id,
            "kind": document.kind,
            "name": document.name,
            "url": document.url or None,
            "size": document.size,
            "status": document.state,
            "stage": document.stage or None,
            "progress": document.progress,
            "error": document.error or None,
            "warning": document.warning,
            "needs_password": document.needs_password,
            "created_at": document.created_at,
        }


class PassageSerializer(serializers.ModelSerializer[Passage]):
    class Meta:
        model = Passage
        fields = ("position", "page", "sheet", "heading", "text")


class TableSerializer(serializers.ModelSerializer[Table]):
    name = serializers.CharField(source="__str__")

    class Meta:
        model = Table
        fields = ("id", "document", "name", "page", "sheet", "columns", "row_count")


class RowSerializer(serializers.ModelSerializer[Row]):
    class Meta:
        model = Row
        fields = ("position", "cells")
