from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from pgvector.django import HalfVectorField

from memory.notebooks.policies import DeletedWith, OpenNotebookOnly, PartitionedByProject
from projects.models import Organisation, TenantModel
from projects.policies import isolated
from projects.tenancy import current_organisation

MAX_NOTE_LENGTH = 2000


class Note(TenantModel):
    """Queries need no filter by project or citizen: Postgres shows only the open notebook."""

    class Kind(models.TextChoices):
        ROLE = "role"
        RULE = "rule"
        PRINCIPLE = "principle"
        EPISODE = "episode"

    class Source(models.TextChoices):
        ADMIN = "admin"
        TOLD = "told"  # someone's own words, from a thread
        WORK = "work"  # what the citizen did in a thread

    STANDING = (Kind.ROLE, Kind.RULE)  # always in the prompt; the other kinds are recalled

    organisation = models.ForeignKey(
        Organisation,
        models.DO_NOTHING,  # its projects go, and take their notes
        default=current_organisation,
        editable=False,
        related_name="+",
        db_constraint=False,
        db_index=False,
    )
    project_id = models.UUIDField()
    citizen_id = models.UUIDField(db_index=True)  # `agents` adds the key, as citizens are its own
    kind = models.CharField(choices=Kind)
    source = models.CharField(choices=Source)
    text = models.TextField(max_length=MAX_NOTE_LENGTH)
    terms = ArrayField(models.TextField(), default=list)
    author = models.CharField(blank=True)  # the address of whoever last said or wrote it
    threads = ArrayField(models.UUIDField(), default=list)  # where it came up, the latest last
    mentions = models.PositiveIntegerField(default=1)
    noted_at = models.DateTimeField(default=timezone.now)  # when it last came up
    embedding = HalfVectorField(null=True)  # made by the next recall
    encoder = models.CharField(blank=True)  # vectors of different encoders cannot be compared

    class Meta:
        constraints = (
            PartitionedByProject(name="note_partitions"),
            *isolated(),
            OpenNotebookOnly(name="note_in_open_notebook"),
            DeletedWith(name="note_project_tenant", column="project_id", owner="projects_project"),
        )

    def __str__(self) -> str:
        return self.text
