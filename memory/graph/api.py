from typing import Any
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.graph import backlog, facts, queries
from memory.graph.models import Entity
from memory.graph.queries import AsOf
from memory.graph.records import Fact, Outcome
from memory.graph.serializers import (
    Controls,
    EntityName,
    ExtractionSerializer,
    FactSerializer,
    Merger,
    OutcomeSerializer,
    Question,
    Wording,
)
from projects.api.base import TenantView, validated
from projects.errors import Refusal
from projects.models import Project


class Facts(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        get_object_or_404(Project, id=project)
        asked = validated(Question, request.query_params)
        when = AsOf.of(asked["as_of"], asked["history"])
        if asked["q"]:
            return _listed(queries.search(project, asked["q"], when, asked["k"]))
        found = queries.all_facts(project, when).prefetch_related(queries.sources())
        return self.page(found, FactSerializer, "-learnt_at")

    def post(self, request: Request, project: UUID) -> Response:
        get_object_or_404(Project, id=project)
        fact = facts.state(project, self.membership.user, **validated(Wording, request.data))
        return Response(_shown([fact])[0], status=201)


class FactDetail(TenantView):
    def get(self, request: Request, fact: UUID) -> Response:
        return Response(_shown([get_object_or_404(Fact, id=fact)])[0])

    def patch(self, request: Request, fact: UUID) -> Response:
        found = get_object_or_404(Fact, id=fact)
        corrected = facts.correct(found, self.membership.user, **_changes(Wording, request))
        return Response(_shown([corrected])[0])

    def delete(self, request: Request, fact: UUID) -> Response:
        facts.delete(get_object_or_404(Fact, id=fact))
        return Response(status=204)


class Entities(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        get_object_or_404(Project, id=project)
        asked = validated(Question, request.query_params)
        if not asked["q"]:
            return self.page(Entity.objects.filter(project=project), EntityName, "id")
        found = queries.find_entities(project, asked["q"], asked["k"])
        return Response({"results": EntityName(found, many=True).data, "next": None})


class EntityDetail(TenantView):
    def get(self, request: Request, entity: UUID) -> Response:
        return _described(get_object_or_404(Entity, id=entity))


class Neighbourhood(TenantView):
    def get(self, request: Request, entity: UUID) -> Response:
        found = get_object_or_404(Entity, id=entity)
        asked = validated(Question, request.query_params)
        when = AsOf.of(asked["as_of"], asked["history"])
        return _listed(queries.neighbourhood(found, when, asked["depth"], asked["k"]))


class Merge(TenantView):
    def post(self, request: Request, entity: UUID) -> Response:
        found = get_object_or_404(Entity, id=entity)
        into = get_object_or_404(Entity, id=validated(Merger, request.data)["into"])
        facts.merge(found, into)
        return _described(into)


class ExtractionDetail(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        get_object_or_404(Project, id=project)
        return _progress(project)

    def patch(self, request: Request, project: UUID) -> Response:
        get_object_or_404(Project, id=project)
        changes = _changes(Controls, request)
        if "daily_cap" in changes:
            backlog.set_cap(project, self.membership, changes["daily_cap"])
        if "is_paused" in changes:
            backlog.set_paused(project, changes["is_paused"])
        return _progress(project)


class Retry(TenantView):
    def post(self, request: Request, project: UUID) -> Response:
        backlog.retry(get_object_or_404(Project, id=project).id)
        return _progress(project)


class Outcomes(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        get_object_or_404(Project, id=project)
        status = request.query_params.get("status", Outcome.Status.DONE)
        if status not in Outcome.Status.values:
            raise Refusal("`status` is done, failed or waiting.")
        return self.page(backlog.outcomes(project, status), OutcomeSerializer, "passage_id")


def _changes(shape: type[serializers.Serializer[None]], request: Request) -> dict[str, Any]:
    given = shape(data=request.data, partial=True)
    given.is_valid(raise_exception=True)
    if not given.validated_data:
        raise Refusal(f"Send one or more of: {', '.join(given.fields)}.")
    return dict(given.validated_data)


def _shown(found: list[Fact]) -> list[Any]:
    prefetch_related_objects(found, queries.sources())
    return list(FactSerializer(found, many=True).data)


def _listed(found: list[Fact]) -> Response:
    return Response({"results": _shown(found), "next": None})


def _described(entity: Entity) -> Response:
    aliases = sorted(entity.aliases.values_list("name", flat=True))
    return Response(
        {**EntityName(entity).data, "aliases": aliases, "mentions": entity.mentions.count()}
    )


def _progress(project: UUID) -> Response:
    return Response(ExtractionSerializer(backlog.progress(project)).data)
