"""Summaries and comparisons of whole documents."""

import re
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.council.digest import digest
from agents.council.readings import File, may_be_a_reading, reading
from cityhall.evaluation.longform import Case, faults
from tests.support.endpoint import council
from tests.support.files import DELIVERY, STAFFING

LIBRARY = ["report.pdf", "report-2024.pdf", "lease_final_v2.docx", "quote-a.txt", "quote-b.txt"]


def meant(request, names, is_picked=False, cited=None):
    files = [File(uuid4(), name) for name in names]
    found = may_be_a_reading(request) and reading(request, files, is_picked=is_picked, cited=cited)
    return [file.name for file in found.files] if found else None


@pytest.mark.parametrize(
    ("request_", "library", "files"),
    [
        ("Summarise report.pdf", LIBRARY, ["report.pdf"]),
        ("Give me a summary of the 2024 report.", LIBRARY, ["report-2024.pdf"]),
        ("What are the key points of the lease?", LIBRARY, ["lease_final_v2.docx"]),
        ("Compare quote-a.txt with quote-b.txt", LIBRARY, ["quote-a.txt", "quote-b.txt"]),
        ("Summarise this document.", LIBRARY, []),
        ("Summarise it in three bullet points", ["x.pdf"], ["x.pdf"]),
        ("What is this file about?", ["x.pdf"], ["x.pdf"]),
        ("Summarise what the memo says about costs", ["x.pdf"], ["x.pdf"]),
        ("How do the two contracts differ?", ["x.pdf", "y.pdf"], ["x.pdf", "y.pdf"]),
        ("Summarise the plot of Hamlet.", ["x.pdf"], None),
        ("Summarise our conversation.", ["x.pdf"], None),
        (f"Summarise this: {DELIVERY} {STAFFING}", ["x.pdf"], None),
        ("Compare leasing and buying.", ["x.pdf", "y.pdf"], None),
        ("What is the difference between the 2018 and 2019 sales in the report?", LIBRARY, None),
        ("What changed in the report after March?", ["x.pdf", "y.pdf"], None),
        ("What is the difference between rent and costs in 2023?", ["rent.csv", "costs.csv"], None),
        ("What is the Magna Carta about?", ["x.pdf"], None),
    ],
)
def test_the_documents_meant_are_found(request_, library, files):
    assert meant(request_, library) == files


def test_picked_files_are_the_ones_meant():
    assert meant("Compare the prices", ["x.pdf", "y.pdf"], is_picked=True) == ["x.pdf", "y.pdf"]
    assert meant("What is the difference in 2019?", ["x.pdf", "y.pdf"], is_picked=True) is None


@pytest.mark.parametrize("request_", ["How do they differ?", "Compare them.", "Summarise that."])
def test_a_follow_up_about_an_answer_is_not_about_the_library(request_):
    assert meant(request_, ["x.pdf", "y.pdf"], cited=[]) is None


WORDS = st.lists(st.sampled_from(["tent", "rope", "camp", "lorry", "salt"]), min_size=3, max_size=9)


@settings(max_examples=20)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=4), min_size=9), st.integers(1400, 3000))
def test_a_digest_fits_is_verbatim_and_comes_from_every_third(texts, length):
    passages = [
        " ".join(f"Item {n}x{m} {' '.join(words)}." for m, words in enumerate(sentences))
        for n, sentences in enumerate(texts * 5)
    ]
    chosen = digest(passages, length)

    assert sum(map(len, chosen.values())) <= length
    assert {3 * index // len(passages) for index in chosen} == {0, 1, 2}
    for index, text in chosen.items():
        assert all(sentence in passages[index] for sentence in text.split(". "))


def echo_the_news(call):
    return " ".join(re.findall(r"The \w+ depot holds \d+ tents\.", call.text)) or "Nothing."


def test_a_summary_covers_the_whole_document_and_traces_figures_to_its_passages(api, endpoint):
    news = [f"The {place} depot holds {n}40 tents." for n, place in enumerate("ABC", 1)]
    filler = [" ".join(f"Lorry {n}x{m} left on time." for m in range(400)) for n in range(2)]
    project = api.project()
    text = " ".join([news[0], filler[0], news[1], filler[1], news[2]])
    api.upload(project, "log.txt", text.encode())
    endpoint.script = council(
        draft=lambda call: (
            "The A depot holds 999 tents."
            if "what subjects" in call.text
            else echo_the_news(call).replace("Nothing.", re.findall(r"Lorry .*?\.", call.text)[0])
        ),
        revision="The A depot holds 140 tents.",
    )
    run = api.ask(api.thread(project), "Summarise the document.")

    assert all(sentence[:-1] in run["answer"] for sentence in news)
    assert "999" not in run["answer"]
    assert all(citation["passage"] in text for citation in run["citations"])
    assert not run["abstained"]
    assert {call.model for call in endpoint.asked("draft")} == {"wise"}
    (notice,) = run["notices"]
    assert "key sentences" in notice


def test_a_comparison_reads_and_cites_both_documents_and_no_other(api, endpoint):
    project = api.project()
    for name, count in (("north", 140), ("south", 240), ("west", 340)):
        api.upload(project, f"{name}.txt", f"The {name} depot holds {count} tents.".encode())
    endpoint.script = council(draft=echo_the_news)
    thread = api.thread(project)
    run = api.ask(thread, "Compare north and south.")

    assert run["answer"].startswith(
        "The north depot holds 140 tents [1]. The south depot holds 240"
    )
    assert {citation["name"] for citation in run["citations"]} == {"north.txt", "south.txt"}
    assert not any("340" in call.text for call in endpoint.calls)
    unclear = api.ask(thread, "Summarise the document.")
    assert unclear["answer"].startswith("Which files")


def test_the_suite_faults_a_summary_of_only_the_start():
    text = f"{DELIVERY} {'Nothing happened. ' * 9}{STAFFING}"
    case = Case(name="", ask="", cites=["log.md"], covers="log.md", says=["340"], words=5)
    run = {"status": "done", "answer": DELIVERY, "abstained": False, "citations": []}

    def faults_with(*quotes):
        citations = [{"name": "log.md", "quote": quote} for quote in quotes]
        return faults(case, run | {"citations": citations}, {"log.md": text})

    assert faults_with(DELIVERY) == ["It cites 1 of the document's thirds."]
    assert faults_with(DELIVERY, "Nothing happened. " * 7 + "The night", STAFFING) == []
