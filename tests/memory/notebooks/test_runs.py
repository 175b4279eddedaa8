"""Notebooks as a team uses them."""

import json
from datetime import timedelta

import pytest
from django.db.models.functions import Now
from django.utils import timezone

from agents.drafting import ACKNOWLEDGE
from agents.publishing import FROM_NOTEBOOK
from projects import jobs
from projects.models import Job
from tests.support.api import SOLO
from tests.support.endpoint import council, once
from tests.support.files import DELIVERY, STAFFING
from tests.support.hall import eventually
from tests.support.notebooks import close, texts

BUDGET, QUESTION = "Our budget is 40k.", "What is the budget?"


@pytest.fixture
def project(api):
    return api.project()


def test_what_ada_was_told_thoth_knows_at_once_and_only_in_that_project(api, project, endpoint):
    endpoint.script = council(route=["planning", *["information"] * 2], draft="It is 40,000.")
    api.ask(api.thread(project), f"{BUDGET} Plan the move.")
    here, elsewhere = (api.ask(api.thread(each), QUESTION) for each in (project, api.project()))

    _, knowing, ignorant = endpoint.asked("draft")
    assert knowing.messages[0] == ignorant.messages[0]  # the role, which engines cache
    assert (BUDGET in knowing.text, "40" in ignorant.text) == (True, False)
    assert (here["answer"], here["notices"]) == ("It is 40,000.", [FROM_NOTEBOOK])
    assert (here["abstained"], elsewhere["abstained"]) == (False, True)


def test_a_remembered_figure_passes_review_beside_a_document_and_a_garbled_one_does_not(
    api, project, endpoint
):
    api.upload(project, "report.txt", DELIVERY.encode())
    told = api.thread(project)
    api.ask(told, "The depot needs 500 tents.")
    right = "The depot received 340 tents. The depot needs 500 tents."
    endpoint.script = council(draft=right.replace("500", "5000"), revision=right)
    run = api.ask(api.thread(project), "How many tents did the depot receive and need?")

    assert "not in the sources: 5000" in endpoint.asked("revision")[0].text
    assert run["answer"] == "The depot received 340 tents [1]. The depot needs 500 tents."
    assert run["notices"] == [FROM_NOTEBOOK]
    close(api, told)  # being repeated in a cited answer has not made it a quotation
    assert texts(api, project) == ["The depot needs 500 tents."]


def test_a_notebook_reaches_its_own_citizens_prompts_and_nothing_else(api, project, endpoint):
    for citizen in ("sibyl", "ada", "thoth", "nyx"):
        api.write_note(project, citizen, "role", f"{citizen}-role")
        api.write_note(project, citizen, "rule", f"{citizen}-rule")
        api.write_note(project, citizen, "episode", f"The budget is {citizen}-note.")
    thread = api.thread(project)
    draft = once(lambda: api.has_prophesied(thread))
    endpoint.script = council(draft=draft, verdict=["revise", "approve"])
    run = api.ask(thread, QUESTION)

    def seen(text):
        words = text.replace(".", " ").split()
        return [word for word in words if word.endswith(("-role", "-rule", "-note"))]

    assert {call.task: seen(call.text) for call in endpoint.prophecies + endpoint.calls} == {
        "route": ["sibyl-role", "sibyl-rule"],
        "prophecy": ["sibyl-role", "sibyl-rule"],
        "draft": ["thoth-role", "thoth-rule", "thoth-note"],
        "verdict": ["nyx-role", "nyx-rule", "nyx-note"],
        "feedback": ["nyx-role", "nyx-rule"],
        "revision": ["thoth-role", "thoth-rule", "thoth-note"],
    }
    public = json.dumps([run, api.chronicle(thread)])
    assert not any(ending in public for ending in ("-role", "-rule", "-note"))


def test_documents_stay_out_however_they_come_back(api, project, endpoint):
    api.upload(project, "report.txt", DELIVERY.encode())
    endpoint.script = council(draft="In all 340 tents were received at the depot.")
    thread = api.thread(project)
    api.ask(thread, "How many tents did the depot receive?")
    api.ask(thread, f"{DELIVERY} In all 340 tents were received at the depot. {BUDGET}")
    api.ask(thread, f"Is it true that {DELIVERY[:-1]}?")
    api.ask(thread, STAFFING)
    api.upload(project, "staff.txt", STAFFING.encode())
    close(api, thread)

    notes = texts(api, project)
    assert BUDGET in notes
    assert not any("340" in note or "Okafor" in note for note in notes)
    copy = {"kind": "rule", "text": DELIVERY}
    refused = api.post(f"projects/{project}/notebooks/ada/notes/", json=copy)
    assert "Documents stay out" in refused.json()["detail"]


