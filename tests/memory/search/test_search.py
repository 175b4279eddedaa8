import pytest

from memory.graph.models import Alias, Entity
from tests.support.hall import eventually
from tests.support.people import Person

SHELF = {
    "dune.md": "# Sand Road\n\nSand Road is a 2019 film about a caravan, directed by Mara Okafor.",
    "okafor.md": "# Mara Okafor\n\nMara Okafor grew up in Enugu, where her family keeps bees.",
    **{
        f"film-{number}.md": f"# {title}\n\n{title} is a film. Its director was born in {town}."
        for number, (title, town) in enumerate(
            zip(
                ["Salt Road", "Road Home", "Red Sand", "Long Road", "Sand Storm", "Iron Road"],
                ["Leeds", "Porto", "Lyon", "Graz", "Turin", "Ghent"],
                strict=True,
            )
        )
    },
    **{f"bill-{n}.txt": f"Invoice INV-2024-{n:04} for valves is overdue." for n in (17, 71, 170)},
    "log.txt": "The canteen reopened and the garden was replanted. Ref 9f3c2a71-77e0.",
    "hashes.txt": "9f3c2b18-77a0 0a3c2a70-17e0 9e1c2a71-78e1",
    "ja-1.txt": "佐藤さんは名古屋の工場で品質管理を担当しています。",
    "ja-2.txt": "鈴木さんは東京の本社で経理を担当しています。",
    "de-1.txt": "Die Kündigungsfrist für den Mietvertrag beträgt drei Monate.",
    "de-2.txt": "Die Kantine ist für den Rest des Jahres geschlossen.",
    "ru-1.txt": "Договоры с поставщиками подписаны в марте.",
    "ru-2.txt": "Столовая закрыта до конца года.",
}


@pytest.fixture(scope="module")
def find(hall):
    with Person().api(hall) as api:
        project = api.project()
        for name, text in SHELF.items():
            api.send_file(project, name, text.encode()).raise_for_status()
        listed = f"projects/{project}/documents/"
        eventually(lambda: all(each["status"] == "ready" for each in api.read(listed)["results"]))

        def names(query, **options):
            hits = api.read(f"projects/{project}/search/", q=query, **options)["results"]
            return [hit["name"] for hit in hits]

        yield names


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("INV-2024-0071", "bill-71.txt"),
        ("9f3c2a71-77e0", "log.txt"),
        ("品質管理の担当は誰ですか", "ja-1.txt"),
        ("東京", "ja-2.txt"),
        ("Wie lang ist die Kundigungsfrist?", "de-1.txt"),
        ("договор поставщика", "ru-1.txt"),
        ("honey farming", "okafor.md"),
        ("hashes", "hashes.txt"),
    ],
)
def test_the_right_passage_comes_first(find, query, name):
    assert find(query)[0] == name


def test_the_graph_brings_the_passage_that_the_question_does_not_resemble(find):
    question = "Where was the director of the film Sand Road born?"
    assert "okafor.md" not in find(question, k=5, mode="hybrid")
    assert {"dune.md", "okafor.md"} <= set(find(question, k=5))


def test_each_half_of_the_search_can_be_asked_alone(find):
    assert find("honey farming", mode="bm25") == []
    assert find("bees", mode="bm25") == ["okafor.md"]
    assert find("honey farming", mode="vector")[0] == "okafor.md"


@pytest.mark.parametrize("query", ["the of", "%s {0} '; --", "?", "Sand Road " * 900])
def test_any_query_is_answered(find, query):
    assert len(find(query)) == 10


def test_aliases_merge_and_an_entity_goes_with_its_last_mention(api, owner):
    project = api.project()
    api.upload(project, "a.txt", b"A grant came from WHO and from Acme Corp.")
    visit = api.upload(project, "b.txt", b"We met the World Health Organization (WHO) in Oslo.")
    api.upload(project, "c.txt", b"It was paid by ACME.")
    with owner.scope():
        names = set(Entity.objects.values_list("name", flat=True))
    assert names == {"World Health Organization", "Oslo", "Acme Corp"}

    api.delete(f"documents/{visit['id']}/").raise_for_status()
    with owner.scope():
        assert set(Entity.objects.values_list("name", flat=True)) == names - {"Oslo"}
        assert not Alias.objects.filter(key="oslo")
