"""One thread that draws for all live explorers: wanted frames first, and then those ahead.

The kernel reads messages in order, so frames drawn in its handlers would queue up before the one
that the reader is waiting for. Here a message only replaces the list of what to draw.
"""

import logging
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Condition, Thread
from time import monotonic

from threadpoolctl import ThreadpoolController

Job = Callable[[], object]
AHEAD_SECONDS = 1.5  # how long after the reader's last move the work ahead goes on
TURN_SECONDS = 0.0002

_thread_pools = cache(ThreadpoolController)


@contextmanager
def _sharing_the_machine() -> Iterator[None]:
    """Take short turns, and one core.

    A message passes through several threads, and waits its turn behind ours many times: at Python's
    usual 5 ms, messages would pile up. BLAS's idle threads would spin on the browser's core.
    """
    usual = sys.getswitchinterval()
    sys.setswitchinterval(TURN_SECONDS)
    try:
        with _thread_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        sys.setswitchinterval(usual)


class Painter:
    def __init__(self) -> None:
        self._changed = Condition()
        self._wanted: dict[Hashable, Job] = {}
        self._long_tasks: deque[Iterator[object]] = deque()
        self._ahead: deque[Job] = deque()
        self._ahead_until = 0.0
        self._is_running = self._cell_is_running = False

    def ask(self, asker: Hashable, wanted: Job | None, ahead: Iterable[Job]) -> None:
        """Replace what this asker wanted, and all the work ahead."""
        with self._changed:
            self._wanted.pop(asker, None)
            if wanted:
                self._wanted[asker] = wanted
            self._ahead = deque([] if self._cell_is_running else ahead)
            self._ahead_until = monotonic() + AHEAD_SECONDS
            self._start()

    def take_on(self, task: Iterator[object]) -> None:
        """Run a long task a step at a time, between wanted frames."""
        with self._changed:
            self._long_tasks.append(task)
            self._start()

    def cell_starts(self, *_: object) -> None:
        """Drop the work ahead, pause long tasks, and wait for the frame that holds rcParams."""
        with self._changed:
            self._cell_is_running = True
            self._ahead.clear()
        self.wait()

    def cell_ends(self, *_: object) -> None:
        with self._changed:
            self._cell_is_running = False
            if self._long_tasks:
                self._start()

    def wait(self) -> None:
        """Until there is nothing left to draw."""
        with self._changed:
            self._changed.wait_for(lambda: not self._is_running)

    def _start(self) -> None:
        if not self._is_running:
            self._is_running = True
            Thread(target=self._run, name="knnlab painter", daemon=True).start()

    def _run(self) -> None:
        while job := self._next_job():
            try:
                with _sharing_the_machine():
                    job()
            except Exception:  # the thread must live, or no explorer would move again
                logging.getLogger(__name__).exception("A frame could not be sent.")

    def _next_job(self) -> Job | None:
        with self._changed:
            if self._wanted:
                return self._wanted.pop(next(iter(self._wanted)))
            if self._long_tasks and not self._cell_is_running:
                return self._step
            if self._ahead and monotonic() < self._ahead_until:
                return self._ahead.popleft()
            self._ahead.clear()
            self._is_running = False
            self._changed.notify_all()
            return None

    def _step(self) -> None:
        if next(self._long_tasks[0], StopIteration) is StopIteration:
            self._long_tasks.popleft()
