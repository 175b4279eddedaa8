"""Founding organisations, and the tokens that open them."""

import hashlib
import secrets

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from projects.errors import Refusal
from projects.models import ApiToken, Membership, Organisation, User

SLUG_LENGTH = 40


def active_memberships() -> QuerySet[Membership]:
    return Membership.objects.filter(user__is_active=True).select_related("organisation", "user")


@transaction.atomic
def found_organisation(name: str, owner: User) -> Organisation:
    slug = stem = slugify(name)[:SLUG_LENGTH] or "city"
    while True:
        organisation, created = Organisation.objects.get_or_create(
            slug=slug, defaults={"name": name}
        )
        if created:
            organisation.memberships.create(user=owner, role=Membership.Role.OWNER)
            return organisation
        slug = f"{stem}-{secrets.token_hex(3)}"


@transaction.atomic
def ensure_owner(slug: str, email: str) -> Membership:
    """For the operator. Nobody knows a new account's password: its owner must reset it."""
    if not slug or slug != slugify(slug)[:SLUG_LENGTH]:
        raise Refusal(
            f"{slug!r} is not a slug. Use up to {SLUG_LENGTH} small letters, digits and hyphens."
        )
    try:
        validate_email(email)
    except ValidationError:
        raise Refusal(f"{email!r} is not an e-mail address.") from None
    user, _ = User.objects.get_or_create(
        email=email.lower(), defaults={"password": make_password(secrets.token_urlsafe())}
    )
    organisation, _ = Organisation.objects.get_or_create(slug=slug, defaults={"name": slug})
    return organisation.memberships.get_or_create(
        user=user, defaults={"role": Membership.Role.OWNER}
    )[0]


def issue_token(membership: Membership) -> str:
    token = f"ch_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(membership=membership, digest=_digest(token))
    return token


def membership_for_token(token: str) -> Membership | None:
    return active_memberships().filter(tokens__digest=_digest(token)).first()


def _digest(token: str) -> str:
    # A token is 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
