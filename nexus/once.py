import functools
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def once(build: Callable[[], T]) -> Callable[[], T]:
    """Like `functools.cache`, but threads that arrive together share a single build."""
    cached, lock = functools.cache(build), threading.Lock()

    @functools.wraps(build)
    def get() -> T:
        with lock:
            return cached()

    return get
