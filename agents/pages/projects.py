"""An organisation's page, and a project's."""

from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from agents.admin import SESSION_KEY
from agents.models import Team
from agents.teams import COUNCIL, create_project, install_builtin_teams, team_of
from memory.models import Document
from memory.models.documents import MAX_NAME
from memory.views import library_context
from projects.access import MemberRequest, member_view
from projects.models import Project

PAGE_SIZE = 30


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200)
    team = forms.ModelChoiceField(
        Team.objects.order_by("created_at"), to_field_name="name", initial=COUNCIL, empty_label=None
    )


@member_view
def organisation(request: MemberRequest) -> HttpResponse:
    install_builtin_teams()
    form = ProjectForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        created = create_project(form.cleaned_data["name"], form.cleaned_data["team"].name)
        return redirect("project", request.membership.organisation.slug, created.id)
    projects = Project.objects.select_related("assignment__team").order_by("-created_at")
    page = Paginator(projects, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "organisation.html", {"form": form, "projects": page})


@member_view
@require_safe
def enter_admin(request: MemberRequest, model: str) -> HttpResponse:
    request.session[SESSION_KEY] = request.membership.organisation.slug
    return redirect(f"admin:agents_{model}_changelist")


@member_view
@require_safe
def project(request: MemberRequest, project: UUID) -> HttpResponse:
    found = get_object_or_404(Project, id=project)
    threads = Paginator(found.threads.order_by("-active_at"), PAGE_SIZE)
    context: dict[str, Any] = {
        "threads": threads.get_page(request.GET.get("page")),
        "members": team_of(found.id).citizens.all(),
        "key": uuid4(),
    }
    return render(request, "project.html", context | library_context(request, found))


@member_view
@require_safe
def files(request: MemberRequest, project: UUID) -> HttpResponse:
    """What the composer's picker offers."""
    query = request.GET.get("q", "").replace("\0", "")[:MAX_NAME]
    found = get_object_or_404(Project, id=project).documents.exclude(status=Document.Status.FAILED)
    for word in query.split():
        found = found.filter(name__icontains=word)
    documents = Paginator(found.order_by("-created_at").only("name", "project"), PAGE_SIZE).page(1)
    return render(request, "thread/choices.html", {"documents": documents, "query": query})
