from types import SimpleNamespace

import pytest
from django.conf import settings
from django.test import override_settings

from agents.council import route_head, routing
from nexus.engines.base import Completion
from nexus.lineup import ENCODER, Lineup

FOR_PLANNING = {"information": 1e-6, "planning": 1.0, "programming": 0.0}


@pytest.fixture(scope="module")
def local_models():
    with override_settings(MODELS=Lineup({}, settings.HOME.cache)):
        yield settings.MODELS


@pytest.fixture
def route(local_models, monkeypatch):
    """The real encoder and head, beside a model that takes everything for planning."""
    monkeypatch.setattr(routing, "_ask", lambda *_: Completion("planning", 1, odds=FOR_PLANNING))
    return lambda text: routing.choose_route(SimpleNamespace(question=text, tier="fast")).citizen


@pytest.mark.parametrize(
    ("text", "citizen"),
    [
        ("In which year did the harbour freeze?", "thoth"),
        ("Ida has 12 plums and eats a third of them. How many are left?", "thoth"),
        ("Write a Lua function that trims white space.", "hepha"),
        ("Draw up a six-week schedule for repainting the school.", "ada"),
    ],
)
def test_a_clear_request_is_routed_without_the_model(route, text, citizen):
    assert route_head.shipped().encoder == ENCODER
    assert route(text) == citizen


def test_the_model_settles_what_the_head_doubts(route, monkeypatch):
    scores = {"information": 1, "planning": 0, "programming": 0}
    monkeypatch.setattr(route_head.Head, "scores", lambda *_: dict(scores))
    assert route("Hm.") == "ada"


def test_the_head_is_not_used_with_another_encoder(route, local_models, monkeypatch):
    monkeypatch.setattr(local_models, "encoder_name", "someone/else")
    assert route("In which year did the harbour freeze?") == "ada"
