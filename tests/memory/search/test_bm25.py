"""The SQL against the textbook formula, through any order of additions and removals."""

import math
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory import indexing
from memory.models import Corpus, Passage, Posting
from memory.search.scoring import K1, WORDS, B, Query
from projects.models import Project

VOCABULARY = ["tin", "zinc", "lead", "gold", "iron"]
texts = st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=8)


def textbook(passages, query):
    mean = sum(map(len, passages.values())) / len(passages)
    having = {term: sum(term in words for words in passages.values()) for term in query}
    idf = {term: math.log(1 + (len(passages) - n + 0.5) / (n + 0.5)) for term, n in having.items()}

    def gain(term, words):
        count = words.count(term)
        return idf[term] * count * (K1 + 1) / (count + K1 * (1 - B + B * len(words) / mean))

    scale = WORDS / sum(idf.values())
    scores = {
        id: scale * sum(gain(term, words) for term in query) for id, words in passages.items()
    }
    return {id: score for id, score in scores.items() if score}


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.lists(texts, min_size=1, max_size=3), st.booleans()), max_size=4),
    st.sets(st.sampled_from(VOCABULARY), min_size=1),
)
def test_scores_are_those_of_a_library_that_never_held_what_was_removed(owner, documents, query):
    with owner.scope():
        project, kept, leaving = Project.objects.create(name="Metals"), {}, []
        for contents, stays in [([["tin"]], True), *documents]:
            document = project.documents.create(name="_.txt", digest=uuid4().hex)
            passages = [
                Passage(project=project, document=document, position=0, text=" ".join(words))
                for words in contents
            ]
            indexing.store(indexing.prepare(passages))
            if stays:
                kept |= {passage.id: passage.text.split() for passage in passages}
            else:
                leaving.append(document)
        for document in leaving:
            indexing.remove(document)

        corpus = Corpus.objects.get(project=project)
        found = Query(corpus, " ".join(query), 100).best()
        assert {each.passage: each.score for each in found} == pytest.approx(textbook(kept, query))
        postings = Posting.objects.filter(project=project).values_list("offsets", flat=True)
        assert sum(map(len, postings)) == sum(len(set(words)) for words in kept.values())
        assert all(postings)