def test_each_participant_writes_its_own_episode_once(api, owner, project, endpoint):
    thread = api.thread(project)
    api.ask(thread, QUESTION)
    assert texts(api, project) == []
    close(api, thread)
    with owner.scope():
        jobs.enqueue(Job.Kind.EPISODES, thread)
    close(api, thread)

    asked = f"The team was asked “{QUESTION}”."
    (episode,) = api.notes(project, "thoth")
    assert (episode["text"], episode["mentions"]) == (
        f"{asked} Thoth’s part was to draft an answer.",
        1,
    )
    assert texts(api, project, "nyx") == [f"{asked} Nyx’s part was to review the draft."]
    assert texts(api, project, "hepha") == []

    for question in (QUESTION, "What did we discuss earlier?"):
        api.ask(api.thread(project), question)
    assert [asked in call.text for call in endpoint.asked("draft")] == [False, False, True]


def test_a_message_reopens_a_thread_and_a_pause_remembers_only_the_new_turns(api):
    project = api.project("solo")
    thread = api.thread(project)
    api.ask(thread, "Who drives the van?")
    close(api, thread)
    assert api.read(f"threads/{thread}/")["closed_at"]
    api.ask(thread, "Where is the key?")
    assert not api.read(f"threads/{thread}/")["closed_at"]

    waiting = Job.objects.filter(id=thread)
    assert waiting.get().leased_until > timezone.now() + timedelta(minutes=2)
    waiting.update(leased_until=Now())
    eventually(lambda: not waiting.exists())
    assert [("van" in t, "key" in t) for t in texts(api, project, "clerk")] == [
        (False, True),
        (True, False),
    ]


def test_what_is_erased_does_not_come_back_from_old_threads(api, project, endpoint):
    thread = api.thread(project)
    api.ask(thread, f"{BUDGET} What can we buy?")
    api.delete(f"projects/{project}/notebooks/thoth/").raise_for_status()
    close(api, thread)
    api.ask(api.thread(project), QUESTION)

    assert texts(api, project) == []
    assert "40k" not in endpoint.asked("draft")[-1].text
    assert BUDGET in texts(api, project, "ada")


def test_the_specs_policy_takes_effect_and_saving_it_again_keeps_the_notes(api, endpoint):
    project = api.project("solo")
    api.ask(api.thread(project), BUDGET)
    spec = f"memory: {{writeEpisodes: false, recallTopK: 5}}\n{SOLO}    memory: {{recallTopK: 0}}"
    api.create("teams/", yaml=spec)
    thread = api.thread(project)
    api.ask(thread, f"The van is blue. {QUESTION}")
    close(api, thread)

    assert texts(api, project, "clerk") == [BUDGET]
    assert BUDGET not in endpoint.calls[-1].text


def test_a_message_that_only_states_a_fact_is_acknowledged(api, project, endpoint):
    runs = [api.ask(api.thread(project), text) for text in (BUDGET, "My van is broken.")]
    assert [ACKNOWLEDGE in call.text for call in endpoint.asked("draft")] == [True, False]
    assert [run["abstained"] for run in runs] == [False, True]


def test_an_instruction_on_how_to_answer_is_followed_but_supports_nothing(api, project, endpoint):
    api.write_note(project, "thoth", "principle", "Always answer in French.")
    endpoint.script = council(draft="The French, in 1789.")
    run = api.ask(api.thread(project), "Who stormed the Bastille?")
    assert "Always answer in French." in endpoint.asked("draft")[0].text
    assert (run["answer"], run["abstained"]) == ("The French, in 1789.", True)


def test_one_message_can_add_to_its_own_statement(api, project):
    api.ask(api.thread(project), "We ship to Spain. We ship to Spain and Italy.")
    (note,) = api.notes(project, "thoth")
    assert (note["text"], note["mentions"]) == ("We ship to Spain and Italy.", 1)
