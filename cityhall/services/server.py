"""What the embedded servers have in common."""

import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import psutil

from cityhall.home import Home
from cityhall.services import account
from cityhall.services.processes import wait_until_gone
from projects.errors import Refusal

START_SECONDS = 120  # recovery after a crash can be slow
STOP_SECONDS = 60


class Server(ABC):
    """It listens only on a Unix socket, in a folder that no other user can enter."""

    name: str

    def __init__(self, home: Home) -> None:
        self.home = home
        self.log = home.path / f"{self.name.lower()}.log"

    @abstractmethod
    def answers(self) -> bool: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def _process(self) -> psutil.Process | None: ...

    def is_alive(self) -> bool:
        return self._process() is not None

    def stop(self) -> None:
        if process := self._process():
            process.send_signal(signal.SIGINT)  # to both servers: finish cleanly, but now
            wait_until_gone([process], STOP_SECONDS)

    def _launch(
        self, command: Sequence[str | Path], *, keep: Sequence[int] = ()
    ) -> subprocess.Popen[bytes]:
        self.log.touch(mode=0o600)
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=keep,
                start_new_session=True,  # Ctrl-C must stop its clients first
                **account.process_options(),
            )

    def _await_answer(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.answers():
            if process.poll() is not None or time.monotonic() > deadline:
                raise self._failure()
            time.sleep(0.02)

    def _failure(self) -> Refusal:
        last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-5:])
        return Refusal(f"{self.name} did not start. The end of {self.log}:\n{last_lines}")
