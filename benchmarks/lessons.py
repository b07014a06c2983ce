"""Each lesson on one core, as on Binder: the time to run it, and its kernel's memory."""

import os
import subprocess
import time
from pathlib import Path

import nbformat
import psutil
from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.manager import start_new_kernel

from knnlab.cli import lessons

MOVES, RERUNS = 500, 20
# What a browser would ask for: any setting of any explorer, and now and then a new sample.
MOVE_SLIDERS = f"""
def _move():
    import random
    from knnlab.explorers.engine import frames, live
    for move in range({MOVES}):
        shown = random.choice(live._open)
        at = [random.randrange(len(stops)) for stops in shown.frames.stops.values()]
        key = frames.key(random.choice(frames.LAYOUTS), move // 100, at)
        shown.receive(dict(wanted=key, ahead=[], seen=None, layout=""))
        live.painter.wait()
_move()
"""


def run(kernel: BlockingKernelClient, code: str, cell: str = "") -> None:
    """Run code as JupyterLab does, naming the cell, and wait for it."""
    request = kernel.session.msg(
        "execute_request", {"code": code, "silent": False}, metadata={"cellId": cell}
    )
    kernel.shell_channel.send(request)
    while True:
        message = kernel.get_iopub_msg(timeout=300)
        if message["msg_type"] == "error":
            raise RuntimeError(f"{code}\n{message['content']['evalue']}")
        is_ours = message["parent_header"].get("msg_id") == request["header"]["msg_id"]
        if is_ours and message["content"].get("execution_state") == "idle":
            return


def measure(lesson: Path) -> list[float]:
    cells = [cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
    explorer = next(cell for cell in cells if ".show()" in cell.source)
    start = time.perf_counter()
    manager, kernel = start_new_kernel(stderr=subprocess.DEVNULL)
    try:
        for cell in cells:
            run(kernel, cell.source, cell.id)
        figures = [time.perf_counter() - start]
        process = psutil.Process(manager.provisioner.pid)
        figures.append(process.memory_info().rss / 1e6)
        for _ in range(2):  # the first round fills the caches, and the second must add nothing
            run(kernel, MOVE_SLIDERS)
            for _ in range(RERUNS):
                run(kernel, explorer.source, explorer.id)
            figures.append(process.memory_info().rss / 1e6)
        return figures
    finally:
        manager.shutdown_kernel(now=True)


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(
        f"| lesson | Run All, s | MB | after {MOVES} moves and {RERUNS} reruns | after as many "
        "more |"
    )
    print("|---|--:|--:|--:|--:|")
    for lesson in lessons():
        seconds, *megabytes = measure(lesson)
        print(
            f"| {lesson.stem} | {seconds:.1f} |", *(f"{mb:.0f} |" for mb in megabytes), flush=True
        )


if __name__ == "__main__":
    main()
