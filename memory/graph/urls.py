from django.urls import path

from memory.graph import api as endpoints
from memory.graph import views

organisation_pages = [
    path("projects/<uuid:project>/graph/", views.graph, name="graph"),
    path("projects/<uuid:project>/graph/progress/", views.progress, name="graph-progress"),
    path("facts/<uuid:fact>/", views.fact, name="fact"),
    path("entities/<uuid:entity>/", views.entity, name="entity"),
    path("entities/<uuid:entity>/merge/", views.merge, name="merge-entity"),
]

api = [
    path("projects/<uuid:project>/facts/", endpoints.Facts.as_view()),
    path("projects/<uuid:project>/entities/", endpoints.Entities.as_view()),
    path("projects/<uuid:project>/extraction/", endpoints.ExtractionDetail.as_view()),
    path("projects/<uuid:project>/extraction/passages/", endpoints.Outcomes.as_view()),
    path("projects/<uuid:project>/extraction/retry/", endpoints.Retry.as_view()),
    path("facts/<uuid:fact>/", endpoints.FactDetail.as_view()),
    path("entities/<uuid:entity>/", endpoints.EntityDetail.as_view()),
    path("entities/<uuid:entity>/facts/", endpoints.Neighbourhood.as_view()),
    path("entities/<uuid:entity>/merge/", endpoints.Merge.as_view()),
]
