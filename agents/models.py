from django.db import models

from projects.models import Project, TenantModel
from projects.policies import isolated

MAX_PROMPT_LENGTH = 20_000


class Team(TenantModel):
    class Procedure(models.TextChoices):
        COUNCIL = "council"
        SOLO = "solo"

    name = models.CharField(max_length=64)
    goal = models.TextField(blank=True)
    procedure = models.CharField(choices=Procedure)
    version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            *isolated(),
            models.UniqueConstraint(fields=["organisation", "name"], name="team_name_once"),
        )

    def __str__(self) -> str:
        return self.name


class Citizen(TenantModel):
    class Tier(models.TextChoices):
        FAST = "fast", "Fast model, then the deep model if unsure"
        DEEP = "deep", "Always the deep model"

    team = models.ForeignKey(Team, models.CASCADE, related_name="citizens")
    handle = models.CharField(max_length=64, help_text="The citizen's id in its team.")
    position = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=100)
    title = models.CharField(max_length=100, blank=True)
    role_prompt = models.TextField(
        max_length=MAX_PROMPT_LENGTH,
        help_text="What the model is told before each task. It applies from the next question on.",
    )
    tier = models.CharField(choices=Tier, default=Tier.FAST)

    class Meta:
        constraints = (
            *isolated("team"),
            models.UniqueConstraint(fields=["team", "handle"], name="handle_once_in_team"),
        )
        ordering = ("position",)

    def __str__(self) -> str:
        return f"{self.name} {self.title}".strip()


class Assignment(TenantModel):
    """Which team answers in a project. It is here because `projects` knows nothing of teams."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="assignment")
    team = models.ForeignKey(Team, models.RESTRICT, related_name="+")

    class Meta:
        constraints = isolated("project", "team")
