import re
from pathlib import PurePath
from types import MappingProxyType
from typing import Any

from django.db import models

from projects.models import Project, TenantModel
from projects.policies import isolated

MAX_FILE_BYTES = 100 * 1024 * 1024
MAX_NAME = 255
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


class Edition(TenantModel):
    """One file that a document is, or is about to become."""

    name = models.CharField(max_length=MAX_NAME)  # of the file, or a note's or web page's title
    suffix = models.CharField(blank=True)  # the extension that a title lacks
    size = models.PositiveIntegerField(default=0)
    digest = models.CharField(max_length=64, blank=True)  # a link has none until it is read
    sealed_password = models.TextField(blank=True)  # only until the file has been read

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def filename(self) -> str:
        return self.name + self.suffix

    def particulars(self) -> dict[str, Any]:
        fields = ("name", "suffix", "size", "digest", "sealed_password")
        return {field: getattr(self, field) for field in fields}

    def become(self, other: "Edition") -> None:
        for field, value in other.particulars().items():
            setattr(self, field, value)


class Document(Edition):
    class Kind(models.TextChoices):
        FILE = "file"
        NOTE = "note"
        LINK = "link"

    class Status(models.TextChoices):
        QUEUED = "queued"
        PROCESSING = "processing"
        READY = "ready"
        FAILED = "failed"

    class Stage(models.TextChoices):
        QUEUED = "queued"
        WAITING = "waiting", "Waiting its turn"  # it is long, and other long ones came first
        FETCHING = "fetching"
        READING = "reading"
        INDEXING = "indexing"

    UNREAD = (Status.QUEUED, Status.PROCESSING)
    FINISHED = MappingProxyType(
        {"status": Status.READY, "stage": "", "progress": 100, "sealed_password": ""}
    )

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents", db_index=False)
    kind = models.CharField(choices=Kind, default=Kind.FILE)
    url = models.CharField(blank=True)
    # It stays ready, and searchable, until a replacement has proved readable.
    status = models.CharField(choices=Status, default=Status.QUEUED)
    stage = models.CharField(choices=Stage, blank=True)  # of the work in hand, if there is any
    progress = models.PositiveSmallIntegerField(default=0)  # per cent of that stage
    error = models.TextField(blank=True)
    warning = models.TextField(blank=True)
    needs_password = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            *isolated("project"),
            models.UniqueConstraint(
                fields=["project", "digest"], condition=~models.Q(digest=""), name="same_file_once"
            ),
            models.UniqueConstraint(
                fields=["project", "url"], condition=~models.Q(url=""), name="same_link_once"
            ),
        )
        indexes = (models.Index(fields=["project", "created_at"]),)

    @property
    def state(self) -> str:
        """The status as users see it, in which a replacement counts as work in hand."""
        if not self.stage:
            return self.status
        is_queued = self.stage in (self.Stage.QUEUED, self.Stage.WAITING)
        return self.Status.QUEUED if is_queued else self.Status.PROCESSING

    @property
    def format(self) -> str:
        extension = PurePath(self.filename).suffix[1:] or "txt"
        return extension if self.kind == self.Kind.FILE else self.kind

    @property
    def incoming(self) -> Edition:
        """What a worker is to read."""
        return getattr(self, "replacement", self)

    @property
    def has_replacement(self) -> bool:
        return self.incoming is not self

    @property
    def can_retry(self) -> bool:
        return self.status != self.Status.READY or self.has_replacement or bool(self.url)


class Replacement(Edition):
    document = models.OneToOneField(Document, models.CASCADE, related_name="replacement")

    class Meta:
        constraints = isolated("document")


class Original(TenantModel):
    """A slice of a file as it was uploaded. In Postgres, so that workers need no shared disk."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="originals", db_index=False)
    digest = models.CharField(max_length=64)  # of the edition that it belongs to
    position = models.PositiveSmallIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = (
            *isolated("document"),
            models.UniqueConstraint(fields=["document", "digest", "position"], name="slice_once"),
        )


def tidy_name(name: str) -> str:
    """One line that fits. A long name loses its middle, since its end may be an extension."""
    name = _UNPRINTABLE.sub(" ", name).strip()
    return name if len(name) <= MAX_NAME else f"{name[: MAX_NAME - 21]}…{name[-20:]}"


def place(name: str, page: int | None, sheet: str = "") -> str:
    """Where in the document called `name` something stands: "page 3", "slide 3", "sheet Prices"."""
    if sheet:
        return f"sheet {sheet}"
    unit = "slide" if name.lower().endswith((".pptx", ".pptm")) else "page"
    return f"{unit} {page}" if page else ""
