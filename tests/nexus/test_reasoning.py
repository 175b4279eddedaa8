import pytest
from hypothesis import given
from hypothesis import strategies as st

from nexus.engines.reasoning import split_reasoning

words = st.text("abc <>/\n.", min_size=1).filter(str.strip)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>hm</think>Yes.", "Yes."),
        ("hm, hm</think>\n\nYes.", "Yes."),
        ("<think>hm, and hm", ""),
        ("<THINKING>hm</THINKING>Yes. <think>or?</think>Really.", "Yes. Really."),
        ("<think>a ``` fence</think>Yes.", "Yes."),
        ("<think></think>Yes.", "Yes."),
        ("a < b", "a < b"),
        ("Models write `</think>` at the end.", "Models write `</think>` at the end."),
        ("```\nsplit(</think>)\n```", "```\nsplit(</think>)\n```"),
    ],
)
def test_only_the_answer_is_kept(text, answer):
    assert split_reasoning(text).answer == answer


@given(words, words)
def test_no_draft_shows_tagged_reasoning_wherever_the_stream_is_cut(thought, answer):
    text = f"<think>X{thought}</think>{answer}"
    for cut in range(len(text) + 1):
        assert answer.strip().startswith(split_reasoning(text[:cut], finished=False).answer)
    assert split_reasoning(text) == (answer.strip(), f"X{thought}".strip())
