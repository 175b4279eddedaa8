"""Sentence embeddings."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

MAX_TOKENS = 256  # the length that the default encoder was trained to read
BATCH_SIZE = 16

transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        self._model = AutoModel.from_pretrained(folder, local_files_only=True).eval()
        # Held for one batch at a time, so a query waits for a batch and not for a document.
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors, one row for each text."""
        vectors = np.empty((len(texts), self._model.config.hidden_size), dtype=np.float32)
        by_length = sorted(range(len(texts)), key=lambda index: len(texts[index]))  # less padding
        for start in range(0, len(texts), BATCH_SIZE):
            batch = by_length[start : start + BATCH_SIZE]
            with self._lock:
                vectors[batch] = self._embed_batch([texts[index] for index in batch])
        return vectors

    @torch.inference_mode()
    def _embed_batch(self, texts: list[str]) -> NDArray[np.float32]:
        inputs = self._tokenizer(
            texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        states = self._model(**inputs).last_hidden_state  # (texts, tokens, width)
        summed = (states * inputs["attention_mask"].unsqueeze(-1)).sum(dim=1)  # (texts, width)
        return torch.nn.functional.normalize(summed, dim=1).numpy()
