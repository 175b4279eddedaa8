"""On PYTHONPATH, this stops every Python process from leaving loopback, and records each try."""

import os
import sys
from pathlib import Path

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LOG = Path(os.environ["OFFLINE_LOG"])


def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in LOOPBACK:
        with LOG.open("a") as log:
            print(event, host, file=log)
        raise OSError("This test allows no outside request.")


LOG.touch()
sys.addaudithook(guard)
