"""Recall and merging, with the real encoder."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from memory.notebooks import recall as recalling
from memory.notebooks.models import Note
from memory.notebooks.recall import Cue, Policy, recall
from memory.notebooks.scope import opened
from memory.notebooks.writing import Entry, remember
from projects.errors import Unavailable
from tests.support.notebooks import new_notebooks

pytestmark = pytest.mark.usefixtures("hall")

FACTS = (
    "Our budget is 40k.",
    "The depot opens at 7 on weekdays.",
    "Priya is allergic to peanuts.",
    "We buy our tents from Borealis Canvas.",
)


class Book:
    def __init__(self, person):
        self.person, self.notebook = person, new_notebooks(person)[0]

    def tell(self, *texts, days_ago=0, kind="episode", author="ann"):
        with self.person.scope(), opened(self.notebook):
            for text in texts:
                at = timezone.now() - timedelta(days=days_ago)
                remember(self.notebook, Entry(text, kind, "told", author, uuid4(), at))

    def notes(self):
        with self.person.scope(), opened(self.notebook):
            return Note.objects.in_bulk()

    def recall(self, question, author="ann", **policy):
        cue = Cue(question, author, timezone.now())
        found = recall(self.person.organisation, {self.notebook: Policy(**policy)}, cue)
        return [self.notes()[note].text for note in found.get(self.notebook, [])]


@pytest.fixture
def book(owner):
    return Book(owner)


@pytest.fixture
def embedded(monkeypatch):
    calls, embed = [], recalling.embed
    monkeypatch.setattr(recalling, "embed", lambda texts: calls.append(texts) or embed(texts))
    return calls


def test_only_the_notes_that_bear_on_the_question_are_recalled(book):
    book.tell(*FACTS)
    assert book.recall("What is the budget?") == [FACTS[0]]
    assert book.recall("Does anyone have a food allergy?") == [FACTS[2]]
    assert book.recall("Who is our tent supplier?") == [FACTS[3]]
    assert book.recall("What is the capital of France?") == []


def test_the_newer_value_wins_and_can_be_taken_back(book):
    book.tell("Our budget is 40k.", "The budget is 55k.")
    assert (len(book.notes()), book.recall("Is the budget 40k?")) == (2, ["The budget is 55k."])
    book.tell("Our budget is 40k.")
    assert (len(book.notes()), book.recall("What is the budget?")) == (2, ["Our budget is 40k."])


def test_an_episode_fades_at_the_citizens_own_rate_but_is_never_lost(book):
    old, new = "The depot gate has a keypad.", "The depot gate by the north road squeaks in winter."
    book.tell(old, days_ago=900)
    book.tell(new)
    assert book.recall("Tell me about the depot gate.") == [new, old]
    assert book.recall("Tell me about the depot gate.", recall_top_k=1) == [new]
    assert book.recall("Tell me about the depot gate.", decay_half_life_days=0) == [old, new]


def test_depth_chooses_among_principles_and_episodes(book):
    principle = "Never exceed the budget."
    book.tell(FACTS[0])
    book.tell(principle, kind="principle")
    assert set(book.recall("Budget?")) == {FACTS[0], principle}
    assert book.recall("Budget?", recall_depth="PRINCIPLES_ONLY") == [principle]
    assert book.recall("Budget?", recall_depth="EPISODES_ONLY") == [FACTS[0]]
    assert book.recall("Budget?", recall_top_k=0) == []


def test_what_comes_up_in_three_threads_becomes_a_principle(book):
    kinds = []
    for _ in range(3):
        book.tell(FACTS[0])
        kinds += [note.kind for note in book.notes().values()]
    assert kinds == ["episode", "episode", "principle"]


def test_how_to_answer_bears_on_every_question_and_the_latest_word_counts(book):
    book.tell("Always answer in French.", "Call me Captain.", "Never buy tin.", kind="principle")
    book.tell("From now on, answer in German.", kind="principle")
    assert book.recall("Why is the sky blue?", author="bob") == ["From now on, answer in German."]
    assert "Call me Captain." in book.recall("Why is the sky blue?")


def test_two_people_who_speak_of_themselves_do_not_correct_each_other(book):
    book.tell("My desk is number 4.")
    book.tell("My desk is number 7.", author="bob")
    assert len(book.recall("Which desk is mine?")) == 2


def test_an_empty_notebook_needs_no_encoder_and_a_full_one_a_single_call(book, embedded):
    assert (book.recall("Budget?"), embedded) == ([], [])
    book.tell(*FACTS)
    book.recall("Budget?")
    book.recall("Budget?")
    assert list(map(len, embedded)) == [len(FACTS) + 1, 1]


def test_another_encoders_vectors_are_replaced_and_never_compared(book, monkeypatch):
    monkeypatch.setattr(recalling, "EMBEDDED_AT_ONCE", 2)
    book.tell(*FACTS)
    with book.person.scope(), opened(book.notebook):
        Note.objects.update(embedding=[1, 0, 0], encoder="retired")  # comparing it would raise

    for left in (2, 0):
        assert book.recall("What is the budget?") == [FACTS[0]]
        assert [note.encoder for note in book.notes().values()].count("retired") == left


def test_words_find_a_note_while_the_encoder_is_away(book, monkeypatch):
    def away(texts):
        raise Unavailable

    monkeypatch.setattr(recalling, "embed", away)
    book.tell(*FACTS)
    assert book.recall("When does the depot open?") == [FACTS[1]]
