"""Scenario 9: the extractor echoes its schema for one passage of five."""

import json

from tests.support.graph import extracted, extractor, holding, reaches

GOODS = ["anvils", "barrels", "candles", "dinghies", "easels"]
KNOWN = {f"Nordvik Works makes {each}.": ("Nordvik Works", "makes", each) for each in GOODS}
FILLER = "the work goes on through the whole of the year, whatever the weather. " * 8


def test_four_land_all_five_stay_searchable_and_the_failure_shows(api, owner, endpoint):
    sound = extractor(KNOWN)

    def script(call):
        schema = call.body["response_format"]["json_schema"]["schema"]
        return json.dumps(schema) if "candles" in call.text else sound(call)

    endpoint.script = script
    project = extracted(api, {"works.txt": "\n\n".join(f"{each} So {FILLER}" for each in KNOWN)})

    progress = api.read(f"projects/{project}/extraction/")
    assert [progress[each] for each in ("done", "failed", "waiting", "calls")] == [4, 1, 0, 5]
    assert holding(api, project) == {("makes", each) for each in GOODS if each != "candles"}
    (failure,) = api.read(f"projects/{project}/extraction/passages/", status="failed")["results"]
    assert (failure["calls"], failure["tokens"], failure["seconds"] > 0) == (1, 11, True)
    page = owner.client.get(owner.page(f"projects/{project}/graph/")).text
    assert "1 passage failed" in page
    assert "was not a list of facts" in page

    for each in GOODS:
        assert each in api.read(f"projects/{project}/search/", q=each)["results"][0]["text"]

    endpoint.script = sound
    api.create(f"projects/{project}/extraction/retry/")
    assert reaches(api, project, "idle")["done"] == 5
    assert holding(api, project) == {("makes", each) for each in GOODS}
