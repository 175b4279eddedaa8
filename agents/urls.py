from typing import Any

from django.urls import path

from agents import api as endpoints
from agents.pages import projects, threads
from agents.pages.socket import ThreadSocket

organisation_pages = [
    path("", projects.organisation, name="organisation"),
    path("citizens/", projects.citizens, name="citizens"),
    path("projects/<uuid:project>/", projects.project, name="project"),
    path("projects/<uuid:project>/threads/", threads.open_thread, name="open-thread"),
    path("threads/<uuid:thread>/", threads.thread, name="thread"),
    path("threads/<uuid:thread>/messages/", threads.send, name="send"),
    path("runs/<uuid:run>/stop/", threads.stop, name="stop"),
    path("runs/<uuid:run>/citations/<int:number>/", threads.citation, name="citation"),
]

api = [
    path("projects/", endpoints.Projects.as_view()),
    path("projects/<uuid:project>/", endpoints.ProjectDetail.as_view()),
    path("teams/", endpoints.Teams.as_view()),
]

_thread_socket: Any = ThreadSocket.as_asgi()
sockets = [path("o/<slug:slug>/threads/<uuid:thread>/live/", _thread_socket)]
