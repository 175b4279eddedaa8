"""Caching, batching and guessing make a real model faster, and leave its replies as they were."""

import threading
from dataclasses import replace
from uuid import uuid4

import pytest

from agents.prompts import Exchange, build_prompt
from nexus.engines.base import Request
from nexus.engines.lookup import Guess, PassCosts
from nexus.engines.messages import Message
from nexus.engines.processor import processor

NOTICE = "The north bridge closes on 14 March for repairs, and buses will use Mill Lane instead."
TOLERANCE = 0.2  # of a log-probability: activations are rounded to 8 bits, which magnifies noise


def copying(owner=None, **options):
    messages = [Message("user", f"Repeat this sentence: {NOTICE}")]
    options = {"lead": "The north bridge", "max_tokens": 16} | options
    return Request(messages, owner or uuid4().hex, **options)


def together(engine, requests):
    """Start them between two passes, so that the scheduler meets them all at once."""
    started = threading.Event()
    processor().wake(lambda: started.wait() and 0)
    try:
        return [engine.start(request) for request in requests]
    finally:
        started.set()


@pytest.fixture(autouse=True)
def guesses_are_free(monkeypatch):
    """So that which guesses are checked does not depend on this machine's timings."""
    monkeypatch.setattr(PassCosts, "beyond", lambda self, plain: {plain: 1, 4: 1, 8: 1})


@pytest.fixture(scope="module")
def plain(engine):
    """Alone, from an empty cache, and a token at a time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine._runtime, "can_fork", False)
        return engine.start(copying()).result()


def assert_same(completion, plain):
    assert completion.text == plain.text
    assert completion.logprobs == pytest.approx(plain.logprobs, abs=TOLERANCE)


def test_a_reply_that_copies_takes_fewer_passes(engine, plain, passes):
    assert_same(engine.start(copying()).result(), plain)
    assert len(passes) <= len(plain.logprobs) / 2


def test_wrong_guesses_leave_no_trace(engine, plain, monkeypatch):
    wrong = [Guess(token, 1) for token in engine._runtime.tokenize(" never opens, and cars won't")]
    monkeypatch.setattr("nexus.engines.decoding.guesses_after", lambda _, count: wrong[:count])
    assert_same(engine.start(copying()).result(), plain)


def test_requests_that_arrive_together_read_their_prefix_once(engine, plain):
    generations = together(engine, [copying("twins")] * 3 + [copying("stranger")])
    for generation in generations:
        assert_same(generation.result(), plain)
    shared = generations[0].usage.prompt_tokens - 1
    assert [each.usage.cached_tokens for each in generations] == [0, shared, shared, 0]


def test_a_lead_that_continues_a_reply_reuses_it(engine, plain):
    opening = copying(max_tokens=6)
    begun = engine.start(opening).result().text
    rest = engine.start(replace(opening, lead=begun, max_tokens=10))

    assert rest.result().logprobs == pytest.approx(plain.logprobs[6:], abs=TOLERANCE)
    assert rest.usage.cached_tokens == rest.usage.prompt_tokens - 1


def test_a_thread_reads_only_its_last_exchange_again(engine):
    history, unread = [], []
    for town in ("Leeds", "York", "Hull", "Bath"):
        question = f"Where is {town}?"
        prompt = build_prompt(engine, "Be brief.", question, history=history)
        generation = engine.start(Request(prompt.messages, "thread", max_tokens=1))
        generation.result()
        unread.append(generation.usage.prompt_tokens - generation.usage.cached_tokens)
        history.append(Exchange(question, f"{town} is in England."))
    assert max(unread[1:]) <= min(unread[1:]) + 2 < generation.usage.prompt_tokens / 3


def test_replies_that_may_be_long_still_run_side_by_side(engine, passes):
    generations = together(engine, [copying(max_tokens=400) for _ in range(3)])
    for generation in generations:
        generation.result()
    assert passes[0] == sum(each.usage.prompt_tokens for each in generations)


def test_replies_that_outgrow_the_cache_take_turns_and_all_finish(engine, plain, monkeypatch):
    prompt = len(engine.prompt_tokens(copying()))
    monkeypatch.setattr("nexus.engines.scheduler.REPLY_ROOM", 0)
    monkeypatch.setattr(engine._runtime, "window", 2 * prompt + 8)
    preempted, preempt = [], engine._scheduler._preempt
    monkeypatch.setattr(engine._scheduler, "_preempt", lambda: preempted.append(preempt()))

    for generation in together(engine, [copying() for _ in range(3)]):
        assert_same(generation.result(), plain)
    assert preempted
