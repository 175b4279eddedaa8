from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from agents.models import Citizen, Team
from agents.teams import COUNCIL, create_project, install_builtin_teams, save_team
from projects.api.base import TenantView, validated
from projects.models import Project


class ProjectSerializer(serializers.ModelSerializer[Project]):
    team = serializers.CharField(source="assignment.team.name")

    class Meta:
        model = Project
        fields = ("id", "name", "team", "created_at")


class NewProject(serializers.Serializer[None]):
    name = serializers.CharField(max_length=200)
    team = serializers.CharField(max_length=64, default=COUNCIL)


class CitizenSerializer(serializers.ModelSerializer[Citizen]):
    id = serializers.CharField(source="handle")
    memory = serializers.DictField(source="memory.model_dump")

    class Meta:
        model = Citizen
        fields = ("id", "name", "title", "role_prompt", "tier", "memory")


class TeamSerializer(serializers.ModelSerializer[Team]):
    citizens = CitizenSerializer(many=True)

    class Meta:
        model = Team
        fields = ("name", "goal", "version", "citizens")


class NewTeam(serializers.Serializer[None]):
    yaml = serializers.CharField(trim_whitespace=False)  # trimming would shift the line numbers


class Projects(TenantView):
    def get(self, request: Request) -> Response:
        projects = Project.objects.select_related("assignment__team")
        return self.page(projects, ProjectSerializer, "-created_at")

    def post(self, request: Request) -> Response:
        project = create_project(**validated(NewProject, request.data))
        return Response(ProjectSerializer(project).data, status=201)


class ProjectDetail(TenantView):
    def get(self, request: Request, project: UUID) -> Response:
        return Response(ProjectSerializer(get_object_or_404(Project, id=project)).data)


class Teams(TenantView):
    def get(self, request: Request) -> Response:
        install_builtin_teams()
        return self.page(Team.objects.prefetch_related("citizens"), TeamSerializer, "name")

    def post(self, request: Request) -> Response:
        if not self.membership.is_admin:
            raise PermissionDenied("Only an admin can save a team.")
        team, warnings = save_team(validated(NewTeam, request.data)["yaml"])
        return Response({**TeamSerializer(team).data, "warnings": warnings}, status=201)
