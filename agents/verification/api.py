"""The check by itself, for text from anywhere."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.citations import check_marks
from agents.verification.findings import Finding
from agents.verification.ledger import Source
from agents.verification.tracer import Tracer
from projects.api.base import TenantView, validated

LONGEST_TEXT = 50_000  # characters
LONGEST_SOURCES = 500_000  # characters in all
MOST_SOURCES = 1000


class Verification(serializers.Serializer[None]):
    # Trimming would shift the offsets.
    text = serializers.CharField(max_length=LONGEST_TEXT, trim_whitespace=False, allow_blank=True)
    sources = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False, allow_blank=True),
        max_length=MOST_SOURCES,
    )
    question = serializers.CharField(max_length=LONGEST_TEXT, allow_blank=True, default="")

    def validate_sources(self, sources: list[str]) -> list[str]:
        if sum(map(len, sources)) > LONGEST_SOURCES:
            raise serializers.ValidationError(
                f"The sources may have {LONGEST_SOURCES:,} characters in all."
            )
        return sources


class Verify(TenantView):
    def post(self, request: Request) -> Response:
        self.scope.close()  # it needs no database
        asked = validated(Verification, request.data)
        text, sources, question = asked["text"], asked["sources"], asked["question"]
        findings = Tracer([*map(Source, sources), Source(question, "user")], question).trace(text)
        marks = check_marks(text, sources, question, findings)
        return Response(
            {
                "figures": [_figure(finding) for finding in findings],
                "citations": [mark._asdict() for mark in marks],
            }
        )


def _figure(finding: Finding) -> dict[str, Any]:
    start, end = finding.span
    return {
        "text": finding.text,
        "supported": finding.origin is not None,
        "source": finding.quote or None,
        "source_index": finding.facts[0].source if finding.origin == "passage" else None,
        "origin": finding.origin,
        "reason": finding.reason or None,
        "start": start,
        "end": end,
    }
