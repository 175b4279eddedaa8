"""Sentence embeddings, from a model that `nexus.store.export` has written."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from math import ceil
from pathlib import Path
from statistics import fmean

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from pydantic import TypeAdapter
from tokenizers import Tokenizer

from nexus.lineup import SIGNATURE_BITS

GRAPH, TOKENIZER, PROMPTS = "encoder.onnx", "tokenizer.json", "prompts.json"
MAX_CHARACTERS = 8000  # far more than the model's tokens spell; the rest need not be tokenised
FAMILIAR, FOREIGN = 0.27, 0.35  # tokens a byte; to an English model, English is 0.22

# They have nothing in common, so they show what any text has in common with any other.
UNRELATED = (
    "The council voted 7-2 to spend $1,250,000, or 3.5% of its budget, on the east bridge.",
    "Blood tests showed raised IL-6 levels in patients who had taken the drug for a month.",
    "Whisk the eggs with sugar until pale, then fold in the flour.",
    "Who won the match on Saturday?",
    "def total(rows): return sum(row.price for row in rows)",
    "Mara Okafor (born 14 March 1961) is a Nigerian painter and sculptor.",
    "The tenant shall give notice in writing no later than thirty days before the term ends.",
    "Glaciers carve deep valleys as they move slowly towards the sea.",
    "| Item | Units | Cost |\n| Valve B-12 | 40 | 815.20 |",
    "My train was late again, so please start the meeting without me.",
    "The album was recorded live and reached number four in the charts.",
    "La réunion est reportée. Die Größe bleibt gleich. 会議は東京で開く。",
)

Vectors = NDArray[np.float32]


def open_graph(folder: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # between calls
    return onnxruntime.InferenceSession(
        folder / GRAPH,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps it replaces
    )


class Encoder:
    """Reads one text at a time, on one core each. That wastes nothing on padding, and as
    activations are scaled for each call, a text's vector never depends on its neighbours."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._session = open_graph(folder, threads=1)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._prompts = TypeAdapter(dict[str, str]).validate_json((folder / PROMPTS).read_bytes())
        self._pool = ThreadPoolExecutor(threads, "encoder")

        unrelated = self.embed_documents(UNRELATED)
        # The cosine that means "nothing alike": near 0 for some models, and 0.7 for others.
        self.floor = fmean(float(one @ other) for one, other in combinations(unrelated, 2))
        self._planes = _planes(unrelated.mean(axis=0))

    def embed_query(self, text: str) -> Vectors:
        """On the caller's thread, so that it never queues behind documents."""
        return self._embed(self._prompts.get("query", "") + text)

    def embed_documents(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors, one row for each text."""
        lead = self._prompts.get("document") or self._prompts.get("passage", "")
        return np.stack(list(self._pool.map(self._embed, [lead + text for text in texts])))

    def strangeness(self, text: str) -> float:
        """From 0 to 1. A model cuts a language that it has not learnt into many small tokens."""
        text = text[:200]  # well short of where the tokenizer stops counting
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        density = len(tokens) / max(len(text.encode()), 1)
        return float(np.interp(density, [FAMILIAR, FOREIGN], [0, 1]))

    def signature(self, vector: Vectors) -> str:
        """Its side of each plane. The nearer two vectors are, the fewer bits differ."""
        sides = np.einsum("i,ij", vector, self._planes) > 0  # no BLAS threads
        return bytes(sides.astype(np.uint8) + ord("0")).decode()

    def _embed(self, text: str) -> Vectors:
        ids = self._tokenizer.encode(text[:MAX_CHARACTERS]).ids
        vector: Vectors = self._session.run(None, {"ids": np.array([ids])})[0]
        return vector


def _planes(common: Vectors) -> Vectors:
    """Normals, as columns, that ignore what all texts have in common: it would waste bits."""
    width = len(common)
    # Signatures are stored, and only RandomState promises the same numbers in every release.
    squares = np.random.RandomState(0).normal(size=(ceil(SIGNATURE_BITS / width), width, width))
    normals = np.hstack(list(np.linalg.qr(squares).Q))[:, :SIGNATURE_BITS]
    along = common / np.linalg.norm(common)
    return np.array(normals - np.outer(along, along @ normals), dtype=np.float32)
