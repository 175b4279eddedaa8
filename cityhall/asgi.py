"""The web process. `cityhall web` sets Django up and then serves `application`."""

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.core.handlers.asgi import ASGIHandler

from agents.urls import sockets
from cityhall.guards import BodyLimit, SameOrigin

application = ProtocolTypeRouter(
    {
        "http": BodyLimit(ASGIHandler()),
        "websocket": SameOrigin(CookieMiddleware(URLRouter(sockets))),
    }
)
