import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.terms import terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("delivering", "It was delivered."),
        ("ZURICH strasse", "Zürich, Straße"),
        ("inv-2024-17", "See INV‑2024‑17."),
        ("IL6", "raised IL-6"),
        ("parse_args", "def parse_args():"),
        ("名古屋", "本社は名古屋にあります"),
        ("銅", "銅価格"),
        ("ｶﾀﾛｸﾞ ＡＢＣ", "ABCのカタログ"),
        ("서울", "서울에서"),
        ("договор", "Договоры подписаны"),
        ("cooperate", "co\u00adoperate"),
    ],
)
def test_a_query_meets_the_text_however_each_is_spelt(query, text):
    assert set(terms(query)) <= set(terms(text))
    assert set(terms(query))


def test_an_identifier_differs_from_one_with_the_same_parts():
    assert set(terms("PO-17-2024")) - set(terms("PO-2024-17"))


@given(st.text(), st.text())
def test_any_text_has_terms_that_do_not_depend_on_its_neighbours(one, other):
    assert list(terms(f"{one} \n {other}")) == [*terms(one), *terms(other)]
    assert all(terms(one))
