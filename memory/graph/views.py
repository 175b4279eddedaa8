"""A project's graph page, and the fragments that it asks for."""

import json
from typing import Any
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.text import Truncator
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import trigger_client_event

from memory.graph import backlog, facts, names, queries, sentences
from memory.graph.models import Alias, Entity
from memory.graph.picture import Picture
from memory.graph.records import Fact, Outcome
from memory.graph.serializers import Cap, Twin, View, Wording
from memory.models import Passage
from memory.models.documents import place
from memory.views.document import PASSAGES
from memory.views.library import checked
from projects.access import MemberRequest, member_view
from projects.errors import Refusal
from projects.models import Project

MOST_OPENED = 6
MOST_EXCERPTS = 8
MOST_FAILURES = 5
CONTEXT = 200  # characters on each side of a quote


@member_view
@require_safe
@vary_on_headers("HX-Request")
def graph(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    asked = checked(View, request.GET)
    opened = Entity.objects.filter(project=project, id__in=asked["open"][-MOST_OPENED:])
    picture = Picture(project, asked["q"], asked["as_of"], list(opened))
    drawing = json.dumps(picture.drawing(), cls=DjangoJSONEncoder)
    context = {"project": found, "picture": picture, "drawing": drawing, **asked}
    if request.htmx:
        return render(request, "graph/findings.html", context)
    return render(request, "graph/page.html", context | _progress(found))


@member_view
@require_http_methods(["GET", "POST", "DELETE"])
def fact(request: MemberRequest, fact: UUID) -> HttpResponse:
    found = get_object_or_404(Fact, id=fact)
    if request.method == "DELETE":
        facts.delete(found)
        return _changed(render(request, "graph/hint.html", {"news": "The fact is deleted."}))
    if request.method == "POST":
        found = facts.correct(found, request.membership.user, **checked(Wording, request.POST))
    prefetch_related_objects([found], queries.sources())
    sources = list(found.sources.all())
    context = {
        "fact": found,
        "wording": facts.wording(found),
        "sources": [
            (each, each.passage and _excerpt(each.passage, [each.quote]))
            for each in sources[:MOST_EXCERPTS]
        ],
        "more": len(sources[MOST_EXCERPTS:]),
    }
    response = render(request, "graph/fact.html", context)
    return _changed(response) if request.method == "POST" else response


@member_view
@require_safe
def entity(request: MemberRequest, entity: UUID) -> HttpResponse:
    return _entity(request, get_object_or_404(Entity, id=entity))


@member_view
@require_POST
def merge(request: MemberRequest, entity: UUID) -> HttpResponse:
    found = get_object_or_404(Entity, id=entity)
    name = checked(Twin, request.POST)["name"]
    twin = Alias.objects.filter(project=found.project_id, key=names.key(name)).first()
    if twin is None:
        raise Refusal(f"Nothing in this graph is called {name}.")
    facts.merge(twin.entity, into=found)
    return _changed(_entity(request, found))


@member_view
@require_http_methods(["GET", "POST"])
def progress(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    match request.POST.get("do"):
        case "pause" | "resume" as wish:
            backlog.set_paused(project, wish == "pause")
        case "retry":
            backlog.retry(project)
        case "cap":
            backlog.set_cap(project, request.membership, checked(Cap, request.POST)["daily_cap"])
    return render(request, "graph/progress.html", _progress(found))


def _progress(project: Project) -> dict[str, Any]:
    failures = backlog.outcomes(project.id, Outcome.Status.FAILED).order_by("passage_id")
    return {
        "project": project,
        "extraction": backlog.progress(project.id),
        "failures": failures[:MOST_FAILURES],
    }


def _entity(request: MemberRequest, entity: Entity) -> HttpResponse:
    aliases = list(entity.aliases.values_list("name", flat=True))
    passages = queries.passages_about(entity, MOST_EXCERPTS)
    context = {
        "entity": entity,
        "aliases": sorted(set(aliases) - {entity.name}),
        "mentions": entity.mentions.count(),
        "excerpts": [_excerpt(each, sorted(aliases, key=len, reverse=True)) for each in passages],
    }
    return render(request, "graph/entity.html", context)


def _excerpt(passage: Passage, candidates: list[str]) -> dict[str, Any]:
    """A passage, cut around the first of the candidates that it has."""
    text = "\n".join(map(sentences.flowing, passage.text.split("\n\n")))
    marked = next((each for each in candidates if each and each in text), None)
    before, quote, after = text.partition(marked) if marked else ("", "", text)
    return {
        "passage": passage,
        "place": place(passage.document.name, passage.page, passage.sheet),
        "leaf": passage.position // PASSAGES + 1,  # of the document's own page
        "before": before if len(before) < CONTEXT else "…" + before[-CONTEXT:].partition(" ")[2],
        "quote": quote,
        "after": Truncator(after).chars(CONTEXT),
    }


def _changed(response: HttpResponse) -> HttpResponse:
    return trigger_client_event(response, "graph-changed")
