"""The engine for any server that speaks OpenAI's chat completions."""

import json
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

import httpx2
import openai
from openai.types.chat import ChatCompletionChunk

from nexus.engines.base import Generation, Piece, Request, Usage
from nexus.engines.messages import Message, alternate, without_system
from nexus.engines.reasoning import split_reasoning
from nexus.errors import ModelError
from nexus.loop import in_background

logger = logging.getLogger(__name__)

BYTES_PER_TOKEN = 3  # errs towards too many tokens, so that a prompt measured by it fits
REASONING_TOKENS = 4096  # added to the cap once a model is known to reason
RETRIES = 3  # the SDK's, for 429, 5xx and lost connections; it honours Retry-After
TIMEOUT = openai.Timeout(300, connect=10)  # seconds of silence; a busy CPU server reads slowly
REFUSALS = (openai.BadRequestError, openai.UnprocessableEntityError)


@dataclass(frozen=True)
class Dialect:
    logprobs: bool = True
    usage: bool = True
    system_role: bool = True
    classic_sampling: bool = True  # `temperature` and `max_tokens`, which reasoning models refuse


# Servers refuse what they lack with a 400 in their own words, so plainer forms are tried in turn.
DIALECTS = (
    Dialect(),
    Dialect(logprobs=False),
    Dialect(usage=False),
    Dialect(logprobs=False, usage=False),
    Dialect(logprobs=False, classic_sampling=False),
    Dialect(logprobs=False, usage=False, system_role=False),
)


