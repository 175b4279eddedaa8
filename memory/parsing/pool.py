"""Keeps parsing processes warm, watches them, and kills them."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe

import psutil

from memory.parsing.messages import Order, Parsed, Progress
from projects.errors import Refusal

MAX_MEMORY = 4 << 30
MAX_SECONDS = 4 * 60 * 60  # 2,000 scanned pages on a busy machine
MAX_SILENT_SECONDS = 10 * 60  # with no sign of progress
MAX_CHECK_SECONDS = 3  # an upload waits for this
IDLE_MEMORY = 1 << 30  # for all that are kept warm: room for one that has loaded the OCR models
LEAST_SHARE = 0.1  # of a core, which a process is charged for even if it only sleeps
TICK_SECONDS = 0.1

Answer = Parsed | Refusal | None
# It is told the seconds of work so far and the per cent that is done. It may raise to end the work.
Tick = Callable[[float, int], None]


class _Slow(Exception):
    pass


class Parser:
    """One child process, which reads one file at a time."""

    def __init__(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "memory.parsing.child", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self._usage = psutil.Process(self.process.pid)

    def parse(self, order: Order, content: bytes, tick: Tick) -> Answer:
        """A refusal that is returned leaves the process fit for more. A raised one does not."""
        try:
            self._pipe.send(order)
            self._pipe.send_bytes(content)
            return self._await_answer(tick)
        except (EOFError, OSError) as error:
            raise Refusal(
                "The parser crashed on this file. It may be damaged, or need too much memory."
            ) from error

    def memory(self) -> int:
        try:
            return self._usage.memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def kill(self) -> None:
        with self.process, self._pipe:  # leaving closes the pipes and reaps the process
            self.process.kill()

    def _await_answer(self, tick: Tick) -> Answer:
        began = heard = time.monotonic()
        percent, worked = 0, self._processor_seconds()
        while True:
            if self._pipe.poll(TICK_SECONDS):
                message: Progress | Answer = self._pipe.recv()
                if not isinstance(message, Progress):
                    return message
                heard, percent = time.monotonic(), 100 * message.done // max(1, message.total)
            now = time.monotonic()
            if now - heard > MAX_SILENT_SECONDS or now - began > MAX_SECONDS:
                raise Refusal("Reading this file took too long, so it was stopped.")
            if self.memory() > MAX_MEMORY:
                raise Refusal(f"Reading this file needs over {MAX_MEMORY >> 30} GB of memory.")
            # Not the clock's time, or a busy machine would make every file seem long.
            tick(max(self._processor_seconds() - worked, (now - began) * LEAST_SHARE), percent)

    def _processor_seconds(self) -> float:
        try:
            return sum(self._usage.cpu_times()[:2])
        except psutil.NoSuchProcess:
            return 0


class Parsers:
    def __init__(self) -> None:
        self.idle: list[Parser] = []
        self._lock = threading.Lock()

    def parse(self, filename: str, content: bytes, password: str, tick: Tick) -> Parsed:
        parsed = self._ask(Order(filename, password), content, tick)
        assert parsed is not None
        return parsed

    def check_limits(self, filename: str, content: bytes) -> None:
        """A check that is slow is given up, since the reader applies the same limits."""

        def tick(seconds: float, _: int) -> None:
            if seconds > MAX_CHECK_SECONDS:
                raise _Slow

        with suppress(_Slow):
            self._ask(Order(filename, only_limits=True), content, tick)

    def _ask(self, order: Order, content: bytes, tick: Tick) -> Parsed | None:
        parser = self._take()
        try:
            answer = parser.parse(order, content, tick)
        except BaseException:
            parser.kill()
            raise
        self._put_back(parser)
        if isinstance(answer, Refusal):
            raise answer
        return answer

    def _take(self) -> Parser:
        """The one that was used last, which is likeliest to have loaded what is needed."""
        with self._lock, suppress(IndexError):
            while (parser := self.idle.pop()).process.poll() is not None:
                parser.kill()
            return parser
        return Parser()

    def _put_back(self, parser: Parser) -> None:
        with self._lock:
            self.idle.append(parser)
            while sum(map(Parser.memory, self.idle)) > IDLE_MEMORY:
                self.idle.pop(0).kill()


parsers = Parsers()
