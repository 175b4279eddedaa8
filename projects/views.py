"""Pages for choosing and founding organisations."""

from typing import cast

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from projects.models import Organisation, User
from projects.organisations import active_memberships, found_organisation


class OrganisationForm(forms.ModelForm[Organisation]):
    class Meta:
        model = Organisation
        fields = ("name",)


@login_required
def home(request: HttpRequest) -> HttpResponse:
    mine = active_memberships().filter(user=cast(User, request.user))[:2]
    if len(mine) == 1:
        return redirect("organisation", mine[0].organisation.slug)
    return redirect("organisations")


@login_required
def organisations(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = OrganisationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect("organisation", found_organisation(form.cleaned_data["name"], user).slug)
    memberships = active_memberships().filter(user=user).order_by("organisation__name")
    return render(request, "organisations.html", {"form": form, "memberships": memberships})
