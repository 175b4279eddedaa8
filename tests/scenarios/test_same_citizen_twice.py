"""Two organisations use the same citizen id and write at once; one then clears its memory."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.notebooks import texts


def test_nothing_crosses_and_the_others_memory_is_whole(hall, api, outsider, endpoint):
    theirs = outsider.api(hall)
    sides = [(api, api.project("solo"), "Amber"), (theirs, theirs.project("solo"), "Cobalt")]
    facts = {word: [f"Locker {n} belongs to {word}." for n in range(3)] for *_, word in sides}

    def tell(client, project, fact):
        return client.ask(client.thread(project), fact)["status"]

    with ThreadPoolExecutor(8) as pool:
        told = [
            pool.submit(tell, client, project, fact)
            for client, project, word in sides
            for fact in [*facts[word], facts[word][0]]
        ]
    assert {each.result() for each in told} == {"done"}
    for client, project, word in sides:
        assert sorted(texts(client, project, "clerk")) == facts[word]
    assert not any("Amber" in call.text and "Cobalt" in call.text for call in endpoint.calls)

    (_, cleared, _), (_, kept, _) = sides
    api.delete(f"projects/{cleared}/notebooks/clerk/").raise_for_status()
    assert texts(api, cleared, "clerk") == []
    assert sorted(texts(theirs, kept, "clerk")) == facts["Cobalt"]
    theirs.ask(theirs.thread(kept), "Whose is locker 2?")
    assert facts["Cobalt"][2] in endpoint.calls[-1].text
