"""Short files that wait together are read together, with the same outcome as one by one."""

import io

import pytest

from agents.teams import create_project
from memory import bundles, documents
from memory.graph import backlog
from memory.models import Corpus, Document, Passage
from projects import bulk_jobs, jobs
from projects.models import Job

FILES = {
    "tin.txt": b"Tin rose in March.",
    "zinc.md": b"# Zinc\n\nZinc fell in April.",
    "lead.py": b"LEAD = 82",
    "table.md": b"| Metal | Price |\n|---|---|\n| Tin | 31 |\n| Zinc | 3 |",
    "broken.txt": bytes(range(32)) * 9,
    "prices.csv": b"metal,price\ntin,31",
}


@pytest.fixture
def waiting(owner, monkeypatch):
    monkeypatch.setitem(jobs.QUEUES, Job.Kind.DOCUMENT, owner.slug)  # which no worker serves
    with owner.scope():
        project = create_project("Metals")
        return {
            name: documents.add_document(project, name, io.BytesIO(content))
            for name, content in FILES.items()
        }


def ready():
    return set(Document.objects.filter(status="ready").values_list("name", flat=True))


def test_the_plain_ones_are_stored_and_the_rest_are_left_for_the_usual_way(owner, waiting):
    bundles.ingest_beside(waiting["prices.csv"])

    with owner.scope():
        assert ready() == {"tin.txt", "zinc.md", "lead.py"}
        assert Passage.objects.count() == Corpus.objects.get().passages == 3
        assert backlog.progress(waiting["tin.txt"].project_id).waiting == 3
        left = Job.objects.filter(queue=owner.slug)
        assert {job.id for job in left} == {waiting[name].id for name in FILES.keys() - ready()}
        assert {job.attempts for job in left} == {0}
        assert [job.id for job in bulk_jobs.untouched(Job.Kind.DOCUMENT)] == [
            waiting["prices.csv"].id
        ]


def test_one_that_is_removed_or_replaced_meanwhile_is_not_stored(owner, waiting, monkeypatch):
    prepare = bundles.indexing.prepare

    def meanwhile(passages):
        with owner.scope():
            documents.remove_document(waiting["tin.txt"])
            documents.replace_document(waiting["zinc.md"], "zinc.md", io.BytesIO(b"Zinc rose."))
        return prepare(passages)

    monkeypatch.setattr(bundles.indexing, "prepare", meanwhile)
    bundles.ingest_beside(waiting["prices.csv"])

    with owner.scope():
        assert ready() == {"lead.py"}
        assert [passage.text for passage in Passage.objects.all()] == ["LEAD = 82"]
        assert Job.objects.filter(id=waiting["zinc.md"].id).exists()
