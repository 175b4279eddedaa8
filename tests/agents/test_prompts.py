from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.prompts import Exchange, build_prompt
from memory.search import Hit
from nexus.engines.messages import Message
from projects.errors import Refusal


class Words:
    name, window = "words", 400

    def count_tokens(self, text):
        return len(text.split())


def words(most):
    return st.integers(1, most).map(lambda count: "word " * count)


@given(st.lists(words(200), max_size=6), st.lists(st.tuples(words(40), words(90))), words(500))
def test_a_prompt_always_fits_and_keeps_the_role_and_the_question(passages, history, draft):
    prompt = build_prompt(
        Words(),
        "ROLE",
        "QUESTION",
        notes={uuid4(): f"NOTE {text}" for text in passages},
        sources=[Hit(document=uuid4(), name="a", page=1, text=text, score=1) for text in passages],
        history=[Exchange(*turn) for turn in history],
        afterword=[Message("assistant", draft), Message("user", "FEEDBACK")],
    )
    text = " ".join(message.content for message in prompt.messages)

    assert Words().count_tokens(text) + prompt.max_tokens <= Words.window
    assert prompt.messages[0] == Message("system", "ROLE")
    assert "QUESTION" in text
    assert text.endswith("FEEDBACK")
    assert text.count("Document [") == len(prompt.sources)
    assert text.count("NOTE") == len(prompt.notes)


def test_the_oldest_turns_are_the_ones_left_out():
    history = [Exchange(f"q{number}", "word " * 50) for number in range(10)]
    messages = build_prompt(Words(), "ROLE", "now", history=history).messages
    assert [m.content for m in messages if m.role == "user"] == ["q7", "q8", "q9", "now"]


def test_a_question_that_cannot_fit_is_refused_and_not_cut():
    with pytest.raises(Refusal, match="too long for words"):
        build_prompt(Words(), "ROLE", "word " * 400)


def test_a_long_thread_mostly_begins_as_it_did_a_turn_before():
    history = [Exchange(f"q{number}", "word") for number in range(40)]
    firsts = {
        build_prompt(Words(), "ROLE", "now", history=history[:turns]).messages[1].content
        for turns in range(20, 40)
    }
    assert len(firsts) <= 5
