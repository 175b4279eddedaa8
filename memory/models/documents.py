from django.db import models

from projects.models import Project, TenantModel
from projects.policies import isolated


class Document(TenantModel):
    class Status(models.TextChoices):
        QUEUED = "queued"
        PROCESSING = "processing"
        READY = "ready"
        FAILED = "failed"

    UNREAD = (Status.QUEUED, Status.PROCESSING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    size = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    status = models.CharField(choices=Status, default=Status.QUEUED)
    progress = models.PositiveSmallIntegerField(default=0)  # per cent
    error = models.TextField(blank=True)
    warning = models.TextField(blank=True)
    encoder = models.CharField(blank=True)  # vectors of different encoders cannot be compared
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            *isolated("project"),
            models.UniqueConstraint(fields=["project", "digest"], name="same_file_once"),
        )

    def __str__(self) -> str:
        return self.name


class Original(TenantModel):
    """The file as it was uploaded. It lives in Postgres so that workers need no shared disk."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="original")
    content = models.BinaryField()

    class Meta:
        constraints = isolated("document")
