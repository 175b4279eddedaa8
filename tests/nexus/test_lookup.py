from hypothesis import given
from hypothesis import strategies as st

from nexus.engines.lookup import RETIMING, TIMINGS, Guess, PassCosts, guesses_after, worth_checking


def costs_of(seconds):
    costs = PassCosts()
    for size in range(1, 33):
        for noise in range(TIMINGS):
            costs.record(size, seconds(size) + noise * size)
    return costs


def test_the_longest_match_is_followed():
    guesses = guesses_after([1, 2, 3, 4, 5, 9, 2, 7, 8, 1, 2], 3)
    assert [guess.token for guess in guesses] == [3, 4, 5]


@given(st.lists(st.sampled_from([0, 1, 0xD800, 200_000]), min_size=1), st.integers(0, 40))
def test_there_are_as_many_guesses_as_were_asked_for_and_each_is_less_likely(tokens, count):
    chances = [guess.chance for guess in guesses_after(tokens, count)]
    assert len(chances) == count
    assert chances == sorted(chances, reverse=True)


def test_guesses_are_checked_only_where_a_longer_pass_is_cheap_enough():
    run = [Guess(token, 0.9**token) for token in range(1, 8)]
    assert worth_checking([run], costs_of(lambda size: size)) == [[]]
    assert worth_checking([run], costs_of(lambda size: 10 + size)) == [[1, 2, 3, 4, 5, 6, 7]]


def test_the_room_in_a_pass_goes_to_the_reply_that_is_copying():
    offers = [[Guess(1, 0.1)] * 6, [Guess(2, 0.9)] * 6]
    assert worth_checking(offers, costs_of(lambda size: 1 if size <= 4 else 9)) == [[], [2, 2]]


def test_the_costs_of_passes_are_learnt_from_the_smallest_up():
    costs, sizes = PassCosts(), []
    for _ in range(2 + TIMINGS):
        (guesses,) = worth_checking([[Guess(1, 1)] * 31], costs)
        sizes.append(1 + len(guesses))
        costs.record(sizes[-1], 1)
    assert sizes == [1, *[4] * TIMINGS, 8]


def test_timings_from_a_busy_moment_are_not_believed_for_ever():
    slow_alone, slow_in_fours = costs_of(lambda size: 1 / size), costs_of(lambda size: size)
    assert worth_checking([[Guess(1, 0)] * 3], slow_alone) == [[]]
    for _ in range(RETIMING):
        slow_in_fours.record(1, 1)
    assert worth_checking([[Guess(1, 1)] * 3], slow_in_fours) == [[1, 1, 1]]
