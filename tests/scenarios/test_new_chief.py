"""Scenario 12: a company's chief, city and product are known, and a new chief is announced."""

import pytest

from tests.support.graph import NEWS, PROFILE, extracted, extractor, holding

FILES = {"profile.txt": PROFILE, "news.txt": NEWS}
LASTING = {("based in", "Bergen"), ("makes", "Heron pump")}


@pytest.mark.parametrize("order", [list, reversed])
def test_only_the_chief_closes_and_the_earlier_date_finds_the_old_one(api, endpoint, order):
    endpoint.script = extractor()
    project = extracted(api, dict(order(FILES.items())))

    assert holding(api, project) == {("chief executive", "Tom Berg"), *LASTING}
    assert holding(api, project, as_of="2023-06-01") == {("chief executive", "Ana Ruiz"), *LASTING}
    question = {"q": "Who is the CEO of Nordvik Pumps?", "history": True}
    new, old, *_ = api.read(f"projects/{project}/facts/", **question)["results"]
    assert (old["since"], old["until"], old["closed_by"]) == ("2023-01-10", "2024-03-03", new["id"])
    assert [(each["name"], each["quote"]) for each in new["sources"]] == [("news.txt", NEWS)]

    api.delete(f"documents/{new['sources'][0]['document']}/").raise_for_status()
    assert holding(api, project, history=True) == {("chief executive", "Ana Ruiz"), *LASTING}
    assert api.read(f"facts/{old['id']}/")["is_current"]
    assert api.read(f"projects/{project}/entities/", q="Tom Berg")["results"] == []
