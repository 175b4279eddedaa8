from django.urls import path

from memory import api as endpoints
from memory.search.api import Search
from memory.views import document, library

organisation_pages = [
    path("projects/<uuid:project>/library/", library.page, name="library"),
    path("projects/<uuid:project>/library/shelf/", library.shelf, name="shelf"),
    path("projects/<uuid:project>/library/search/", library.hits, name="library-search"),
    path("projects/<uuid:project>/library/notes/", library.add_note, name="add-note"),
    path("projects/<uuid:project>/library/links/", library.add_link, name="add-link"),
    path("projects/<uuid:project>/upload/", library.upload, name="upload"),
    path("documents/<uuid:document>/", document.page, name="document"),
    path("documents/<uuid:document>/download/", document.download, name="download"),
    path("documents/<uuid:document>/replace/", document.replace, name="replace-document"),
    path("documents/<uuid:document>/retry/", document.retry, name="retry-document"),
    path("documents/<uuid:document>/keep/", document.keep, name="keep-document"),
    path("documents/<uuid:document>/remove/", document.remove, name="remove-document"),
    path("tables/<uuid:table>/", document.table, name="table"),
]

api = [
    path("projects/<uuid:project>/documents/", endpoints.Documents.as_view()),
    path("projects/<uuid:project>/search/", Search.as_view()),
    path("documents/<uuid:document>/", endpoints.DocumentDetail.as_view()),
    path("documents/<uuid:document>/download/", endpoints.Download.as_view()),
    path("documents/<uuid:document>/keep/", endpoints.Keep.as_view()),
    path("documents/<uuid:document>/passages/", endpoints.Passages.as_view()),
    path("documents/<uuid:document>/retry/", endpoints.Retry.as_view()),
    path("documents/<uuid:document>/tables/", endpoints.DocumentTables.as_view()),
    path("projects/<uuid:project>/links/", endpoints.Links.as_view()),
    path("projects/<uuid:project>/notes/", endpoints.Notes.as_view()),
    path("projects/<uuid:project>/tables/", endpoints.ProjectTables.as_view()),
    path("tables/<uuid:table>/rows/", endpoints.Rows.as_view()),
]
