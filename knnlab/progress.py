"""One line that says how far a long computation has come, and vanishes when it ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import current_thread, main_thread
from time import monotonic
from typing import Any

QUIET_SECONDS = 2.0  # work that ends sooner shows nothing
REFRESH_SECONDS = 0.25


@dataclass
class _Line:
    """The tasks under way in the main thread, outermost first, each with the share done."""

    tasks: list[tuple[str, float]] = field(default_factory=list)
    due: float = 0.0
    text: str = ""
    output: Any = None

    def write(self, text: str) -> None:
        shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
        if hasattr(shell, "kernel"):
            from IPython.display import display

            # nbval compares what an output first held, and not its updates. So it starts empty.
            self.output = self.output or display({}, raw=True, display_id=True)
            self.output.update({"text/plain": text} if text else {}, raw=True)
        else:
            print(f"\r{text:{len(self.text)}}\r", end="", file=sys.stderr, flush=True)
        self.text, self.due = text, monotonic() + REFRESH_SECONDS


_line = _Line()


@contextmanager
def progress(task: str, total: float) -> Iterator[Callable[[float], None]]:
    """Give a function to call with how much of `total` is done. Tasks may nest."""
    depth = len(_line.tasks)

    def reached(done: float) -> None:
        if current_thread() is main_thread():
            _line.tasks[depth] = task, done / total
            if monotonic() >= _line.due:
                _line.write(" · ".join(f"{name} {share:.0%}" for name, share in _line.tasks[:2]))

    if current_thread() is not main_thread():  # such as an explorer's, which has no cell
        yield reached
        return
    if not depth:
        _line.due, _line.output = monotonic() + QUIET_SECONDS, None
    _line.tasks.append((task, 0))
    try:
        yield reached
    finally:
        _line.tasks.pop()
        if _line.text and not depth:
            _line.write("")
