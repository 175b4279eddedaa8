from uuid import uuid4

import pytest

from agents.models import Citizen
from projects.chronicle import Chronicle
from projects.events import MessagePosted, Plan, RunStarted
from projects.runs import advance
from tests.support.endpoint import Hangs, Refuses, Says, council, once
from tests.support.files import DELIVERY, REPORT

TENTS = "How many tents did the depot receive?"


@pytest.fixture
def thread(api):
    project = api.project()
    api.upload(project, "report.pdf", REPORT)
    return api.thread(project)


def steps(run):
    return {step["key"]: step for step in run["steps"]}


def by_model(quick, wise):
    return lambda call: quick if call.model == "quick" else wise


def test_an_approved_draft_is_the_decree_and_cites_its_page(api, thread, endpoint):
    endpoint.script = council(
        draft=once(lambda: api.has_prophesied(thread), "The depot received 340 tents.")
    )
    run = api.ask(thread, TENTS)

    assert run["answer"] == "The depot received 340 tents [1]."
    assert [(c["page"], c["quote"]) for c in run["citations"]] == [(2, DELIVERY)]
    assert (run["prophecy"], run["abstained"], run["notices"]) == (
        "The ledger will speak.",
        False,
        [],
    )
    assert list(steps(run)) == ["gather", "prophecy", "draft-1", "review-1"]
    assert DELIVERY in endpoint.asked("draft")[0].text


def test_each_call_is_in_the_chronicle_with_the_model_that_really_ran(api, endpoint):
    thread = api.thread()
    endpoint.script = council(draft=once(lambda: api.has_prophesied(thread)))
    api.ask(thread)
    calls = [call for event in api.chronicle(thread) for call in event["data"].get("calls", [])]

    assert [(c["model"], c["prompt_tokens"]) for c in calls] == [("quick-0613", 10)] * 4
    assert all(call["seconds"] > 0 for call in calls)


@pytest.mark.parametrize(
    ("said", "citizen"),
    [
        ("This is a request for planning", "ada"),
        ("Programming.", "hepha"),
        ("information", "thoth"),
        ("I like turtles", "thoth"),
    ],
)
def test_sibyl_picks_the_specialist(api, endpoint, said, citizen):
    endpoint.script = council(route=said)
    assert steps(api.ask(api.thread()))["draft-1"]["citizen"] == citizen
    assert f"You are {citizen.capitalize()}" in endpoint.asked("draft")[0].text


def test_even_a_doubtful_route_keeps_to_its_own_model(api, endpoint):
    endpoint.script = council(route=Says(["planning"], 0.4))
    run = api.ask(api.thread())
    assert steps(run)["draft-1"]["citizen"] == "ada"
    assert "40% sure" in steps(run)["gather"]["summary"]
    assert [call.model for call in endpoint.asked("route")] == ["quick"]


@pytest.mark.parametrize(
    ("confidence", "answer", "tiers"), [(0.9, "Quick.", ["fast"]), (0.8, "Wise.", ["fast", "deep"])]
)
def test_only_low_confidence_goes_to_the_deep_model(api, endpoint, confidence, answer, tiers):
    endpoint.script = council(draft=by_model(Says(["Quick."], confidence), Says(["Wise."], 0.7)))
    run = api.ask(api.thread())
    assert run["answer"] == answer
    drafts = [step for key, step in steps(run).items() if key.startswith("draft")]
    assert [(step["tier"], *(call["tier"] for call in step["calls"])) for step in drafts] == [
        (tier, tier) for tier in tiers
    ]


def test_a_citizen_on_the_deep_model_has_deep_steps(api, owner, endpoint):
    thread = api.thread()
    with owner.scope():
        Citizen.objects.update(tier="deep")
    assert {step["tier"] for step in api.ask(thread)["steps"]} == {"deep"}
    assert {call.model for call in endpoint.calls} == {"wise"}


def test_a_revision_is_written_on_the_deep_model_with_the_reviewers_feedback(api, endpoint):
    endpoint.script = council(verdict=["revise", "approve"], feedback="Name the depot.")
    assert api.ask(api.thread())["answer"] == "A better answer."

    (revision,) = endpoint.asked("revision")
    assert revision.model == "wise"
    assert "Name the depot." in revision.text
    assert "An answer." in revision.text


def test_revision_is_bounded_and_a_standing_objection_is_shown(api, endpoint):
    endpoint.script = council(verdict="revise")
    run = api.ask(api.thread())
    assert len(endpoint.asked("revision")) == 1
    assert run["answer"] == "A better answer."
    assert "Nyx still objects. Say more." in run["notices"]


def test_a_rejected_answer_is_not_published(api, endpoint):
    endpoint.script = council(verdict="reject")
    run = api.ask(api.thread())
    assert (run["status"], run["abstained"]) == ("done", True)
    assert "could not reach an answer" in run["answer"]


def test_a_weak_objection_does_not_send_a_draft_back(api, endpoint):
    endpoint.script = council(verdict=Says(["reject"], confidence=0.5))
    assert api.ask(api.thread())["answer"] == "An answer."


def test_an_unreadable_verdict_is_not_passed_off_as_approval(api, endpoint):
    endpoint.script = council(verdict="Lovely weather")
    assert any("unreviewed" in notice for notice in api.ask(api.thread())["notices"])


