import subprocess
import sys

import numpy as np
import pytest
import torch
from django.conf import settings
from huggingface_hub import snapshot_download
from transformers import AutoModel, AutoTokenizer

from nexus.encoder import Encoder
from nexus.errors import ModelError
from nexus.store.files import ModelStore
from tests.support.hall import ROOT

TEXTS = ["Copper rose 4% on Tuesday.", "The price of copper went up.", "Fold in the flour. " * 200]


def test_the_exported_encoder_agrees_with_the_original(tmp_path):
    files = ["*.json", "vocab.txt", "model.safetensors"]
    folder = snapshot_download("sentence-transformers/all-MiniLM-L6-v2", allow_patterns=files)
    encoder = Encoder(ModelStore(tmp_path).encoder(folder), threads=2)
    vectors = encoder.embed_documents(TEXTS)

    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    for text, vector in zip(TEXTS, vectors, strict=True):
        inputs = tokenizer(text, truncation=True, max_length=256, return_tensors="pt")
        original = model(**inputs).last_hidden_state[0].mean(dim=0).detach()
        assert torch.cosine_similarity(original, torch.from_numpy(vector), dim=0) > 0.98
        assert np.array_equal(encoder.embed_query(text), vector)

    news, paraphrase, recipe = (int(encoder.signature(vector), 2) for vector in vectors)
    assert (news ^ paraphrase).bit_count() < (news ^ recipe).bit_count()


def test_a_folder_that_holds_no_sentence_encoder_is_refused(tmp_path):
    with pytest.raises(ModelError, match="not a sentence-transformers model"):
        ModelStore(tmp_path / "store").encoder(str(tmp_path))


def test_the_runtime_starts_no_telemetry(tmp_path):
    """When it does, it first saves an identifier in the user's cache."""
    load = "import sys, pathlib, nexus.encoder as e; e.Encoder(pathlib.Path(sys.argv[1]), 1)"
    bare = {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT)}
    subprocess.run(
        [sys.executable, "-c", load, settings.MODELS.fetch_encoder()], env=bare, check=True
    )
    assert list(tmp_path.iterdir()) == []
