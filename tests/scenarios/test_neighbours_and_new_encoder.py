"""A small tenant sits beside a large one; then the embedding model changes."""

import numpy as np
from django.conf import settings
from django.db import connection

from memory import indexing
from memory.models import Entry, Passage
from memory.terms import code
from tests.support.api import Api
from tests.support.files import pdf
from tests.support.hall import Hall, cityhall, eventually

OTHER_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
QUERY = "bedding for the camp"
THINGS = ["blankets", "tents", "pumps", "rice", "radios", "soap"]
TEXTS = [f"{n} crates of {thing} reached the depot." for thing in THINGS for n in range(2, 7)]
PAGES = pdf(*TEXTS)

# Fifty thousand passages, each of them nearer to the query than any of the small tenant's.
CROWD = """
    WITH copies AS (
        INSERT INTO memory_passage
            (organisation_id, project_id, document_id, position, sheet, heading, text)
        SELECT organisation_id, project_id, document_id, n, sheet, heading, text
        FROM memory_passage, generate_series(1, 50000) AS n RETURNING id
    )
    INSERT INTO memory_entry (passage_id, organisation_id, project_id, encoder, embedding,
                              signature, terms, counts, length)
    SELECT id, organisation_id, project_id, encoder, embedding, signature, terms, counts, length
    FROM memory_entry, copies
"""


def search(api, project, **options):
    hits = api.read(f"projects/{project}/search/", q=QUERY, **options)["results"]
    return [(hit["text"], round(hit["score"], 4)) for hit in hits]


def test_a_small_tenant_gets_its_exact_top_ten_beside_a_large_one(api, hall, owner, outsider):
    with outsider.api(hall) as theirs:
        theirs.upload(theirs.project(), "_.txt", QUERY.encode())
    with outsider.scope(), connection.cursor() as cursor:
        cursor.execute(CROWD)
    project = api.project()
    api.upload(project, "_.pdf", PAGES)

    with owner.scope():
        passages = list(Passage.objects.select_related("document"))
    vectors = np.stack([entry.embedding for entry in indexing.encode(passages)])
    nearest = np.argsort(-vectors @ settings.MODELS.encoder().embed_query(QUERY))[:10]
    assert len(passages) == 30
    found = {text for text, _ in search(api, project, mode="vector")}
    assert found == {passages[index].text for index in nearest}
    assert search(api, project) == search(api, project, exact=True)


def test_a_vector_of_another_encoder_is_never_compared(api, owner):
    project = api.project()
    api.upload(project, "_.txt", QUERY.encode())
    with owner.scope():
        Entry.objects.update(encoder=code(OTHER_ENCODER), embedding=[1, 0, 0])

    assert search(api, project, mode="vector") == []
    assert search(api, project) == search(api, project, mode="bm25") != []


def test_a_new_encoder_indexes_the_library_again(new_home):
    home = {"CITYHALL_HOME": new_home.path}
    with Hall(**home) as hall:
        token = cityhall("token", "--org", "relief", "--email", "a@example.org", **home)
        api = Api(hall.url, secret := token.stdout.split()[-1])
        project = api.project()
        api.upload(project, "_.pdf", PAGES)
        before = search(api, project)

    with Hall(**home, CITYHALL_ENCODER=OTHER_ENCODER) as hall:
        api = Api(hall.url, secret)
        fresh = api.project()
        api.upload(fresh, "_.pdf", PAGES)
        eventually(lambda: search(api, project) == search(api, fresh))
        assert search(api, project) != before
