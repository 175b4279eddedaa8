from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.search import Mode, search
from projects.api.base import TenantView, validated
from projects.models import Project


class SearchQuery(serializers.Serializer[None]):
    q = serializers.CharField(max_length=10_000)
    k = serializers.IntegerField(min_value=1, max_value=200, default=10)
    mode = serializers.ChoiceField(list(Mode), default=Mode.GRAPH)
    exact = serializers.BooleanField(default=False)


class Search(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        found = get_object_or_404(Project, id=project)
        query = validated(SearchQuery, request.query_params)
        self.scope.close()
        hits = search(found, [query["q"]], query["k"], mode=query["mode"], exact=query["exact"])
        return Response({"results": [hit.model_dump() for hit in hits], "next": None})
