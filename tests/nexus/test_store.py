import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaForCausalLM

from nexus.engines.llama_runtime import Runtime, Span
from nexus.errors import ModelError
from nexus.lineup import Lineup
from nexus.store.files import ModelStore

TEXT = "the council counts the lamps of the city, and the city counts on the council"


def test_a_converted_model_computes_what_the_original_does(tmp_path):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator([TEXT], trainers.BpeTrainer(initial_alphabet=alphabet))
    torch.manual_seed(0)
    shape = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=320, initializer_range=0.15, **shape, **heads))
    model.to(torch.bfloat16).save_pretrained(tmp_path / "tiny")
    tokenizer.save(str(tmp_path / "tiny" / "tokenizer.json"))

    path = ModelStore(tmp_path / "store").gguf(str(tmp_path / "tiny"))
    runtime = Runtime(path, window=256, threads=1, gpu=False)
    tokens = runtime.tokenize(TEXT)
    ours = runtime.decode([Span(0, 0, tokens, outputs=1)])[0][0]
    theirs = model.float()(torch.tensor([tokens])).logits[0, -1].detach().numpy()

    assert tokens == tokenizer.encode(TEXT).ids
    assert np.corrcoef(ours, theirs)[0, 1] > 0.99


class Hub(BaseHTTPRequestHandler):
    """A hub with one model in two shards. It stalls half-way through a file until told to go on."""

    files = {f"m-0000{n}-of-00002.gguf": bytes([n]) * 100_000 for n in (1, 2)}  # noqa: RUF012

    def do_HEAD(self):
        name = self.path.partition("?")[0].rpartition("/")[2]
        listing = [
            {"type": "file", "path": each, "size": len(content), "oid": "0" * 40}
            for each, content in self.files.items()
        ]
        siblings = [{"rfilename": each} for each in self.files]
        about = (
            listing
            if "/tree/" in self.path
            else {"id": "a/m", "sha": "a" * 40, "siblings": siblings}
        )
        body = self.files.get(name) or json.dumps(about).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        if self.path.endswith(".gguf") and not self.server.healthy:
            body = body[:50_000]
            self.server.stalled.set()
            self.close_connection = False
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def test_an_interrupted_download_is_finished_by_the_next_start_and_then_needs_no_hub(tmp_path):
    hub = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    hub.healthy, hub.stalled = False, threading.Event()
    threading.Thread(target=hub.serve_forever, daemon=True).start()
    source = "a/m:m-00001-of-00002.gguf"
    program = (
        "from pathlib import Path; from nexus.store.files import ModelStore; "
        f"ModelStore(Path({str(tmp_path)!r})).gguf({source!r})"
    )
    environment = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}

    with subprocess.Popen([sys.executable, "-c", program], env=environment) as first:
        stalled = hub.stalled.wait(60)
        first.kill()
    assert stalled
    hub.healthy = True
    subprocess.run([sys.executable, "-c", program], env=environment, check=True, timeout=120)
    hub.shutdown()

    folder = ModelStore(tmp_path).gguf(source).parent
    assert {file.name: file.read_bytes() for file in folder.glob("*.gguf")} == Hub.files
    assert not list(tmp_path.rglob("*.incomplete"))


def test_a_model_that_cannot_be_converted_says_what_to_do(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "mamba"}')
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match=r"repository:file\.gguf"):
        ModelStore(tmp_path / "store").gguf(str(tmp_path))


@pytest.mark.parametrize(
    ("environment", "advice"),
    [
        ({"CITYHALL_FAST_MODEL": "openai:big"}, "needs OPENAI_BASE_URL"),
        ({"CITYHALL_FAST_MODEL": "models/missing.gguf"}, "neither a file"),
        ({"CITYHALL_PROFILE": "tpu"}, "cpu or gpu"),
        ({"CITYHALL_GPU": "perhaps"}, "auto or off"),
        ({"CITYHALL_THREADS": "many"}, "whole number"),
    ],
)
def test_a_mistaken_setting_is_named(tmp_path, environment, advice):
    with pytest.raises(ModelError, match=advice):
        Lineup(environment, tmp_path).fetch_language_models()
