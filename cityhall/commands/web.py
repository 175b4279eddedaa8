import gc
import socket
import warnings
from contextlib import suppress

import uvicorn

from cityhall.asgi import application


def run(listener: socket.socket) -> None:
    # WhiteNoise reads static files synchronously, which Django remarks on. They are all small.
    warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=4096,  # browsers only listen
        timeout_graceful_shutdown=3,
    )
    gc.freeze()  # or every full collection walks all of Django, in the middle of a request
    with suppress(KeyboardInterrupt):  # uvicorn raises the signal again once it has shut down
        uvicorn.Server(config).run(sockets=[listener])
