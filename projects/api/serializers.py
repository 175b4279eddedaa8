from typing import Any

from rest_framework import serializers

from projects.events import MessagePosted
from projects.models import Event, Run, Step, Thread


class ThreadSerializer(serializers.ModelSerializer[Thread]):
    class Meta:
        model = Thread
        fields = ("id", "project", "title", "created_at", "active_at", "closed_at")
        read_only_fields = ("project", "active_at", "closed_at")


class NewMessage(serializers.Serializer[None]):
    text = serializers.CharField()
    documents = serializers.ListField(child=serializers.UUIDField(), default=list)


class MessageSerializer(serializers.BaseSerializer[Event]):
    def to_representation(self, instance: Event) -> dict[str, Any]:
        asked = instance.kind == MessagePosted.name
        return {
            "role": "user" if asked else "assistant",
            "text": instance.data["text" if asked else "answer"],
            "run": instance.data["run"],
            "seq": instance.seq,
        }


class ChronicleQuery(serializers.Serializer[None]):
    after = serializers.IntegerField(min_value=0, default=0)


class EventSerializer(serializers.ModelSerializer[Event]):
    class Meta:
        model = Event
        fields = ("seq", "kind", "data", "created_at")


class StepSerializer(serializers.ModelSerializer[Step]):
    class Meta:
        model = Step
        fields = (
            "number",
            "key",
            "title",
            "citizen",
            "needs",
            "tier",
            "status",
            "summary",
            "calls",
            "seconds",
        )


class RunSerializer(serializers.ModelSerializer[Run]):
    artifacts = serializers.ListField(default=list, read_only=True)  # no team makes files yet
    error = serializers.SerializerMethodField()
    steps = StepSerializer(many=True)

    class Meta:
        model = Run
        fields = (
            "id",
            "thread",
            "documents",
            "status",
            "answer",
            "abstained",
            "confidence",
            "calibrated",
            "citations",
            "figures",
            "artifacts",
            "usage",
            "error",
            "prophecy",
            "notices",
            "steps",
            "created_at",
            "ended_at",
        )

    def get_error(self, run: Run) -> str | None:
        return run.error or None
