"""Compound problems: how they are recognised, shared out, and put together again."""

import json
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.council.asks import MAX_PARTS, compound
from agents.council.joining import Section, join
from memory.terms import terms
from projects.events import Citation, Reply, TracedFigure
from tests.support.endpoint import council, once
from tests.support.files import DELIVERY, STAFFING

THREE = "How many tents arrived, plan their distribution, and write a script that totals the CSV"
PLAN = "1. Load the lorries. (Depends on: none)"
CODE = "```python\nprint(rows[1])\n```"


@pytest.mark.parametrize(
    ("message", "kinds"),
    [
        (THREE, ["question", "plan", "code"]),
        ("What is the rent, when does the lease end, and who signed it?", ["question"] * 3),
        ("Summarise the report and draft an email to the board.", ["summary", "letter"]),
        ("1. Who runs the depot?\n2. Make a plan for the move", ["question", "plan"]),
        ("We have 3 camps. How many tents came? Then plan their use.", ["question", "plan"]),
        ("Who is in room 1? " * 20, ["question"] * MAX_PARTS),
    ],
)
def test_distinct_asks_are_found(message, kinds):
    assert [ask.kind for ask in compound(message).asks] == kinds


@pytest.mark.parametrize(
    "message",
    [
        "Who founded the company, and when?",
        "Who leads the depot, which opened in May?",
        "Ann has 5 pears and eats 2. How many are left? What are they worth at $1 each?",
        "What melts ice? Which option is correct?\n(A) heat\n(B) cold",
        "Who wrote Hamlet? Explain your reasoning.",
        "Write a function that reads a file, and list the errors. Explain how it works.",
        "Make a plan to hire staff, write a memo, and organise a party",
        "Compare leasing and buying. Which is better?",
        "Which are teas and which are coffees: mocha, sencha, oolong?",
        'What does "Who goes there? What do you want?" mean?',
    ],
)
def test_one_problem_stays_whole(message):
    assert compound(message) is None


@given(st.lists(st.sampled_from([*THREE.split(), "and", "?", ".", ",", '"', "who is", "\n"])))
def test_no_word_of_a_message_is_lost_in_splitting(words):
    message = " ".join(words)
    if found := compound(message):
        kept = " ".join([found.context, *(ask.text for ask in found.asks)])
        assert set(terms(kept)) == set(terms(message))


def reply_with(amounts):
    answer, citations, figures = "See `x [1]`.", [], []
    for number, amount in enumerate(amounts, 1):
        start, text = len(answer) + 1, str(amount)
        answer += f" {text} [{number}]."
        place = {"name": "a.txt", "page": None, "place": "", "quote": text, "passage": text}
        citations.append(Citation(number=number, document=uuid4(), **place))
        origin = {"origin": "passage", "source": "", "citation": number}
        figures.append(TracedFigure(start=start, end=start + len(text), text=text, **origin))
    return Reply(answer=answer, citations=citations, figures=figures)


@given(st.lists(st.tuples(st.text(max_size=5), st.lists(st.integers(0, 999))), min_size=1))
def test_joined_figures_and_marks_still_lead_to_their_sources(parts):
    whole = join([Section(heading, "", reply_with(amounts)) for heading, amounts in parts])

    assert [each.number for each in whole.citations] == list(range(1, len(whole.figures) + 1))
    assert whole.answer.count("`x [1]`") == len(parts)
    for figure in whole.figures:
        assert whole.answer[figure.start : figure.end] == figure.text
        assert whole.answer[figure.end :].startswith(f" [{figure.citation}]")
        assert whole.citations[figure.citation - 1].quote == figure.text


def test_parts_go_to_their_specialists_side_by_side_and_keep_their_words(api, endpoint):
    project = api.project()
    api.upload(project, "report.txt", DELIVERY.encode())

    def route(call):
        asked = call.messages[-1]["content"]
        return (
            "planning" if "Plan" in asked else "programming" if "script" in asked else "information"
        )

    def has_begun(citizen):
        return lambda: any(f"You are {citizen}" in call.text for call in endpoint.calls)

    drafts = {
        "Thoth": once(has_begun("Hepha"), "The depot received 340 tents."),
        "Ada": lambda call: PLAN,
        "Hepha": once(has_begun("Thoth"), CODE),
    }
    endpoint.script = council(
        route=route, draft=lambda call: drafts[call.text.split()[2].strip(",")](call)
    )
    run = api.ask(api.thread(project), THREE)

    assert run["answer"].split("\n\n") == [
        "### How many tents arrived?",
        "The depot received 340 tents [1].",
        "### Plan their distribution.",
        PLAN,
        "### Write a script that totals the CSV.",
        CODE,
    ]
    assert (run["abstained"], run["notices"], len(run["citations"])) == (False, [], 1)
    seen = {call.text.split()[2]: call.text for call in endpoint.asked("draft")}
    assert "received 340 tents." in seen["Ada,"]
    assert "Already answered" not in seen["Hepha,"]


@pytest.mark.parametrize(
    ("second", "asked"),
    [
        ("How many drivers does she have on the night shift?", "have on the night shift?"),
        ("How many drivers does she have in Paris?", "How many drivers does she have?"),
    ],
)
def test_the_models_wording_is_used_only_if_it_is_faithful(api, endpoint, second, asked):
    project = api.project()
    api.upload(project, "staff.txt", STAFFING.encode())
    pieces = [("Who leads the night shift?", [2]), (second, [1])]
    split = {"requests": [{"request": request, "needs": needs} for request, needs in pieces]}
    endpoint.script = council(split=json.dumps(split), draft=["Imogen Okafor.", "Ask elsewhere."])
    run = api.ask(api.thread(project), "Who leads the night shift? How many drivers does she have?")

    assert asked in endpoint.asked("draft")[1].messages[-1]["content"]
    assert not run["abstained"]
    assert run["notices"][0].startswith("On “How many drivers does she have?”: No document")
