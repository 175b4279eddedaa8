"""Keeps a reply within a JSON Schema while it is decoded."""

import json

import numpy as np
from llguidance import LLMatcher, LLTokenizer

from nexus.engines.base import Schema
from nexus.engines.llama_runtime import Logits
from nexus.errors import ModelError


class Constraint:
    def __init__(self, vocabulary: LLTokenizer, schema: Schema) -> None:
        # One layout, that of `json.dumps`: punctuation is then forced, and cannot go on for ever.
        grammar = LLMatcher.grammar_from_json_schema(
            json.dumps(schema),
            defaults={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
        )
        self._matcher = LLMatcher(vocabulary, grammar, log_level=0)
        self._check()

    @property
    def is_complete(self) -> bool:
        return self._matcher.is_stopped()

    def allow(self, logits: Logits) -> Logits:
        """The same logits, with no chance left for a token that would break the schema."""
        bits = np.frombuffer(self._matcher.compute_bitmask(), np.uint8)
        self._check()
        allowed = np.unpackbits(bits, count=len(logits), bitorder="little")
        return np.where(allowed, logits, np.float32(-np.inf))

    def follow(self, token: int) -> list[int]:
        """Take the model's token, and return those that must come next, whatever it thinks."""
        self._matcher.consume_token(token)
        forced = [] if self.is_complete else self._matcher.compute_ff_tokens()
        if forced:
            self._matcher.consume_tokens(forced)
        self._check()
        return forced

    def _check(self) -> None:
        if self._matcher.is_error():
            cause = self._matcher.get_error().partition("\n")[0]
            raise ModelError(f"A reply cannot be held to this schema: {cause}")
