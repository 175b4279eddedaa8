"""Sources, people's corrections, and queries."""

from itertools import pairwise

import pytest

from memory.graph import backlog, facts, queries
from memory.graph.checks import Claim
from memory.graph.models import Entity
from memory.graph.queries import AsOf
from tests.memory.graph.shelf import Shelf


@pytest.fixture
def shelf(owner):
    with owner.scope():
        yield Shelf()


def chief(name, since="", company="Acme"):
    return Claim(company, "chief executive", name, True, since=since)


def test_one_fact_from_two_documents_has_two_sources_and_outlives_either(shelf):
    first = shelf.add(chief("Ana Ruiz", "2020"))
    (fact,) = shelf.facts()
    second = shelf.add(chief("ANA RUIZ", "2019", company="Acme Corp."))
    assert (shelf.facts(), fact.sources.count()) == ([fact], 2)

    shelf.remove(second)
    assert shelf.timeline() == [("Ana Ruiz", "2020", "")]
    shelf.remove(first)
    assert not Entity.objects.exists()


def test_a_spreadsheet_is_not_queued_for_the_model(shelf):
    sheet = shelf.add(name="Staff.XLSX")
    assert (backlog.progress(shelf.project).skipped, backlog.next_passage(shelf.project)) == (
        1,
        None,
    )
    shelf.remove(sheet)
    assert backlog.progress(shelf.project).skipped == 0


def test_a_relation_with_many_values_closes_nothing(shelf):
    shelf.add(Claim("Acme", "makes", "anvils", False, since="2001"))
    shelf.add(Claim("Acme", "makes", "ropes", False, since="2005"))
    assert shelf.timeline() == [("anvils", "2001", ""), ("ropes", "2005", "")]


def test_a_deletion_reopens_what_was_closed_and_yields_only_to_later_news(shelf):
    shelf.add(chief("Ana Ruiz", "2019"))
    wrong = shelf.add(chief("Tom Berg", "2024"))
    facts.delete(shelf.facts()[1])
    shelf.remove(wrong)
    shelf.add(chief("Tom Berg", "2024"))
    assert shelf.timeline() == [("Ana Ruiz", "2019", "")]

    shelf.add(chief("Tom Berg", "2190"))
    assert shelf.timeline() == [("Ana Ruiz", "2019", "2190"), ("Tom Berg", "2190", "")]


@pytest.mark.parametrize(
    ("changes", "name", "since"),
    [({"object": "Tim Berg"}, "Tim Berg", "2024"), ({"since": "2022-05"}, "Tom Berg", "2022-05")],
)
def test_a_correction_outlives_its_document_and_reading_it_again(
    shelf, owner, changes, name, since
):
    shelf.add(chief("Ana Ruiz", "2019"))
    document = shelf.add(chief("Tom Berg", "2024"))
    corrected = facts.correct(shelf.facts()[1], owner.user, **changes)
    assert {(each.author, each.is_overruled) for each in corrected.sources.all()} == {
        (owner.user, False),
        (None, True),
    }

    shelf.remove(document)
    shelf.add(chief("Tom Berg", "2024"))
    assert shelf.timeline() == [("Ana Ruiz", "2019", since), (name, since, "")]


def test_correcting_a_closed_fact_does_not_fix_its_end(shelf, owner):
    shelf.add(chief("Ana Ruiz", "2019"))
    news = shelf.add(chief("Tom Berg", "2024"))
    facts.correct(shelf.facts()[0], owner.user, object="Anna Ruiz")
    shelf.remove(news)
    assert shelf.timeline() == [("Anna Ruiz", "2019", "")]


def test_merged_entities_share_one_timeline_and_both_names(shelf):
    shelf.add(chief("Ana Ruiz", "2019", company="Acme Pumps"))
    shelf.add(chief("Tom Berg", "2024"), Claim("Acme", "renamed from", "Acme Pumps", True))
    facts.merge(*(Entity.objects.get(name=name) for name in ("Acme Pumps", "Acme")))
    shelf.add(chief("Zoe Lind", "2025", company="Acme Pumps"))

    assert [until for *_, until in shelf.timeline()] == ["2024", "2025", ""]
    assert {fact.subject.name for fact in shelf.facts()} == {"Acme"}


def test_a_neighbourhood_is_bounded_by_depth_size_and_date(shelf):
    chain = ["Alba", "Bryn", "Cole", "Dara", "Eden", "Finn"]
    for year, (one, other) in enumerate(pairwise(chain), 2001):
        shelf.add(Claim(one, "taught", other, True, since=str(year)))

    def around(name, day="", **bounds):
        found = queries.neighbourhood(Entity.objects.get(name=name), AsOf.of(day), **bounds)
        return [fact.target for fact in found]

    assert around("Alba", depth=99) == ["Bryn", "Cole", "Dara"]
    assert around("Alba", depth=3, limit=2) == around("Alba", "2002", depth=3) == ["Bryn", "Cole"]
    assert around("Finn") == ["Finn"]


def test_search_finds_names_parts_of_names_relations_and_values(shelf):
    shelf.add(chief("Ana Ruiz"), Claim("Acme", "makes", "iron anvils", False))
    shelf.add(chief("Tom Berg", company="Zed"))

    def found(text):
        return [fact.target for fact in queries.search(shelf.project, text, AsOf.of())]

    assert found("Who is Acme's CEO?") == ["Ana Ruiz", "iron anvils"]
    assert found("what does acme make") == ["iron anvils", "Ana Ruiz"]
    assert (found("rui"), found("Anvils"), found("%_")) == (["Ana Ruiz"], ["iron anvils"], [])


def test_facts_are_stated_corrected_merged_and_deleted_through_the_api(api):
    path = f"projects/{api.project()}/facts/"
    fact = api.create(path, subject="Ana Ruiz", relation="is CEO of", object="Acme", since="2019")
    other = api.create(path, subject="Acme Pumps", relation="employs", object="40 people")
    assert (fact["subject"], fact["relation"], fact["until"]) == ("Acme", "chief executive", None)

    merged = api.create(f"entities/{other['subject_id']}/merge/", into=fact["subject_id"])
    assert merged["aliases"] == ["Acme", "Acme Pumps"]
    ended = api.patch(f"facts/{fact['id']}/", json={"until": "2021"}).json()
    assert (ended["id"], ended["since"], ended["is_current"]) == (fact["id"], "2019", False)
    assert api.read(f"entities/{merged['id']}/facts/", as_of="2020")["results"] == [ended]

    for bad in [{"until": "2018"}, {"since": "2020-02-30"}, {"object": "?"}, {"subject": []}, {}]:
        assert api.patch(f"facts/{fact['id']}/", json=bad).status_code == 400, bad
    for bad in [{"as_of": "yesterday"}, {"depth": 4}, {"q": "\0"}]:
        assert api.get(path, params=bad).status_code == 400, bad
    assert api.delete(f"facts/{fact['id']}/").status_code == 204
    assert len(api.read(path, history=True)["results"]) == 1
