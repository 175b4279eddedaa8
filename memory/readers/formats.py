"""Which module reads which file. Each is imported on first use, since parsers are heavy."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING

from memory.readers import limits
from memory.readers.reading import Source
from projects.errors import Refusal

if TYPE_CHECKING:
    from memory.readers.draft import Draft

_EXTENSIONS = {
    "pdf": "pdf",
    "word": "docx docm dotx",
    "slides": "pptx pptm",
    "excel": "xlsx xlsm xltx xls",
    "delimited": "csv tsv",
    "html": "html htm xhtml",
    "mail": "eml",
    "markdown": "md markdown mdx",
    "text": "txt text rst adoc org",
    "code": """
        log out json jsonl ndjson yaml yml toml ini cfg conf properties xml srt vtt tex bib diff
        patch py pyi js mjs cjs jsx ts tsx vue svelte css scss less java kt kts scala groovy gradle
        c h cc cpp cxx hpp hh cs fs vb go rs zig swift m mm rb php pl pm lua r jl dart ex exs erl
        hs ml clj lisp el f90 cob asm cu sol sql graphql proto tf sh bash zsh fish ps1 bat cmd
        mk cmake
    """,
}
READERS = {f".{each}": module for module, names in _EXTENSIONS.items() for each in names.split()}

_SAVE_AS = {"doc": "DOCX", "odt": "DOCX", "rtf": "DOCX", "ppt": "PPTX", "odp": "PPTX"} | {
    "ods": "XLSX",
    "xlsb": "XLSX",
    "msg": "EML",
}


def reader_for(name: str) -> str:
    extension = PurePath(name).suffix.lower() or ".txt"
    if extension in READERS:
        return READERS[extension]
    if better := _SAVE_AS.get(extension[1:]):
        raise Refusal(f"{name} cannot be read. Save it as {better} and upload that.")
    raise Refusal(
        f"{name} cannot be read. Upload PDF, Word, PowerPoint, Excel, CSV, HTML, e-mail,"
        " Markdown, text or source code."
    )


def check_limits(name: str, content: bytes) -> None:
    """Refuse what is plainly too large, quickly enough for a web request."""
    reader = reader_for(name)
    if reader == "pdf":
        limits.check_pdf(content)
    elif reader in ("word", "slides", "excel"):
        limits.check_zip(content)


def read_into(draft: "Draft", source: Source) -> None:
    check_limits(source.name, source.content)
    if source.content:
        import_module(f"memory.readers.{reader_for(source.name)}").read(source, draft)


@contextmanager
def opening_office_file(content: bytes, kind: str) -> Iterator[None]:
    """On a damaged file, these parsers raise anything from `KeyError` to `zlib.error`."""
    if not content.startswith(b"PK") and "EncryptedPackage".encode("utf-16-le") in content:
        raise Refusal(f"This {kind} is protected by a password. Upload an open copy.")
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except Exception as error:
        raise Refusal(f"This {kind} is damaged, or is not one.") from error
