"""E-mail: the headers that people read, the body, and the attachments that can be read."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage, MIMEPart
from mimetypes import guess_extension
from pathlib import PurePath

from memory.readers import html, limits
from memory.readers.decoding import decode
from memory.readers.draft import Draft
from memory.readers.formats import read_into
from memory.readers.reading import Source
from projects.errors import Refusal, TooLarge

_HEADERS = ["From", "To", "Cc", "Date"]
# These are only shown, and the parser of addresses crashes on some that are malformed.
_kinds = HeaderRegistry()
for _name in _HEADERS:
    _kinds.registry.pop(_name.lower())
_POLICY = policy.default.clone(header_factory=_kinds)


def read(source: Source, draft: Draft) -> None:
    try:
        content = source.content.removeprefix(codecs.BOM_UTF8).lstrip()
        message = message_from_bytes(content, policy=_POLICY)
        if not any(name in message for name in [*_HEADERS, "Subject", "Content-Type"]):
            raise Refusal("This file is not an e-mail: it has no headers.")
        _add_message(message, source, draft)
    except RecursionError as error:
        raise TooLarge("This e-mail nests its parts too deeply.") from error


def _add_message(message: EmailMessage, source: Source, draft: Draft) -> None:
    if source.depth > limits.MAX_ATTACHMENT_DEPTH:
        raise TooLarge(f"It is attached more than {limits.MAX_ATTACHMENT_DEPTH} e-mails deep.")
    subject = str(message.get("Subject", ""))
    draft.title = draft.title or subject
    draft.heading(subject)
    draft.text("\n".join(f"{name}: {message[name]}" for name in _HEADERS if name in message))
    for part in _leaves(message):
        kind, name = part.get_content_type(), part.get_filename()
        if kind == "text/html" and not name:
            html.add_markup(_text(part), draft)
        elif kind == "text/plain" and not name:
            draft.text(_text(part))
        elif part.get_content_maintype() != "image" or part.is_attachment():  # not a logo
            _add_attachment(part, name or "unnamed", source, draft)


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
    elif part.get_content_subtype() == "alternative":
        # HTML has the tables. Some programs put the attachments beside it, too.
        choices = [list(_leaves(each)) for each in part.iter_parts()]
        kinds = [{leaf.get_content_type() for leaf in leaves} for leaves in choices]
        has_html = any("text/html" in each for each in kinds)
        for leaves, each in zip(choices, kinds, strict=True):
            yield from [] if has_html and each == {"text/plain"} else leaves
    else:
        for inner in part.iter_parts():
            yield from _leaves(inner)


def _add_attachment(part: MIMEPart, name: str, source: Source, draft: Draft) -> None:
    if not PurePath(name).suffix:
        name += guess_extension(part.get_content_type()) or ".bin"
    inner = source._replace(name=name, content=_bytes(part), depth=source.depth + 1)
    with draft.enclosure(f"Attachment: {name}"):
        try:
            if part.get_content_type() == "message/rfc822":
                _add_message(part.get_content(), inner, draft)
            else:
                read_into(draft, inner)
        except Refusal as refusal:
            draft.warn(f"The attachment {name} was not read. {refusal}")


def _text(part: MIMEPart) -> str:
    if charset := part.get_content_charset():
        with suppress(LookupError, UnicodeError):  # senders mislabel; Latin-1 means Windows-1252
            text = _bytes(part).decode("cp1252" if charset == "iso-8859-1" else charset)
            return text.replace("\r\n", "\n")
    return decode(_bytes(part))


def _bytes(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
