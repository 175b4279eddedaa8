from uuid import uuid4

from django.test import Client

from projects.organisations import ensure_owner, issue_token
from projects.tenancy import tenant
from tests.support.api import Api


class Person:
    """The owner of a new organisation. Tests share one database, and never one organisation."""

    def __init__(self):
        self.slug = f"org-{uuid4().hex[:12]}"
        self.membership = ensure_owner(self.slug, f"{self.slug}@example.org")
        self.user = self.membership.user
        self.organisation = self.membership.organisation_id
        self.token = issue_token(self.membership)
        self.client = Client(headers={"Host": "localhost"})
        self.client.force_login(self.user)
        self.session = self.client.cookies["sessionid"].value

    def scope(self):
        return tenant(self.organisation)

    def api(self, hall):
        return Api(hall.url, self.token)

    def page(self, path=""):
        return f"/o/{self.slug}/{path}"
