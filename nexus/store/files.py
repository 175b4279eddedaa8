"""Finds a model's files, fetching and converting them the first time.

Work happens in a staging folder that is renamed into place at the end. So a folder that exists is
whole and is used without touching the network, and an interrupted fetch is simply done again.
"""

import hashlib
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from filelock import FileLock

from nexus.errors import ModelError

CONVERTED = "model.gguf"
_SHARD = re.compile(r"-\d{5}(?=-of-\d{5}\.gguf$)")


class ModelStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def gguf(self, source: str) -> Path:
        """`source` is a GGUF file, a folder of safetensors, a repository or `repository:file`."""
        path = Path(source).expanduser()
        if path.is_file():
            return path
        if path.is_dir():
            return self._entry(_versioned(path), lambda to: _convert_folder(path, to)) / CONVERTED
        repository, _, file = source.partition(":")
        _check_name(repository)
        if file:
            shards = _SHARD.sub("-*", file)
            return self._entry(source, lambda to: _download(repository, to, [shards], file)) / file
        return self._entry(source, lambda to: _convert_repository(repository, to)) / CONVERTED

    def encoder(self, source: str, *, with_head: bool = False) -> Path:
        """`source` is a folder or a repository. With no head, it is a sentence-transformers one."""
        path, export = Path(source).expanduser(), partial(_export, with_head)
        if path.is_dir():
            return self._entry(f"{_versioned(path)}:onnx", lambda to: export(path, to, path.name))
        _check_name(source)
        return self._entry(f"{source}:onnx", lambda to: _export_repository(source, to, export))

    def _entry(self, name: str, build: Callable[[Path], None]) -> Path:
        entry = self._folder / re.sub(r"[/:]", "--", name)
        if entry.exists():
            return entry
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{entry}.lock"):  # several homes may share one cache
            if not entry.exists():
                print(f"Preparing {name}", file=sys.stderr)
                staging = Path(f"{entry}.partial")
                staging.mkdir(exist_ok=True)
                for leftover in staging.rglob("*.incomplete"):
                    leftover.unlink()
                build(staging)
                staging.rename(entry)
        return entry


def _versioned(folder: Path) -> str:
    files = [(file.name, file.stat().st_mtime_ns) for file in sorted(folder.iterdir())]
    version = hashlib.sha256(repr((folder.resolve(), files)).encode()).hexdigest()[:12]
    return f"{folder.name}-{version}"


def _check_name(repository: str) -> None:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repository) or repository.endswith(".gguf"):
        raise ModelError(f"The model {repository} is neither a file here nor a hub repository.")


def _download(repository: str, folder: Path, patterns: list[str], expected: str = "") -> None:
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(repository, local_dir=folder, allow_patterns=patterns)
    except Exception as error:  # the hub client raises from several unrelated families
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Could not download {repository}: {cause}\n"
            "Check the name and the network, then start again; finished files are kept."
        ) from error
    if expected and not (folder / expected).exists():
        raise ModelError(f"Could not download {expected} from {repository}. Check its name.")


def _convert_repository(repository: str, staging: Path) -> None:
    from nexus.store.convert import check_convertible

    weights = staging / "safetensors"
    _download(repository, weights, ["*.json", "*.jinja", "merges.txt"])
    check_convertible(weights, repository)
    _download(repository, weights, ["model*.safetensors"])
    _convert_folder(weights, staging, repository)
    shutil.rmtree(weights)


def _convert_folder(folder: Path, staging: Path, name: str = "") -> None:
    from nexus.store.convert import check_convertible, convert

    name = name or folder.name
    check_convertible(folder, name)
    if not any(folder.glob("*.safetensors")):
        raise ModelError(f"{name} has no safetensors weights, or their download did not finish.")
    convert(folder, staging / CONVERTED, name)


def _export_repository(repository: str, staging: Path, export: Callable[..., None]) -> None:
    weights, files = staging / "safetensors", ["*.json", "*.txt", "*.model", "model.safetensors"]
    _download(repository, weights, files, files[-1])
    export(weights, staging, repository)
    shutil.rmtree(weights)


def _export(with_head: bool, folder: Path, staging: Path, name: str) -> None:
    from nexus.store.export import export, export_with_head

    if with_head:
        export_with_head(folder, staging)
    else:
        export(folder, staging, name)
