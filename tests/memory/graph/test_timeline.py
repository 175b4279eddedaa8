"""What held when, whatever the order in which documents come and go."""

from itertools import combinations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory.graph import dates
from memory.graph.checks import Claim
from memory.graph.timeline import Statement, arrange
from tests.memory.graph.shelf import Shelf

TODAY = "2026-05-05"


def said(value, since="", until=""):
    return Statement(None, value, since, until, learnt=TODAY)


def seen(value, day):
    return Statement(None, value, day, is_sighting=True, learnt=TODAY)


def news(value, since="", until=""):
    return Statement(None, value, since, until, is_announcement=True, learnt=TODAY)


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ([said("A"), news("B", "2024")], ["A ..2024", "B 2024.."]),
        ([said("A"), news("B")], [f"A ..{TODAY}", f"B {TODAY}.."]),
        ([said("A"), said("B")], ["A ..?", "B ..?"]),
        (
            [seen("A", "2020-01"), seen("B", "2020-01"), seen("A", "2021-01")],
            ["A 2020-01..", "B 2020-01..2021-01?"],
        ),
        ([said("A", "2019"), news("B")], ["A 2019..?", "B ..?"]),
        ([said("A", "2020"), news("B", "2020-03")], ["A 2020..?", "B 2020-03..?"]),
        (
            [said("A", "2001"), said("B", "2005"), said("A", "2009")],
            ["A 2001..2005", "A 2009..", "B 2005..2009"],
        ),
        (
            [seen("A", "2020-03"), news("B", "2020"), seen("B", "2020-06")],
            ["A 2020-03..2020-06", "B 2020-06.."],
        ),
        (
            [seen("A", "2024-01"), news("B", "2024-01-15")],
            ["A 2024-01..2024-01-15", "B 2024-01-15.."],
        ),
        ([said("A", "2010", "2015"), said("B", "2018")], ["A 2010..2015", "B 2018.."]),
        ([said("A", "2010", "2015"), said("B")], ["A 2010..2015", "B 2015.."]),
        (
            [said("A", "2010", "2015"), said("B"), news("C", "2024")],
            ["A 2010..2015", "B 2015..2024", "C 2024.."],
        ),
        ([said("A"), news("B", "2024"), said("B", until="2025")], ["A ..2024", "B 2024..2025"]),
        ([said("A", "2010"), said("A", until="2015"), said("A")], ["A 2010..2015"]),
        ([said("A", "2010", "2012"), seen("A", "2020-01")], ["A 2010..2012", "A 2020-01.."]),
        ([said("A", until="2024-06"), news("B", "2024-03")], ["A ..2024-06?", "B 2024-03.."]),
    ],
)
def test_worked_cases(statements, expected):
    """A question mark is a dispute."""
    found = [f"{t.value} {t.since}..{t.until}{'?' * t.is_disputed}" for t in arrange(statements)]
    assert sorted(found) == expected


DATES = ["", "2019", "2020", "2020-03", "2020-03-05", "2020-06-01", "2020-12-31", "2022"]
DATINGS = st.tuples(
    st.sampled_from(DATES), st.sampled_from(DATES + [""] * 16), st.booleans(), st.booleans()
).filter(lambda each: dates.are_in_order(*each[:2]))
NAMES = st.sampled_from(["Ana Ruiz", "Tom Berg", "Zoe Lind"])


@settings(max_examples=300)
@given(st.lists(st.tuples(NAMES, DATINGS), max_size=7))
def test_every_statement_is_kept_and_no_two_values_hold_undisputed_at_once(given):
    tenures = arrange(Statement(n, name, *rest, TODAY) for n, (name, rest) in enumerate(given))

    assert sorted(s.id for each in tenures for s in each.statements) == list(range(len(given)))
    assert all(each.since <= each.until for each in tenures if each.until)
    for one, other in combinations([each for each in tenures if not each.is_disputed], 2):
        assert max(one.since, other.since) >= min(one.until or "9999", other.until or "9999")


def described(shelf):
    return sorted(
        (
            *(fact.relation, fact.target, fact.since, fact.until, fact.is_since_exact),
            *(fact.is_disputed, str(fact.closed_by), fact.sources.count()),
        )
        for fact in shelf.facts()
    )


CLAIMS = st.builds(
    lambda relation, name, dating: Claim("Acme", relation, name, True, "", *dating),
    st.sampled_from(["chief executive"] * 3 + ["hired"]),
    NAMES,
    DATINGS,
)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CLAIMS, min_size=3, max_size=6), st.data())
def test_the_graph_depends_only_on_the_documents_that_remain(owner, claims, data):
    numbers = range(len(claims))
    leaving = data.draw(st.sets(st.sampled_from(numbers), max_size=3))
    with owner.scope():
        stirred, plain, documents = Shelf(), Shelf(), {}
        for number in data.draw(st.permutations([*numbers, *leaving])):
            if number in documents:
                stirred.remove(documents[number])
            else:
                documents[number] = stirred.add(claims[number])
        plain.add(*(claims[number] for number in numbers if number not in leaving))

        assert described(stirred) == described(plain)
