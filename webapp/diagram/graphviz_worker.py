"""Running Graphviz. It holds the GIL and cannot be interrupted, so anything but a small graph gets its own process."""

import atexit
import json
import signal
import subprocess
import sys
import threading
from contextlib import suppress


def run_dot(dot: str) -> str:
    """The layout in Graphviz's `plain` format."""
    import pygraphviz  # Only a process that lays out needs it, and it is slow to import.

    graph = pygraphviz.AGraph(string=dot)
    try:
        return str(graph.draw(format="plain", prog="dot").decode())
    finally:
        graph.close()


class Worker:
    """A process that answers each line of JSON-quoted DOT with a line of JSON-quoted layout."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, dot: str, seconds: float) -> str | None:
        """None if Graphviz takes longer than `seconds`, dies, or is busy for that long."""
        if not self._lock.acquire(timeout=seconds):
            return None
        try:
            if self._process and self._process.poll() is not None:
                self.stop()
            # -P keeps a folder named webapp in the user's working directory from being taken for this package.
            command = [sys.executable, "-P", "-m", __name__]
            process = self._process = self._process or subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            assert process.stdin
            assert process.stdout
            limit = threading.Timer(seconds, process.kill)
            limit.start()
            try:
                process.stdin.write(json.dumps(dot).encode() + b"\n")
                process.stdin.flush()
                return str(json.loads(process.stdout.readline()))
            except (OSError, ValueError):
                self.stop()
                return None
            finally:
                limit.cancel()
        finally:
            self._lock.release()

    def stop(self) -> None:
        if process := self._process:
            with suppress(OSError), process:
                process.kill()
        self._process = None


WORKER = Worker()
atexit.register(WORKER.stop)

if __name__ == "__main__":
    # Ctrl+C reaches the whole process group, and this process ends when its input does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for line in sys.stdin:
        print(json.dumps(run_dot(json.loads(line))), flush=True)
