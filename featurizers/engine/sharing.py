"""What lets threads share a model, and a process fork while they do."""

import os
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")

# Held while anything shared is built or grows; reading needs no lock. A fork waits for it, so a
# child inherits neither half-made state nor a lock that nobody will release.
LOCK = threading.RLock()


def hold_across_forks(lock: Any) -> None:
    """Make a fork wait for the lock. Any other is taken after LOCK, as threads take them."""
    if hasattr(os, "register_at_fork"):
        for held in (lock, LOCK):  # the last to be registered is the first to be taken
            os.register_at_fork(
                before=held.acquire, after_in_parent=held.release, after_in_child=held.release
            )


hold_across_forks(LOCK)


class built_once(cached_property[Value]):
    """A cached property that a fork cannot interrupt."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        with LOCK:
            return super().__get__(instance, owner)


class Scratch(threading.local, Generic[Value]):
    """Each thread's working arrays, kept between calls since making them outlasts a question."""

    def __init__(self, make: Callable[[int], Value], most_kept: int) -> None:
        self._make, self._most_kept, self._size = make, most_kept, -1

    def for_size(self, size: int) -> Value:
        if size > self._size:
            if size > self._most_kept:
                return self._make(size)
            self._arrays, self._size = self._make(2 * size), 2 * size
        return self._arrays
