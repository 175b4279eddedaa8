"""Real parsing processes, which signals make crash and hang."""

import signal

import pytest

from memory.parsing import pool
from projects.errors import Refusal
from projects.jobs import LeaseLost

LONG = b"Tents were counted again. " * 1_000_000


@pytest.fixture
def parsers():
    """With one process that is warm."""
    parsers = pool.Parsers()
    read(parsers)
    yield parsers
    for parser in parsers.idle:
        parser.kill()


def read(parsers, content=b"Soup.", tick=lambda *_: None, name="a.txt"):
    parsed = parsers.parse(name, content, "", tick)
    return [excerpt.text for batch in parsed.batches() for _, excerpt in batch.excerpts]


def test_one_process_reads_file_after_file_good_or_bad(parsers):
    [warm] = parsers.idle
    with pytest.raises(Refusal, match="PDF"):
        read(parsers, name="a.pdf")
    assert read(parsers, b"Bread.") == ["Bread."]
    assert parsers.idle == [warm]


def test_a_crash_fails_only_the_file_that_was_being_read(parsers):
    process = parsers.idle[0].process
    with pytest.raises(Refusal, match="crashed"):
        read(parsers, LONG, lambda *_: process.kill())
    assert read(parsers) == ["Soup."]


def test_a_process_that_died_while_idle_is_blamed_on_no_file(parsers):
    parsers.idle[0].process.kill()
    parsers.idle[0].process.wait()
    assert read(parsers) == ["Soup."]


def test_a_process_that_hangs_is_killed(parsers, monkeypatch):
    process = parsers.idle[0].process
    monkeypatch.setattr(pool, "MAX_SILENT_SECONDS", 0.3)
    with pytest.raises(Refusal, match="too long"):
        read(parsers, LONG, lambda *_: process.send_signal(signal.SIGSTOP))
    assert process.returncode == -signal.SIGKILL


def test_a_process_that_outgrows_its_memory_is_killed(parsers, monkeypatch):
    parser = parsers.idle[0]
    monkeypatch.setattr(pool, "MAX_MEMORY", parser.memory() + len(LONG) // 2)
    with pytest.raises(Refusal, match="memory"):
        read(parsers, LONG)
    assert parser.process.returncode == -signal.SIGKILL


def test_losing_the_lease_kills_the_process(parsers):
    process = parsers.idle[0].process

    def lost(*_):
        raise LeaseLost

    with pytest.raises(LeaseLost):
        read(parsers, LONG, lost)
    assert process.returncode == -signal.SIGKILL


def test_a_busy_process_ends_when_its_worker_does(parsers):
    process = parsers.idle[0].process
    with pytest.raises(Refusal):
        read(parsers, LONG, lambda *_: process.stdin.close())  # as the worker's death would
    assert process.returncode == -signal.SIGIO
