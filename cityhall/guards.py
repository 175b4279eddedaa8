"""Checks that apply to every request, before any app sees it."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.request import split_domain_port, validate_host

from memory.models.documents import MAX_FILE_BYTES

MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 1024 * 1024  # room for the form around the file
MAX_BODY_BYTES = 2 * 1024 * 1024
POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def content_security_policy(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Whatever gets into a page, it can run no script and load nothing from elsewhere."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class BodyLimit:
    """Django stores a whole body before any view runs, so size is checked on the way in."""

    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        is_upload = headers.get(b"content-type", b"").lower().startswith(b"multipart/")
        limit = MAX_UPLOAD_BYTES if is_upload else MAX_BODY_BYTES
        stated = MAX_FILE_BYTES if is_upload else MAX_BODY_BYTES
        received = 0

        async def refuse() -> None:
            detail = f"The request is larger than the limit of {stated >> 20} MB."
            fields = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": 413, "headers": fields})
            body = JsonResponse({"detail": detail}).content
            await send({"type": "http.response.body", "body": body})

        async def counting_receive() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await refuse()
            return {"type": "http.disconnect"}

        if int(headers.get(b"content-length", 0)) > limit:
            await refuse()
        else:
            await self._application(scope, counting_receive, send)


class SameOrigin:
    """Browsers send cookies with any site's WebSocket, even from another port of this host."""

    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        host, origin = (headers.get(name, b"").decode("latin-1") for name in (b"host", b"origin"))
        ours = (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)
        if origin in ours and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
            await self._application(scope, receive, send)
        else:
            await send({"type": "websocket.close"})
