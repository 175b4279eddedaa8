from django.urls import path

from memory import api as endpoints
from memory import views

organisation_pages = [
    path("projects/<uuid:project>/library/", views.library, name="library"),
    path("projects/<uuid:project>/upload/", views.upload, name="upload"),
    path("documents/<uuid:document>/download/", views.download, name="download"),
    path("documents/<uuid:document>/remove/", views.remove, name="remove-document"),
]

api = [
    path("projects/<uuid:project>/documents/", endpoints.Documents.as_view()),
    path("projects/<uuid:project>/search/", endpoints.Search.as_view()),
    path("documents/<uuid:document>/", endpoints.DocumentDetail.as_view()),
]