class EndpointEngine:
    takes_lead = False

    def __init__(self, name: str, *, base_url: str, api_key: str, window: int) -> None:
        self.name = name
        self.window = window
        self._client = openai.AsyncOpenAI(
            base_url=base_url, api_key=api_key or "none", timeout=TIMEOUT, max_retries=RETRIES
        )
        # What has been learnt of the server and its model.
        self._dialect = self._last_dialect = DIALECTS[0]
        self._schema_refusals = 0  # running
        self._reasons: bool | None = None
        self._omits_opening_tag = False

    def count_tokens(self, text: str) -> int:
        return -(-len(text.encode()) // BYTES_PER_TOKEN)

    def start(self, request: Request) -> Generation:
        generation = Generation(request, Usage(self.name))
        # Cancelling the task closes the connection, even one that has not answered yet.
        generation.on_cancel = in_background(self._complete(generation)).cancel
        return generation

    async def _complete(self, generation: Generation) -> None:
        try:
            await self._reply(generation)
            if generation.request.options:
                _read_choice(generation)
        except (openai.OpenAIError, httpx2.HTTPError, ValueError) as error:
            logger.warning("The endpoint failed for %s: %r", self.name, error)
            generation.finish(ModelError(_explain(error, self.name)))
        except Exception as error:
            generation.finish(error)
        else:
            generation.finish()

    async def _reply(self, generation: Generation) -> None:
        known = self._reasons
        await self._stream(generation, room_to_reason=bool(known))
        # Reasoning with no opening tag looks like an answer until it ends, so the first reply
        # that is cut off is also asked for again, with room.
        if generation.truncated and not known and self._reasons is not False:
            generation.pieces = []
            await self._stream(generation, room_to_reason=True)
            self._reasons = bool(self._reasons)
        text = generation.raw_text
        has_reasoning = bool(split_reasoning(text).reasoning)
        if not generation.truncated:
            self._omits_opening_tag = has_reasoning and not text.lstrip().startswith("<")
        elif self._omits_opening_tag and not has_reasoning:
            generation.pieces = []  # it never reached the closing tag

    async def _stream(self, generation: Generation, *, room_to_reason: bool) -> None:
        usage = generation.usage
        # Usage arrives last or never, so it is estimated until then.
        prompt_before, completion_before = usage.prompt_tokens, usage.completion_tokens
        usage.prompt_tokens += self._prompt_size(generation.request)
        usage.estimated = True
        finish_reason = None
        async with await self._open(generation.request, room_to_reason) as stream:
            async for chunk in stream:
                usage.model = chunk.model or usage.model
                finish_reason = self._take(chunk, generation) or finish_reason
                if chunk.usage and chunk.usage.prompt_tokens:
                    usage.prompt_tokens = prompt_before + chunk.usage.prompt_tokens
                    usage.completion_tokens = completion_before + chunk.usage.completion_tokens
                    details = chunk.usage.prompt_tokens_details
                    usage.cached_tokens = (details.cached_tokens or 0) if details else 0
                    usage.estimated = False
        if finish_reason is None and usage.estimated:  # either one shows that the end arrived
            raise ModelError(f"The endpoint broke off its reply from {self.name}. Ask again.")
        if finish_reason == "content_filter":
            raise ModelError(f"The endpoint's content filter stopped the reply from {self.name}.")
        generation.truncated = finish_reason == "length"
        if split_reasoning(generation.raw_text).reasoning:
            self._reasons = True

    def _take(self, chunk: ChatCompletionChunk, generation: Generation) -> str | None:
        if not chunk.choices:
            return None
        choice = chunk.choices[0]
        text = getattr(choice.delta, "content", None)
        thought = any(
            getattr(choice.delta, name, "") for name in ("reasoning", "reasoning_content")
        )
        if thought:
            self._reasons = True
        if text or thought:
            generation.usage.completion_tokens += 1
        if text:
            tokens = (choice.logprobs.content or []) if choice.logprobs else []
            generation.add(Piece(text, [token.logprob for token in tokens]))
        return choice.finish_reason

    async def _open(
        self, request: Request, room_to_reason: bool
    ) -> openai.AsyncStream[ChatCompletionChunk]:
        if request.schema is None:
            return await self._negotiate(request, room_to_reason)
        if self._schema_refusals < 2:  # one refusal may be of that schema alone
            # Some servers answer 500 to a `response_format` that they do not know.
            with suppress(*REFUSALS, openai.InternalServerError):
                stream = await self._negotiate(request, room_to_reason)
                self._schema_refusals = 0
                return stream
        stream = await self._negotiate(_with_schema_in_words(request), room_to_reason)
        self._schema_refusals += 1
        return stream

    async def _negotiate(
        self, request: Request, room_to_reason: bool
    ) -> openai.AsyncStream[ChatCompletionChunk]:
        refusals = []
        for dialect in dict.fromkeys((self._dialect, *DIALECTS)):
            try:
                stream = await self._client.chat.completions.create(
                    stream=True, **self._arguments(request, dialect, room_to_reason)
                )
            except REFUSALS as refusal:
                refusals.append(refusal)
            else:
                if dialect == self._last_dialect:  # twice running: one stray 400 teaches nothing
                    self._dialect = dialect
                self._last_dialect = dialect
                return cast(openai.AsyncStream[ChatCompletionChunk], stream)
        raise refusals[0]

    def _arguments(
        self, request: Request, dialect: Dialect, room_to_reason: bool
    ) -> dict[str, Any]:
        messages = (alternate if dialect.system_role else without_system)(request.messages)
        cap = request.max_tokens
        if room_to_reason or not dialect.classic_sampling:
            cap = max(cap, min(cap + REASONING_TOKENS, self.window - self._prompt_size(request)))
        arguments: dict[str, Any] = {
            "model": self.name,
            "messages": [message._asdict() for message in messages],
        }
        if dialect.classic_sampling:
            arguments |= {"max_tokens": cap, "temperature": request.temperature}
        else:
            arguments["max_completion_tokens"] = cap
        if dialect.logprobs:
            arguments["logprobs"] = True
        if dialect.usage:
            arguments["stream_options"] = {"include_usage": True}
        if request.schema is not None:
            shape = {"name": "reply", "schema": request.schema}
            arguments["response_format"] = {"type": "json_schema", "json_schema": shape}
        return arguments

    def _prompt_size(self, request: Request) -> int:
        return sum(self.count_tokens(message.content) for message in request.messages)


def _with_schema_in_words(request: Request) -> Request:
    schema = json.dumps(request.schema, ensure_ascii=False)
    demand = Message("user", f"Reply with JSON alone, valid under this JSON Schema: {schema}")
    return replace(request, messages=[*request.messages, demand], schema=None)


def named_option(answer: str, options: Sequence[str]) -> str:
    """The option that opens the answer or follows a label: "I cannot approve" names none."""
    words = "|".join(map(re.escape, options))
    found = re.search(rf"(?:^|:)\W{{0,8}}({words})(?:d|ed)?\b", answer, re.IGNORECASE)
    return found[1].lower() if found else ""


def _read_choice(generation: Generation) -> None:
    answer = split_reasoning(generation.raw_text).answer
    option = named_option(answer.removeprefix(generation.request.lead), generation.request.options)
    # The option's first token carries the decision; the rest only spell it out.
    openings = [
        piece.logprobs[:1]
        for piece in generation.pieces
        if (word := piece.text.strip(' \n"*').lower()) and option.startswith(word)
    ]
    generation.pieces = [Piece(option, openings[-1] if openings else ())]
    generation.truncated = False
    if option:
        options, chance = generation.request.options, generation.so_far(option).confidence or 1.0
        generation.odds = dict.fromkeys(options, (1 - chance) / (len(options) - 1)) | {
            option: chance
        }


def _explain(error: Exception, model: str) -> str:
    """The endpoint's own words stay in the log: they can quote a key or an internal address."""
    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
        return f"The endpoint for {model} did not answer in time."
    if isinstance(error, openai.APIConnectionError | httpx2.HTTPError):
        return f"The endpoint for {model} could not be reached, or dropped the connection."
    if not isinstance(error, openai.APIStatusError):
        return f"The endpoint for {model} sent an error or a reply that could not be read."
    advice = {
        400: "If the prompt was too long for it, lower CITYHALL_CONTEXT_TOKENS.",
        401: "Check OPENAI_API_KEY.",
        403: "Check OPENAI_API_KEY.",
        404: "Check OPENAI_BASE_URL and the model's name.",
        429: "It is over its rate limit; ask again shortly.",
    }.get(error.status_code, "The worker's log has its words.")
    return f"The endpoint for {model} answered {error.status_code}. {advice}"
