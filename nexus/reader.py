"""Two small encoders that read a passage beside a question, in a hundredth of a model's time.

The ranker says whether the passage bears on the question. The extractor points at the answer.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers import Encoding, Tokenizer

from nexus.encoder import TOKENIZER, Vectors, open_graph
from nexus.engines.processor import processor

ANSWER_TOKENS = 30
FAMILIAR = 0.3  # tokens a byte: English prose has 0.22, and figures and other languages have more


class Span(NamedTuple):
    start: int  # in the passage's characters
    end: int
    certainty: float  # the log-odds that this is the answer, against there being none


class _PairModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._session = open_graph(folder, threads)
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))

    def __call__(self, question: str, passages: Sequence[str]) -> list[tuple[Encoding, Vectors]]:
        pairs = [self.tokenizer.encode(question, passage) for passage in passages]
        # In turn with the language models, whose threads would otherwise spin while these work.
        return processor().do(lambda: [(pair, self._run(pair)) for pair in pairs])

    def _run(self, pair: Encoding) -> Vectors:
        inputs = np.array([pair.ids, pair.type_ids])
        logits: Vectors = self._session.run(None, {"ids": inputs})[0]
        return logits


class Reader:
    def __init__(self, ranker: Path, extractor: Path, threads: int) -> None:
        self._rank = _PairModel(ranker, threads)
        self._extract = _PairModel(extractor, threads)

    def knows_the_words(self, passage: str) -> bool:
        tokens = self._rank.tokenizer.encode(passage, add_special_tokens=False)
        return len(tokens) <= FAMILIAR * len(passage.encode())

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        """Log-odds: about 10 for a passage that answers it, and -10 for an unrelated one."""
        return [logits.item() for _, logits in self._rank(question, passages)]

    def answers(self, question: str, passages: Sequence[str]) -> list[list[Span]]:
        """For each passage, the best answer that begins at each of its tokens."""
        return [_spans(pair, logits) for pair, logits in self._extract(question, passages)]


def _spans(pair: Encoding, logits: Vectors) -> list[Span]:
    inside = np.flatnonzero([sequence == 1 for sequence in pair.sequence_ids])
    if not len(inside):
        return []
    starts, ends = logits[:, inside]
    padded = np.pad(ends, (0, ANSWER_TOKENS - 1), constant_values=-np.inf)
    lengths = sliding_window_view(padded, ANSWER_TOKENS).argmax(axis=1)
    lasts = np.arange(len(inside)) + lengths
    certainties = starts + ends[lasts] - logits[:, 0].sum()  # the first token stands for "none"
    offsets = np.array(pair.offsets)[inside]
    return list(map(Span, offsets[:, 0].tolist(), offsets[lasts, 1].tolist(), certainties.tolist()))
