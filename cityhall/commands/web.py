import socket
from contextlib import suppress

import uvicorn

from cityhall.asgi import application


def run(listener: socket.socket) -> None:
    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=4096,  # browsers only listen
        timeout_graceful_shutdown=3,
    )
    with suppress(KeyboardInterrupt):  # uvicorn raises the signal again once it has shut down
        uvicorn.Server(config).run(sockets=[listener])
