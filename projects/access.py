"""The door to an organisation's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from projects.errors import Refusal
from projects.models import Membership
from projects.organisations import active_memberships
from projects.tenancy import tenant

View = Callable[..., HttpResponseBase]


class MemberRequest(HttpRequest):
    membership: Membership
    htmx: HtmxDetails


def member_view(view: View) -> View:
    """Run a view inside the organisation that its URL names, for members only.

    Inside, another organisation's id is simply not found, exactly like one that does not exist.
    """

    @login_required
    @wraps(view)
    def inside(request: Any, slug: str, **ids: Any) -> HttpResponseBase:
        request.membership = get_object_or_404(
            active_memberships(), user=request.user, organisation__slug=slug
        )
        try:
            with tenant(request.membership.organisation_id):
                return view(request, **ids)
        except Refusal as refusal:  # the page's script shows the message
            return JsonResponse({"detail": str(refusal)}, status=refusal.status)

    return inside


def organisation_context(request: HttpRequest) -> dict[str, Any]:
    membership = getattr(request, "membership", None)
    return {"membership": membership, "slug": membership.organisation.slug} if membership else {}
