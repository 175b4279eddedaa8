"""Django admin, for one organisation at a time and for that organisation's admins only."""

from functools import wraps
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse
from django.urls import URLPattern, URLResolver, include, path
from django.views.decorators.cache import never_cache

from agents.confidence.calibrations import CONFIDENT, cascade_for
from agents.models import Citizen, Team
from agents.teams import install_builtin_teams
from memory.notebooks.recall import Policy
from projects.organisations import active_memberships
from projects.tenancy import tenant

SESSION_KEY = "admin_organisation"

Row = TypeVar("Row", bound=Model)


def to_citizens(request: HttpRequest, app_label: str = "") -> HttpResponse:
    return redirect("admin:agents_citizen_changelist")


class OrganisationAdminSite(admin.AdminSite):
    site_title = "City Hall"
    enable_nav_sidebar = False

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """Admin's URLs have no room for an organisation, so the session says which is meant."""

        @never_cache
        @login_required
        @wraps(view)
        def inside(request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
            mine = active_memberships().filter(user=request.user).order_by("id")
            chosen = mine.filter(organisation__slug=request.session.get(SESSION_KEY)).first()
            request.membership = chosen or next((each for each in mine if each.is_admin), None)
            if not self.has_permission(request):
                raise PermissionDenied
            with tenant(request.membership.organisation_id):
                install_builtin_teams()
                response: HttpResponse = view(request, *args, **kwargs)
                if isinstance(response, SimpleTemplateResponse):
                    response.render()  # its queries must run before the scope ends
                return response

        return inside

    def has_permission(self, request: HttpRequest) -> bool:
        membership = getattr(request, "membership", None)
        return bool(membership and membership.is_admin)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        """Only the models' pages: allauth does the signing in, and nothing else is listed."""
        return [
            path("", to_citizens, name="index"),
            path("jsi18n/", self.admin_view(self.i18n_javascript), name="jsi18n"),
            path("agents/citizen/", include(self.get_model_admin(Citizen).urls)),
            path("agents/team/", include(self.get_model_admin(Team).urls)),
            path("<slug:app_label>/", to_citizens, name="app_list"),
        ]


site = OrganisationAdminSite()


class EditOnly(admin.ModelAdmin[Row]):
    """No filtering by organisation is needed here: Postgres shows no other rows."""

    actions = None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.admin_site.has_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return self.admin_site.has_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return self.admin_site.has_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # specs decide which teams there are, and who is in them

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return False  # the list has no filters, so it takes none from its address

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Row:
        """Admin would answer a missing row with a redirect; everywhere else it is a 404."""
        row = super().get_object(request, object_id, from_field)
        if row is None:
            raise Http404
        return row

    def log_change(self, request: HttpRequest, obj: Row, message: Any) -> Any:
        """Django's log table is shared by all organisations, so nothing is written to it."""


@admin.register(Citizen, site=site)
class CitizenAdmin(EditOnly[Citizen]):
    list_display = ("name", "title", "team", "tier")
    list_select_related = ("team",)
    ordering = ("team__name", "position")
    fieldsets = (
        (None, {"fields": ("team", "handle", "name", "title", "role_prompt", "tier")}),
        ("Memory", {"fields": tuple(Policy.model_fields)}),
    )
    readonly_fields = ("team", "handle")


@admin.register(Team, site=site)
class TeamAdmin(EditOnly[Team]):
    list_display = ("name", "threshold", "calibration")
    ordering = ("name",)
    fields = ("name", "calibration", "threshold")
    readonly_fields = ("name", "calibration")

    @admin.display(description="Confidence")
    def calibration(self, team: Team) -> str:
        if cascade := cascade_for(team.organisation_id, "sourced"):
            fitted = f"Fitted on {cascade.questions} questions about documents."
            return f"{fitted} The usual threshold is {cascade.threshold}."
        return f"Uncalibrated: see cityhall calibrate. The usual threshold is {CONFIDENT}."
