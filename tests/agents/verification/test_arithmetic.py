from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.verification.arithmetic import slips
from agents.verification.expressions import expressions, in_full
from memory.figures import figures


def first_slip(text, finished=True):
    return next(slips(text, finished), None)


def calculate(text):
    found = list(expressions(text, figures(text)))
    is_whole = len(found) == 1 and not (found[0].before or found[0].after)
    return found[0].value(in_full) if is_whole else None


@pytest.mark.parametrize(
    ("text", "wrong", "correct"),
    [
        ("It costs $1,200 × 3 = $3,400.", "$3,400", "$3,600"),
        ("(44.1 - 56.7) / 56.7 = -20%", "-20%", "-22.2%"),
        ("So (50 - 40) / 40 * 100 = 20%.", "20%", "25%"),
        ("She has 3 apples + 4 apples = 8 apples.", "8", "7"),
        ("Pay: $15 per hour x 8 hours = $130", "$130", "$120"),
        ("Total = 2 × (3 + 4) = 2 × 7 = 15", "15", "14"),
        ("- 16 - 3 - 4 = **10** eggs", "10", "9"),
        ("20% of 150 = 35", "35", "30"),
        ("$1.5 million + $700 thousand = $2.4 million", "$2.4 million", "$2.2 million"),
        ("$2.50 * 3 = $8.50", "$8.50", "$7.50"),
        ("12 divided by 8 equals 3", "3", "1.5"),
        (r"We get \(12 \times 12 = 124\).", "124", "144"),
        ("That is 900 (as 1200*3=3400).", "3400", "3600"),
        ("1,5 + 2,25 = 4,75", "4,75", "3,75"),
        ("48/2 = 26 clips", "26", "24"),
        ("2 + 1 = 4", "4", "3"),
    ],
)
def test_a_wrong_result_is_put_right_in_its_own_manner(text, wrong, correct):
    slip = first_slip(text)
    assert (text[slip.start : slip.end], slip.correct) == (wrong, correct)
    assert first_slip(text[: slip.start] + correct + text[slip.end :]) is None


@pytest.mark.parametrize(
    "text",
    [
        "10 / 3 = 3.33, 2 / 3 = 0.66, and 10 / 3 = 4 buses",
        "1 / 4 = 25%; 80 - 25% = 60; 2.7% + 2.0% = 4.7%",
        "0.33 × 300 = 100",
        "1,234 × 5 ≈ 6,000",
        "2x + 3 = 11",
        "x + 3 + 4 = 11",
        "5 x - 3 = 12",
        "3 + 4 = 7 × 2 = 14",
        "2 hours + 30 minutes = 150 minutes",
        "30 + 90 = 2 hours",
        "50 cents × 4 = $2",
        "3 dozen + 4 = 40",
        "3 pens + 2 books = $14",
        "half of 10 + 2 = 7",
        "sqrt(16) + 1 = 5",
        "17 / 5 = 3 remainder 2",
        "7 / 2 = 3 1/2",
        "1 1/2 + 2 = 3.5",
        "4,781 - 4,707 = $74 million",
        "40 - 50 = 10, a decrease",
        "Day 1 - 5 + 3 = 8",
        "Sales for 2018-2019 = 450",
        "In binary, 1 + 1 = 10.",
        "To say 2 + 2 = 5 is wrong.",
        "`1 + 1 = 3`\n```\ny = 2 + 2 = 5\n```",
        "1 / 0 = 7 and 9^9^9^9 = 1",
        "2 * 3 = 2y",
    ],
)
def test_a_sum_that_may_be_right_stands(text):
    assert first_slip(text) is None


def test_no_beginning_of_a_right_text_is_corrected():
    text = (
        "So $1,200 × 3,000 = $3.6 million, and 2 × (3 + 4) = 2 × 7 = 14. Then 1 / 8 = 12.5 percent."
    )
    assert not any(first_slip(text[:end], finished=False) for end in range(len(text)))
    assert first_slip("So 6 × 7 = 41. Then", finished=False).correct == "42"


@given(st.integers(1, 10**6), st.sampled_from("+-*"), st.integers(1, 10**4), st.integers(1, 9))
def test_whole_numbers_are_exact(a, operator, b, error):
    true = {"+": a + b, "-": a - b, "*": a * b}[operator]
    assert calculate(f"{a:,} {operator} {b}") == true
    assert first_slip(f"{a:,} {operator} {b} = {true:,}") is None
    if (true + error) % 100:
        slip = first_slip(f"{a:,} {operator} {b} = {true + error}")
        assert int(slip.correct.replace(",", "")) == true


@given(st.text("0123456789+-*/^()=.,% x$e", max_size=40))
def test_any_text_can_be_checked(text):
    slip = first_slip(text)
    assert slip is None or text[slip.start : slip.end] != slip.correct


def test_only_arithmetic_is_calculated():
    assert calculate("(1 + 2) ^ 2 / 27") == Fraction(1, 3)
    assert calculate("__import__('os') + 1") is calculate("1 + " * 500 + "1") is None
