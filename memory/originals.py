"""The bytes of uploaded files, and the passwords that open them."""

import base64
import hashlib
import io

from cryptography.fernet import Fernet, InvalidToken
from django.http import Http404, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.http import content_disposition_header

from memory.models import Document, Edition, Original

SLICE_BYTES = 1024 * 1024  # a value is copied several times, in hex, on its way to Postgres


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def save(document: Document, edition: Edition, content: bytes) -> None:
    for position, start in enumerate(range(0, len(content), SLICE_BYTES)):
        Original.objects.create(
            document=document,
            digest=edition.digest,
            position=position,
            content=content[start : start + SLICE_BYTES],
        )


def load(document: Document, edition: Edition) -> bytes:
    """Raises `Original.DoesNotExist` if the edition is removed meanwhile."""
    slices = document.originals.filter(digest=edition.digest).values_list("content", flat=True)
    content = io.BytesIO()
    while content.tell() < edition.size:
        content.write(slices.get(position=content.tell() // SLICE_BYTES))
    return content.getvalue()


def attachment(document: Document) -> HttpResponse:
    try:
        content = load(document, document)
    except Original.DoesNotExist as error:
        raise Http404("This document has just been replaced or removed.") from error
    if not content:
        raise Http404("This link has not been fetched.")
    disposition = content_disposition_header(as_attachment=True, filename=document.filename)
    return HttpResponse(
        content,
        content_type="application/octet-stream",  # never rendered as a page of ours
        headers={"Content-Disposition": disposition},
    )


def seal(password: str) -> str:
    return password and _cipher().encrypt(password.encode()).decode()


def unseal(sealed: str) -> str:
    try:
        return sealed and _cipher().decrypt(sealed).decode()
    except InvalidToken:  # SECRET_KEY has changed, so the password is asked for again
        return ""


def _cipher() -> Fernet:
    key = salted_hmac("memory.originals", "password", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
