from django.db import models
from django.db.models.functions import Now

from projects.models.people import Organisation


class Job(models.Model):
    """Work that is ready to be done. Workers claim across tenants, so a job holds only ids."""

    class Kind(models.TextChoices):
        RUN = "run"
        STEP = "step"
        DOCUMENT = "document"
        REINDEX = "reindex"
        FACTS = "facts"
        EPISODES = "episodes"

    id = models.UUIDField(primary_key=True)  # that of its subject: a run, a document, a thread
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="+")
    kind = models.CharField(choices=Kind)
    queue = models.CharField()
    created_at = models.DateTimeField(db_default=Now())
    leased_until = models.DateTimeField(db_default=Now())  # in the past: free to claim
    fence = models.PositiveIntegerField(default=0)  # rises with each claim
    attempts = models.PositiveIntegerField(default=0)  # claims that were not handed back

    class Meta:
        indexes = (models.Index(name="job_turns", fields=["queue", "organisation", "created_at"]),)
