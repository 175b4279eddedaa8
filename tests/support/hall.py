"""Real `cityhall` processes."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CITYHALL = [sys.executable, "-P", "-m", "cityhall"]


def eventually(condition, seconds=60):
    """The first true value of `condition()`. The limit only ends a test that has gone wrong."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.03)
    return value


def cityhall(*arguments, **environment):
    return subprocess.run(
        [*CITYHALL, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
        timeout=600,
        cwd="/",
    )


def processes_of(home):
    """All that runs for a home: its Python processes, and its servers."""
    found = []
    for process in psutil.process_iter(["environ", "cmdline", "status"], ad_value=None):
        is_python = (process.info["environ"] or {}).get("CITYHALL_HOME") == str(home.path)
        is_server = str(home.socket_prefix) in " ".join(process.info["cmdline"] or [])
        if is_python or is_server:
            found.append(process)
    return found


class Hall:
    """`cityhall serve`, on a free port."""

    def __init__(self, **environment):
        self.environment = {name: str(value) for name, value in environment.items()}

    def __enter__(self):
        self._log = tempfile.NamedTemporaryFile()
        self.process = subprocess.Popen(
            [*CITYHALL, "serve", "--port", "0"],
            env=os.environ | self.environment,
            stdout=self._log,
            stderr=self._log,
            cwd="/",
        )
        try:
            self.url = eventually(self._address, seconds=600)[1]  # a first start downloads
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)

    @property
    def output(self):
        return Path(self._log.name).read_text()

    def child(self, argument):
        children = psutil.Process(self.process.pid).children()
        living = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
        return next((child for child in living if argument in child.cmdline()), None)

    def _address(self):
        assert self.process.poll() is None, self.output
        return re.search(r"open at (\S+)", self.output)
