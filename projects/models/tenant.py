import uuid

from django.db import models

from projects.models.people import Organisation
from projects.tenancy import current_organisation


class TenantModel(models.Model):
    """A row of one organisation. Subclasses list `projects.policies.isolated()` as constraints."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(
        Organisation, models.CASCADE, default=current_organisation, editable=False, related_name="+"
    )

    class Meta:
        abstract = True
