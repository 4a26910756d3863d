"""What the Python programs share: the server's address, workers, and waiting."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

URL = f"redis://127.0.0.1:{os.environ['PORT']}"
PATIENCE_SECONDS = 45


@contextmanager
def workers(*commands):
    """Runs each command, a module's name and its arguments, for the length of the block."""
    here = Path(__file__).parent
    processes = [subprocess.Popen([sys.executable, "-B", "-m", *c], cwd=here) for c in commands]
    try:
        yield
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.wait(PATIENCE_SECONDS)


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def expect(actual, expected):
    assert actual == expected, f"expected {expected!r}, got {actual!r}"


def run(*trials):
    for trial in trials:
        trial()
        print("ok", trial.__name__, flush=True)
