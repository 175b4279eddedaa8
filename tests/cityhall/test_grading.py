from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cityhall.evaluation.grading import chosen_option, contains_gold, final_number, final_truth
from cityhall.evaluation.metrics import auroc, ece, paired_interval

OPTIONS = {"A": "salt", "B": "sea salt", "C": "a river", "I": "sand"}


@pytest.mark.parametrize(
    ("reply", "is_right"),
    [
        ("It was **the Duke of Kent**. [1]", True),
        ("A duke of kent[2][3], they say.", True),
        ("The Duke of Kentucky.", False),
        ("It is in the first source [1].", False),
        ("Duke of Kent [1] " + "and " * 57, True),
        ("Duke of Kent " + "and " * 58, False),
    ],
)
def test_a_span_is_matched_on_whole_words_in_a_short_reply(reply, is_right):
    assert contains_gold(reply, ["The Duke of Kent", "1", "."]) == is_right


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("3 + 4 = 7, so she pays $1,250.00 [1].", "1250"),
        ("The answer is: **18**. That took 3 steps.", "18"),
        ("The answer is 20 - 8 = 12.", "12"),
        (r"So \boxed{-4} after 2 days", "-4"),
        ("That leaves 10-3", "3"),
        ("You have one flute and two drums: three.", "3"),
        ("I cannot say.", None),
    ],
)
def test_the_final_number_is_found(reply, number):
    assert final_number(reply) == (number and Decimal(number))


@given(st.integers(-(10**9), 10**9))
def test_any_number_is_read_back(number):
    assert final_number(f"First 12 eggs. In all, {number:,} eggs.") == number


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("B", "B"),
        ("C. a river", "C"),
        ("I think it is sea salt.", "B"),
        ("A stream is a river of sorts", "C"),
        ("(A) is too dry and (B) too wet. The correct answer is (C).", "C"),
        ("Salt and sand are dry. So it must be a river.", "C"),
        ("(B) sea salt\n\nIt is not (A), nor (C).", "B"),
        ("The answer is sand.", "I"),
        ("(A) salt\n(B) sea salt\n(C) a river", None),
        ("Either (A) or (C).", None),
        ("Nobody knows.", None),
    ],
)
def test_the_chosen_option_is_found(reply, letter):
    assert chosen_option(reply, OPTIONS) == letter


def test_a_truth_value_is_told_from_the_expression():
    assert final_truth("True and not True is false.") == "False"
    assert final_truth("False. That is because of not True.") == "False"
    assert final_truth("The answer is True, as it is not False.") == "True"


def test_ece_weighs_each_bin_by_its_answers():
    assert ece([0.25] * 4 + [1.0], [True, False, False, False, False]) == pytest.approx(0.2)


@given(st.lists(st.tuples(st.sampled_from([0, 0.3, 0.7, 1]), st.booleans()), min_size=1))
def test_auroc_is_the_share_of_pairs_in_order(answers):
    pairs = [
        (sure > unsure) + (sure == unsure) / 2
        for sure, is_right in answers
        for unsure, is_also_right in answers
        if is_right and not is_also_right
    ]
    assert auroc(*zip(*answers, strict=True)) == (pytest.approx(np.mean(pairs)) if pairs else None)


def test_a_paired_interval_ignores_what_both_systems_share():
    slow = [2, 20, 200, 2000]
    assert paired_interval(slow, [1, 10, 100, 1000], np.divide) == (2, 2)
    low, high = paired_interval([1, 1, 0, 1] * 25, [1, 0, 0, 1] * 25)
    assert (low, high) == pytest.approx((0.17, 0.33), abs=0.015)
