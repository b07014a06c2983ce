"""Time a job beside its peer, check that their answers agree, and print a table."""

import sys
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from io import StringIO
from statistics import median
from typing import Any

import numpy as np

from knnlab.theory import problems


def equal(ours: Any, theirs: Any) -> bool:
    return np.allclose(ours, theirs, rtol=1e-6, atol=1e-8)


@dataclass
class Job:
    """`peers` are ways to run the peer, of which the fastest counts."""

    name: str
    target: float | None
    ours: Callable[[], Any]
    peers: list[Callable[[], Any]]
    agree: Callable[[Any, Any], bool] | None = field(default=equal)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The median seconds of 11 to 50 runs (fewer if they take over 10 s), and the answer."""
    time.sleep(0.3)  # the last job's threads spin for a while, and would slow this one
    seconds: list[float] = []
    while sum(seconds) < (10 if len(seconds) < 11 else 1) and len(seconds) < 50:
        start = time.perf_counter()
        with redirect_stdout(StringIO()):  # a long simulation reports its progress
            answer = work()
        seconds.append(time.perf_counter() - start)
    return median(seconds), answer


def data(m: int, d: int, queries: int = 1000) -> tuple[Any, Any, Any]:
    problem = problems.wave(d)
    return *problem.sample(m, seed=m + d), problem.inputs(queries, seed=0)


def fit_predict(model: Any, X: Any, y: Any, Q: Any) -> Callable[[], Any]:
    return lambda: model.fit(X, y).predict(Q)


def report(jobs: Iterable[Job], words: list[str]) -> None:
    """Run the jobs whose names hold one of the `words`, or all if there are none."""
    warnings.simplefilter("ignore", FutureWarning)
    print("| job / peer | knnlab, ms | peer, ms | ratio | target |\n|---|--:|--:|--:|--:|")
    for job in jobs:
        if words and not any(word in job.name for word in words):
            continue
        ours, answer = timed(job.ours)
        theirs, peer_answer = min(map(timed, job.peers), key=lambda run: run[0])
        if job.agree and not job.agree(answer, peer_answer):
            sys.exit(f"The answers differ: {job.name}")
        target = f"{job.target}x{' (missed)' * (theirs / ours < job.target)}" if job.target else ""
        times = f"{ours * 1e3:,.1f} | {theirs * 1e3:,.1f} | {theirs / ours:.1f}x"
        print(f"| {job.name} | {times} | {target} |", flush=True)
