from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.citations import cite, uncite
from memory.search import Hit
from tests.support.files import DELIVERY, STAFFING

SOURCES = [
    Hit(document=uuid4(), name="report.pdf", page=page, text=text, score=0.5)
    for page, text in [(1, f"Welcome. {STAFFING}"), (9, DELIVERY)]
]
QUESTION = "How many tents did the depot get?"


@pytest.mark.parametrize(
    ("answer", "marked", "pages"),
    [
        ("The depot got 340 tents.", "The depot got 340 tents [1].", [9]),
        ("340", "340 [1]", [9]),
        ("It received 12500 blankets.", "It received 12500 blankets [1].", [9]),
        ("The depot got 340 tents [1].", "The depot got 340 tents [1].", [9]),  # credited wrongly
        ("The depot got 340 tents. [7]", "The depot got 340 tents [1].", [9]),
        ("The depot got 900 tents [2].", "The depot got 900 tents.", []),
        ("The depot's tents are not mentioned.", "The depot's tents are not mentioned.", []),
        ("The depot got 340 blankets.", "The depot got 340 blankets.", []),
        ("In report.pdf, it is run by Okafor.", "In report.pdf, it is run by Okafor [1].", [1]),
        ("Sizes are [2, 4, 6], scored in [0, 1].", "Sizes are [2, 4, 6], scored in [0, 1].", []),
        ("[1, 2]", "[1, 2]", []),
        ("7. Rest", "7. Rest", []),
        ("Document [2] lists 340 tents.", "report.pdf lists 340 tents [1].", [9]),
        ("340.", "340 [1].", [9]),
        ("Mrs. Okafor leads the night shift.", "Mrs. Okafor leads the night shift [1].", [1]),
        ("It received `340` tents.", "It received `340` tents [1].", [9]),
        ("Paris is in France.", "Paris is in France.", []),
        ("340 tents! Imogen Okafor leads.", "340 tents [1]! Imogen Okafor leads [2].", [9, 1]),
        ("1. 340 tents\n2. Rest", "1. 340 tents [1]\n2. Rest", [9]),
        ("| tents | 340 |", "| tents | 340 [1] |", [9]),
        ("The depot got 340 tents[2].", "The depot got 340 tents [1].", [9]),
        ("Use `tents[2]`, then rows[7] too.", "Use `tents[2]`, then rows[7] too.", []),
        ("```\nx = [1] # 340 tents\n```", "```\nx = [1] # 340 tents\n```", []),
    ],
)
def test_a_sentence_is_marked_only_with_a_passage_that_supports_it(answer, marked, pages):
    text, citations, _ = cite(answer, SOURCES, QUESTION)
    assert (text, [citation.page for citation in citations]) == (marked, pages)


def test_a_rule_that_sounds_like_not_knowing_is_still_cited():
    rule = "Volunteers must not share personal information."
    assert cite(rule, [SOURCES[0].model_copy(update={"text": rule})], "May I?").citations


def test_an_earlier_answer_loses_its_marks_and_keeps_its_lists():
    assert (
        uncite("340 tents [1]. Sizes run [1, 2, 3].", ["one"]) == "340 tents. Sizes run [1, 2, 3]."
    )


def test_the_quote_is_the_supporting_sentence():
    (citation,) = cite("Okafor leads the night shift.", SOURCES, "Who?").citations
    assert citation.quote == STAFFING


@given(st.lists(st.sampled_from([*DELIVERY.split(), "Okafor", ".", "\n", "\n\n-", "3.5", "`a`"])))
def test_citing_adds_numbered_marks_and_changes_nothing_else(words):
    answer = " ".join(words)
    text, citations, _ = cite(answer, SOURCES, QUESTION)
    assert uncite(text, citations).split() == answer.split()
    assert [citation.number for citation in citations] == list(range(1, len(citations) + 1))
    assert all(f"[{c.number}]" in text and c.quote in c.passage for c in citations)
