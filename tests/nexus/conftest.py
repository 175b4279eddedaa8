import pytest

from cityhall.home import Home
from nexus.engines.local import LocalEngine
from nexus.lineup import _usable_cores
from nexus.store.files import ModelStore
from tests.support.hall import SMALL_MODEL


@pytest.fixture(scope="package")
def model_path():
    return ModelStore(Home.from_environment().cache / "models").gguf(SMALL_MODEL)


@pytest.fixture(scope="package")
def engine(model_path):
    threads = min(2, _usable_cores())
    return LocalEngine("small", model_path, window=512, threads=threads, gpu=False)


@pytest.fixture
def passes(engine, monkeypatch):
    """How many tokens each forward pass reads."""
    sizes, decode = [], engine._runtime.decode

    def counting(spans):
        sizes.append(sum(len(span.tokens) for span in spans))
        return decode(spans)

    monkeypatch.setattr(engine._runtime, "decode", counting)
    return sizes
