"""The web and worker processes that a command starts, and that must not outlive it."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

SUPERVISED = "CITYHALL_SUPERVISED"
GRACE_SECONDS = 8


class Children:
    def __init__(self) -> None:
        self._running: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    def __enter__(self) -> "Children":
        return self

    def __exit__(self, *_: object) -> None:
        alive = [psutil.Process(each.pid) for each in self._running.values() if each.poll() is None]
        for child in alive:
            child.terminate()
        wait_until_gone(alive, GRACE_SECONDS)

    def keep(self, *arguments: str, sockets: Sequence[int] = ()) -> None:
        """Start `cityhall ARGUMENTS` unless it is running."""
        if earlier := self._running.get(arguments):
            if earlier.poll() is None:
                return
            ending = f"`cityhall {arguments[0]}` ended with status {earlier.returncode}"
            print(f"{ending}; starting it again.", file=sys.stderr)
        environment = os.environ | {SUPERVISED: "1"}
        environment.pop("DATABASE_OWNER_URL", None)
        self._running[arguments] = subprocess.Popen(
            # -P: a folder called `agents` or `memory` in the working directory is not ours.
            [sys.executable, "-P", "-m", "cityhall", *arguments],
            env=environment,
            stdin=subprocess.PIPE,
            # A worker prints only Celery's goodbye; the web process prints e-mail.
            stdout=subprocess.DEVNULL if arguments[0] == "worker" else sys.stderr,
            pass_fds=sockets,
            start_new_session=True,  # Ctrl-C reaches the parent alone, which stops them in order
        )


def is_supervised() -> bool:
    return SUPERVISED in os.environ


def end_with_parent() -> None:
    """The parent holds our standard input open, so it closes however the parent dies."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, name="parent-watch", daemon=True).start()


def wait_until_gone(processes: Sequence[psutil.Process], seconds: float) -> None:
    """Wait, then kill. A zombie counts as gone: it may not be ours to reap."""
    deadline = time.monotonic() + seconds
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    process.kill()
                time.sleep(0.02)
            with suppress(psutil.TimeoutExpired):
                process.wait(0)
