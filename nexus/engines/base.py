"""What the rest of City Hall knows about a language model."""

import json
import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple, Protocol

from nexus.engines.messages import Message
from nexus.engines.reasoning import split_reasoning
from nexus.errors import ModelError

DRAFT_INTERVAL = 0.06  # seconds; text is handed on in batches, not token by token
OPENING_TOKENS = 8

Schema = Mapping[str, Any]


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    owner: str  # cached prompts are reused only for the same owner
    max_tokens: int = 1024
    temperature: float = 0.0
    options: Sequence[str] = ()  # if given, the reply is a choice among these single words
    lead: str = ""  # words put in the model's mouth, where the engine can; a text begins with them
    schema: Schema | None = None  # the reply is JSON of this shape; an endpoint may not comply
    background: bool = False  # nobody waits for it, so it must be quick to interrupt


@dataclass
class Usage:
    model: str
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    estimated: bool = False  # the endpoint reported no counts


@dataclass(frozen=True)
class Completion:
    text: str  # for a choice: the chosen option, or "" if the model named none
    confidence: float | None  # from the tokens' probabilities, if they are known
    truncated: bool = False
    odds: dict[str, float] = field(default_factory=dict)
    logprobs: Sequence[float] = ()  # of the answer's tokens, in order; empty where unknown


class Piece(NamedTuple):
    text: str
    logprobs: Sequence[float] = ()


class Generation:
    """A reply in the making. The engine's thread fills it in while the caller's thread reads it."""

    def __init__(self, request: Request, usage: Usage) -> None:
        self.request = request
        self.usage = usage
        self.pieces: list[Piece] = []
        self.odds: dict[str, float] = {}
        self.truncated = False
        self.cancelled = False
        self.on_cancel: Callable[[], object] = lambda: None
        self.seconds = 0.0  # from its start until it ended or was cancelled
        self._started = time.monotonic()
        self._error: BaseException | None = None
        self._finished = threading.Event()
        self._begun = threading.Event()

    def add(self, piece: Piece) -> None:
        self.pieces.append(piece)
        self._begun.set()

    def finish(self, error: BaseException | None = None) -> None:
        self._stop_clock()
        self._error = error
        self._finished.set()
        self._begun.set()

    def cancel(self) -> None:
        self._stop_clock()
        self.cancelled = True
        self.on_cancel()

    def _stop_clock(self) -> None:
        self.seconds = self.seconds or time.monotonic() - self._started

    @property
    def raw_text(self) -> str:
        """Valid text: JSON can carry a NUL, or half of a surrogate pair in each of two chunks."""
        text = "".join([piece.text for piece in self.pieces]).replace("\0", "")
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def drafts(self) -> Iterator[str]:
        """The answer so far, at short intervals, even while the model is silent.

        A draft usually extends the one before it, but shrinks if that proves to be reasoning.
        """
        self._begun.wait(DRAFT_INTERVAL)
        while not self._finished.is_set():
            yield split_reasoning(self.raw_text, finished=False).answer
            (self._finished if self._begun.is_set() else self._begun).wait(DRAFT_INTERVAL)

    def result(self) -> Completion:
        self._finished.wait()
        if self._error:
            raise self._error
        answer = self.raw_text
        if not (self.request.schema and _is_json(answer)):  # whose strings may spell "</think>"
            answer = split_reasoning(answer).answer
        if not answer and not self.request.options:
            cause = "used up its tokens on reasoning" if self.truncated else "sent an empty reply"
            raise ModelError(f"The model {self.usage.model} {cause} and gave no answer.")
        return replace(self.so_far(answer), truncated=self.truncated, odds=self.odds)

    def so_far(self, draft: str) -> Completion:
        """One of the `drafts`, as if the reply had been cut off there."""
        logprobs = self._logprobs_of(draft)
        return Completion(draft, _confidence(logprobs), truncated=True, logprobs=logprobs)

    def _logprobs_of(self, answer: str) -> list[float]:
        """Only the pieces that spell the answer count: reasoning comes before them."""
        pieces = list(self.pieces)
        text = "".join(piece.text for piece in pieces)
        start = text.rfind(answer)
        if start < 0:  # it was mended, or reasoning interrupts it
            start = len(text.rstrip()) - len(answer)
        logprobs: list[float] = []
        position = 0
        for piece in pieces:
            # A piece is empty if it is only the beginning of the next character.
            if start - (len(piece.text) or 1) < position < start + len(answer):
                logprobs += piece.logprobs
            position += len(piece.text)
        return logprobs if answer else []


def _confidence(logprobs: Sequence[float]) -> float | None:
    if not logprobs:
        return None
    # A doubtful "Yes" must not be averaged away by a long, easy quotation after it.
    return math.exp(min(fmean(logprobs), fmean(logprobs[:OPENING_TOKENS])))


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


class Engine(Protocol):
    name: str
    window: int  # tokens of prompt and reply together
    takes_lead: bool  # whether `Request.lead` really is put in the model's mouth

    def count_tokens(self, text: str) -> int: ...

    def start(self, request: Request) -> Generation:
        """Begin a reply and return at once. Safe to call from many threads."""
