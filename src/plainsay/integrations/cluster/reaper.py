"""A process that ends a private cluster's helpers when the job has ended, however it did.

When a job is killed, Ray's node dies with it, but the agents that the node started live on.
"""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

# The agents start with the node, so after a while there is little left to look for.
_STARTING_SECONDS, _OFTEN_SECONDS, _SELDOM_SECONDS = 60, 0.2, 10


@contextmanager
def reaping() -> Iterator[None]:
    """Watch over the Ray nodes that this process starts inside the block."""
    # In a session of its own, it is spared the signals that the job gets from the terminal.
    command = [sys.executable, "-P", __file__, str(psutil.Process().pid)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        yield


def _reap(job: psutil.Process) -> None:
    """Standard input closes when the job leaves the block, or dies."""
    waiting = threading.Thread(target=sys.stdin.read)
    waiting.start()
    started, born = time.monotonic(), psutil.Process().create_time()
    helpers: set[psutil.Process] = set()
    while waiting.is_alive():
        with suppress(psutil.Error):
            for child in job.children():
                if child.name().startswith("raylet") and child.create_time() >= born:
                    helpers.update(child.children(recursive=True))
        is_starting = time.monotonic() - started < _STARTING_SECONDS
        waiting.join(_OFTEN_SECONDS if is_starting else _SELDOM_SECONDS)
    for helper in helpers:
        with suppress(psutil.Error):
            helper.kill()  # psutil spares another process that has since taken the number.


if __name__ == "__main__":
    with suppress(psutil.NoSuchProcess):
        _reap(psutil.Process(int(sys.argv[1])))
