import pytest

from nexus.engines.base import Generation, Piece, Request, Usage


def generation_of(*texts):
    """The first piece has the log-probability -1, the second -2, and so on."""
    generation = Generation(Request([], "owner"), Usage("model"))
    for number, text in enumerate(texts, 1):
        generation.add(Piece(text, [-number]))
    generation.finish()
    return generation


@pytest.mark.parametrize(
    ("texts", "logprobs"),
    [
        (["It", " is", " 5"], [-1, -2, -3]),
        ([" 5", "\n\n"], [-1]),
        (["", "東", "", "京"], [-1, -2, -3, -4]),
        (["<think>", "5", "</think>", "\n", "5"], [-5]),
    ],
)
def test_log_probabilities_are_those_of_the_answer_alone(texts, logprobs):
    assert generation_of(*texts).result().logprobs == logprobs


def test_a_draft_leaves_out_the_tokens_that_came_after_it():
    assert generation_of("It", " is", " 5").so_far("It is").logprobs == [-1, -2]
