"""The calls into llama.cpp: one model, and one context whose sequences share a KV cache."""

import ctypes
import logging
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import llama_cpp as llama
import numpy as np
from llguidance.llamacpp import lltokenizer_from_vocab
from numpy.typing import NDArray

from nexus.errors import ModelError
from nexus.once import once

BATCH_TOKENS = 256  # small enough that one long prompt does not freeze the other streams
SEQUENCES = 64  # half may run, and the rest are kept for their prefixes
RECURRENT_SEQUENCES = 16  # each takes memory for a state of its own

Logits = NDArray[np.float32]

# The binding prints whatever reaches this logger's level, and files ggml's debug lines as errors.
logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)
llama.llama_backend_init()


class Span(NamedTuple):
    """Consecutive tokens of one sequence."""

    sequence: int
    start: int
    tokens: Sequence[int]
    outputs: int  # how many of them, at the end, need logits


def gpu_available() -> bool:
    return bool(llama.llama_supports_gpu_offload())


class Runtime:
    """The vocabulary may be used from any thread; the context from one thread only."""

    def __init__(self, path: Path, *, window: int, threads: int, gpu: bool) -> None:
        model_params = llama.llama_model_default_params()
        model_params.n_gpu_layers = -1 if gpu else 0
        model = llama.llama_model_load_from_file(bytes(path), model_params)
        if not model:
            raise ModelError(
                f"The model file {path.name} is damaged or is not a GGUF file that llama.cpp "
                "can run. Delete or replace it, then restart City Hall."
            )
        self._model = model
        self._vocab = llama.llama_model_get_vocab(model)
        self.vocabulary_size = llama.llama_vocab_n_tokens(self._vocab)
        self.window = min(window, llama.llama_model_n_ctx_train(model))
        # A recurrent state sums up a whole sequence, so a prefix of it cannot be copied.
        self.can_fork = not (
            llama.llama_model_is_recurrent(model) or llama.llama_model_is_hybrid(model)
        )
        self.sequences = SEQUENCES if self.can_fork else RECURRENT_SEQUENCES

        params = llama.llama_context_default_params()
        params.n_ctx = self.window
        params.n_batch = params.n_ubatch = BATCH_TOKENS
        params.n_seq_max = self.sequences
        params.kv_unified = True  # without it, copying part of a sequence aborts the process
        params.n_threads = params.n_threads_batch = threads
        params.op_offload = gpu
        context = llama.llama_init_from_model(model, params)
        if not context:
            llama.llama_model_free(model)
            raise ModelError(
                f"There is not enough memory for {path.stem} with {self.window} tokens of context. "
                "Lower CITYHALL_CONTEXT_TOKENS or choose a smaller model."
            )
        self._context = context
        self._memory = llama.llama_get_memory(context)
        self._batch = llama.llama_batch_ext_init(context)
        self.vocabulary = once(partial(lltokenizer_from_vocab, self._vocab))  # for constraints

    def chat_template(self) -> str:
        return (llama.llama_model_chat_template(self._model, None) or b"").decode()

    def boundary_tokens(self) -> tuple[str, str]:
        """The texts of the tokens that begin and end a sequence."""
        ids = llama.llama_vocab_bos(self._vocab), llama.llama_vocab_eos(self._vocab)
        begin, end = (self._text(token) if token >= 0 else "" for token in ids)
        return begin, end

    def wants_begin_token(self) -> bool:
        return bool(llama.llama_vocab_get_add_bos(self._vocab))

    def control_texts(self) -> list[str]:
        return [
            self._text(token)
            for token in range(self.vocabulary_size)
            if llama.llama_vocab_is_control(self._vocab, token)
        ]

    def _text(self, token: int) -> str:
        return str(llama.llama_vocab_get_text(self._vocab, token), "utf-8", "replace")

    def tokenize(self, text: str) -> list[int]:
        data = text.encode()
        room = len(data) + 8
        tokens = (llama.llama_token * room)()
        count = llama.llama_tokenize(self._vocab, data, len(data), tokens, room, False, True)
        return list(tokens[:count])

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        size = llama.llama_token_to_piece(self._vocab, token, buffer, len(buffer), 0, False)
        return buffer.raw[:size]

    def ends_reply(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self._vocab, token))

    def fork(self, source: int, target: int, length: int) -> None:
        llama.llama_memory_seq_cp(self._memory, source, target, 0, length)

    def forget(self, sequence: int, start: int) -> None:
        llama.llama_memory_seq_rm(self._memory, sequence, start, -1)

    def decode(self, spans: Sequence[Span]) -> dict[int, list[Logits]]:
        """One forward pass. The logits, by sequence, are valid until the next pass."""
        llama.llama_batch_ext_clear(self._batch)
        rows = defaultdict(list)
        for span in spans:
            for position, token in enumerate(span.tokens, span.start):
                row = llama.llama_batch_ext_add_token(self._batch, span.sequence, token)
                place = ctypes.byref(llama.llama_pos(position))
                llama.llama_batch_ext_set_pos(self._batch, row, place)
                if position >= span.start + len(span.tokens) - span.outputs:
                    llama.llama_batch_ext_set_output_logits(self._batch, row, True)
                    rows[span.sequence].append(row)
        status = llama.llama_process(self._context, llama.LLAMA_PROCESS_TYPE_DECODE, self._batch)
        if status != 0:
            raise ModelError(f"llama.cpp could not run the model (status {status}).")
        return {sequence: list(map(self._logits, each)) for sequence, each in rows.items()}

    def _logits(self, row: int) -> Logits:
        pointer = llama.llama_get_logits_ith(self._context, row)
        return np.ctypeslib.as_array(pointer, (self.vocabulary_size,))
