"""The parsing process: `python -m memory.parsing.child SOCKET`. It never loads Django."""

import fcntl
import os
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from memory.parsing.messages import Order, Parsed, Progress, pack
from memory.readers import check_limits, read
from projects.errors import Refusal


def serve(worker: Connection) -> None:
    _end_with_worker()
    os.nice(5)  # searches and conversations come first
    with suppress(OSError):  # if the machine runs out of memory, Linux is to kill this process
        Path("/proc/self/oom_score_adj").write_text("1000")
    with suppress(EOFError, ConnectionError):
        while True:
            worker.send(_parse(worker.recv(), worker))


def _parse(order: Order, worker: Connection) -> Parsed | Refusal | None:
    content = worker.recv_bytes()
    try:
        if order.only_limits:
            check_limits(order.filename, content)
            return None
        return pack(
            read(
                order.filename,
                content,
                password=order.password,
                progress=lambda done, total: worker.send(Progress(done, total)),
            )
        )
    except Refusal as refusal:
        return refusal
    except Exception as error:
        traceback.print_exc()
        return Refusal(f"This file could not be read: its parser raised {type(error).__name__}.")


def _end_with_worker() -> None:
    """The worker holds our standard input open. When it closes, SIGIO ends this process.

    A thread that watched for it could be kept from the GIL by the very parser that hangs.
    """
    fcntl.fcntl(sys.stdin, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(sys.stdin, fcntl.F_SETFL, os.O_ASYNC)
    # These reach a whole process group. Dying of them would be blamed on the file.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