def test_an_invented_figure_goes_back_although_the_model_would_approve(api, thread, endpoint):
    endpoint.script = council(draft="The depot received 900 tents.", revision="340 tents.")
    assert api.ask(thread, TENTS)["answer"] == "340 tents [1]."
    assert "not in the sources: 900" in endpoint.asked("revision")[0].text


def test_a_count_of_the_wrong_thing_goes_back(api, thread, endpoint):
    endpoint.script = council(draft="The depot received 340 tents.", revision="It is not stated.")
    run = api.ask(thread, "How many stoves did the depot receive?")
    assert (run["answer"], run["abstained"]) == ("It is not stated.", True)
    assert "about stoves" in endpoint.asked("revision")[0].text


def test_a_count_of_the_wrong_thing_that_survives_revision_is_no_answer(api, thread, endpoint):
    said = Says(["The depot received 340 tents."], confidence=0.99)
    endpoint.script = council(draft=said, revision=said)
    run = api.ask(thread, "How many stoves did the depot receive?")
    assert (run["abstained"], run["confidence"]) == (True, 0.2)


def test_a_plan_whose_step_waits_for_itself_goes_back(api, endpoint):
    plan = "1. Pack. (Depends on: none)\n2. Move. (Depends on: {})"
    endpoint.script = council(route="planning", draft=plan.format(2), revision=plan.format(1))
    run = api.ask(api.thread())
    assert (run["answer"], run["notices"]) == (plan.format(1), [])


def test_an_answer_that_no_document_supports_is_marked(api, thread, endpoint):
    endpoint.script = council(draft="Paris, since 987.")
    run = api.ask(thread, "What is the capital of France?")
    assert (run["answer"], run["abstained"], run["citations"]) == ("Paris, since 987.", True, [])
    assert "general knowledge" in run["notices"][0]
    assert DELIVERY not in endpoint.asked("draft")[0].text


@pytest.mark.parametrize(
    ("draft", "abstained"),
    [
        (f"The documents do not say who sent them. {DELIVERY}", True),
        (f"{DELIVERY} The documents do not say more.", False),
    ],
)
def test_an_answer_that_opens_by_declining_abstains_whatever_it_then_quotes(
    api, thread, endpoint, draft, abstained
):
    endpoint.script = council(draft=draft)
    run = api.ask(thread, "Which tents did the depot receive?")
    assert (run["abstained"], len(run["citations"])) == (abstained, 1)


def test_a_follow_up_sees_its_own_thread_and_finds_its_passage(api, thread, endpoint):
    endpoint.script = council(draft="The depot received 340 tents.")
    api.ask(api.thread(), "A secret of another thread")
    api.ask(thread, TENTS)
    api.ask(thread, "Really?")

    _, question, answer, follow_up = endpoint.asked("draft")[-1].messages
    assert (question["content"], answer["content"]) == (TENTS, "The depot received 340 tents.")
    assert DELIVERY in follow_up["content"]


def test_a_question_sent_straight_after_an_upload_is_answered_from_it(api, endpoint):
    project = api.project()
    thread = api.thread(project)
    api.send_file(project, "long.txt", ("Nothing to report. " * 1500 + DELIVERY).encode())
    api.ask(thread, TENTS)
    assert DELIVERY in endpoint.asked("draft")[0].text


@pytest.mark.parametrize("prophecy", [Refuses(401), "There shall be 900 tents."])
def test_a_prophecy_that_fails_or_states_a_figure_is_left_out(api, endpoint, prophecy):
    thread, endpoint.prophecy = api.thread(), prophecy
    endpoint.script = council(draft=once(lambda: api.has_prophesied(thread)))
    run = api.ask(thread)
    assert (run["status"], run["prophecy"]) == ("done", "")


def test_the_decree_does_not_wait_for_the_prophecy(api, endpoint):
    hang = endpoint.prophecy = Hangs()
    endpoint.script = council(draft=once(hang.began.is_set))
    run = api.ask(api.thread())
    assert (run["answer"], steps(run)["prophecy"]["status"]) == ("An answer.", "cancelled")
    assert hang.closed.wait(30)


def test_a_failed_step_fails_the_run_stops_its_siblings_and_frees_the_thread(api, endpoint):
    thread = api.thread()
    hang = endpoint.prophecy = Hangs()
    endpoint.script = council(draft=once(hang.began.is_set, Refuses(401)))
    run = api.ask(thread)

    assert (run["status"], steps(run)["draft-1"]["status"]) == ("failed", "failed")
    assert "OPENAI_API_KEY" in run["error"]
    assert hang.closed.wait(30)
    endpoint.reset()
    assert api.ask(thread)["status"] == "done"


@pytest.mark.parametrize("kind", ["route", "prophecy"])
def test_a_run_that_an_upgrade_interrupted_ends_and_still_shows(api, owner, kind):
    thread, run = api.thread(), uuid4()
    team = api.ask(thread) and api.chronicle(thread)[1]["data"]["team"]
    del team["edition"]
    with owner.scope():
        chronicle = Chronicle(thread)
        chronicle.append(MessagePosted(run=run, text="Old?", author=None))
        plan = Plan(key=kind, kind=kind, title="Of old", citizen="sibyl")
        advance(chronicle, [RunStarted(run=run, team=team)], [plan])

    assert "Ask again" in api.ended(run)["error"]
    assert "Of old" in owner.client.get(owner.page(f"threads/{thread}/")).text
