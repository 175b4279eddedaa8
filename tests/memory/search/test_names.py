import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.graph.names import MAX_IN_PASSAGE, key, spot


def written(text, heading=""):
    return [name.written for name in spot(text, heading)]


@pytest.mark.parametrize(
    "spellings",
    [
        ("The Acme Corp.", "ACME", "Acme's", "Acme, Inc."),
        ("Dr. José Núñez", "Jose Nunez"),
        ("U.S.A.", "USA"),
        ("Marks & Spencer", "Marks and Spencer plc"),
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len(set(map(key, spellings))) == 1


def test_names_are_told_from_words_that_open_a_sentence():
    text = "Sales rose. In March, Ada Lovelace met staff of Acme about PO-2024-17. Lovelace left."
    assert written(text) == ["Ada Lovelace", "Acme", "PO-2024-17"]


def test_a_passage_is_about_its_title_and_what_it_opens_by_defining():
    names = spot("Mara Okafor is a painter from Lagos.", "Dune (film) › Introduction")
    assert {name.written: name.is_subject for name in names} == {
        "Dune": True,
        "Mara Okafor": True,
        "Lagos": False,
    }


def test_only_a_true_abbreviation_is_an_alias():
    names = spot("We met the World Health Organization (WHO) and Acme Mining (NYSE).")
    assert {name.written: name.aliases for name in names if name.aliases} == {
        "World Health Organization": {"WHO"}
    }


@given(st.text(), st.text())
def test_any_text_gives_a_bounded_list_of_distinct_names(text, heading):
    keys = [key(name) for name in written(text, heading)]
    assert len(set(keys)) == len(keys) <= MAX_IN_PASSAGE
    assert all(keys)
