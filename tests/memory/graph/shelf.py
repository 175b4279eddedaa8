from uuid import uuid4

from agents.teams import create_project
from memory.graph import backlog, entities, facts, names, queries
from memory.models import Document, Passage


class Shelf:
    """A project whose documents come with their claims, and need no encoder and no model."""

    def __init__(self):
        self.project = create_project("Relief").id

    def add(self, *claims, name="news.txt"):
        document = Document.objects.create(
            project_id=self.project, name=name, digest=uuid4().hex, status="ready"
        )
        text = " ".join(claim.quote or f"{claim.subject}, {claim.object}." for claim in claims)
        passage = Passage.objects.create(
            project_id=self.project, document=document, position=0, text=text
        )
        entities.link(self.project, [(passage, names.spot(text))])
        backlog.add({document: 1})
        backlog.lock(self.project)
        facts.learn(passage, claims)
        return document

    def remove(self, document):
        mentioned = entities.mentioned_in(document)
        backlog.withdraw(document)
        facts.forget(document)
        document.delete()
        entities.drop_unused(mentioned)

    def facts(self):
        found = queries.all_facts(self.project, queries.AsOf.of(history=True))
        return list(found.order_by("since", "until", "object__name", "value"))

    def timeline(self):
        return [(fact.target, fact.since, fact.until) for fact in self.facts()]
