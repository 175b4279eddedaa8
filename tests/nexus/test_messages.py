from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from nexus.engines.messages import Message, alternate, without_system

turns = st.lists(st.builds(Message, st.sampled_from(["user", "assistant"]), st.text("ab ")))


@given(turns)
def test_roles_alternate_and_no_word_is_lost(messages):
    messages = [Message("system", "Be brief."), *messages]
    for shaped in (alternate(messages), without_system(messages)):
        assert all(one.role != other.role for one, other in pairwise(shaped))
        assert " ".join(m.content for m in shaped).split() == (
            " ".join(m.content for m in messages).split()
        )
    assert without_system(messages)[0].role == "user"
