from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.notebooks.access import Shelved, access_notebook, access_project, shelf
from agents.notebooks.episodes import erase_notebook
from memory.notebooks.models import Note
from memory.notebooks.scope import opened
from memory.notebooks.writing import add_note, edit_note
from projects.api.base import TenantView, validated


class NotebookSerializer(serializers.Serializer[Shelved]):
    citizen = serializers.CharField(source="citizen.handle")
    name = serializers.CharField(source="citizen.name")
    notes = serializers.IntegerField()


class NoteSerializer(serializers.ModelSerializer[Note]):
    class Meta:
        model = Note
        read_only_fields = ("source", "author", "threads", "mentions", "noted_at")
        fields = ("id", "kind", "text", *read_only_fields)


class Notebooks(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        shelved = shelf(access_project(self.membership, project))
        results = [NotebookSerializer(each).data for each in shelved]
        return Response({"results": results, "next": None})


class NotebookDetail(TenantView):
    def delete(self, request: Request, project: UUID, citizen: str) -> Response:
        erase_notebook(access_notebook(self.membership, project, citizen))
        return Response(status=204)


class Notes(TenantView):
    def get(self, request: Request, project: UUID, citizen: str) -> Response:
        with opened(access_notebook(self.membership, project, citizen)):
            return self.page(Note.objects.defer("embedding"), NoteSerializer, "-noted_at")

    def post(self, request: Request, project: UUID, citizen: str) -> Response:
        notebook = access_notebook(self.membership, project, citizen)
        fields = validated(NoteSerializer, request.data)
        with opened(notebook):
            note = add_note(notebook, **fields, author=self.membership.user.email)
        return Response(NoteSerializer(note).data, status=201)


class NoteDetail(TenantView):
    def get(self, request: Request, project: UUID, citizen: str, note: UUID) -> Response:
        with opened(access_notebook(self.membership, project, citizen)):
            return Response(NoteSerializer(get_object_or_404(Note, id=note)).data)

    def patch(self, request: Request, project: UUID, citizen: str, note: UUID) -> Response:
        with opened(access_notebook(self.membership, project, citizen)):
            found = get_object_or_404(Note, id=note)
            changes = NoteSerializer(data=request.data, partial=True)
            changes.is_valid(raise_exception=True)
            fields = {"kind": found.kind, "text": found.text, **changes.validated_data}
            edit_note(found, **fields, author=self.membership.user.email)
        return Response(NoteSerializer(found).data)

    def delete(self, request: Request, project: UUID, citizen: str, note: UUID) -> Response:
        with opened(access_notebook(self.membership, project, citizen)):
            get_object_or_404(Note, id=note).delete()
        return Response(status=204)
