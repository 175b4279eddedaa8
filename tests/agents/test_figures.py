import pytest

from agents.figures import Ledger

SOURCE = (
    "There were 10,000 blankets and 200 laptops in three vans, on January 23, 2023. "
    "Staff get 27 paid days off, and ask 14 days ahead. Spare blankets: 40."
)


@pytest.mark.parametrize(
    ("answer", "untraced"),
    [
        ("10000 blankets [2] came in 3 vans in 2023.", []),
        ("There were 200 computers, 40 blankets to spare and 27 days of leave.", []),
        ("1. Load up\n2. Leave, with `x = 99`", []),
        ("Over two days, 10,000 blankets come to 5,000 a day, not 6,000.", ["6,000"]),
        ("4.7 tonnes came.", ["4.7"]),
        ("They weighed 41.5 tonnes, or 41.5 t.", ["41.5"]),
        ("There were 200 blankets and 10,000 laptops.", ["200 blankets", "10,000 laptops"]),
    ],
)
def test_a_figure_is_traced_by_its_value_and_by_what_it_counts(answer, untraced):
    assert Ledger([SOURCE]).untraced(answer) == untraced
