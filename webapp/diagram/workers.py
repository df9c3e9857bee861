"""Processes for native code, which holds the GIL and cannot be interrupted."""

import atexit
import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

Process = subprocess.Popen[bytes]

_KILLED = -9


class Workers:
    """Runs a module that calls `serve`. Each question gets a process to itself, so a slow one delays no other."""

    def __init__(self, module: str, most: int) -> None:
        # -P keeps a folder named webapp in the user's working directory from being taken for this package.
        self.command = [sys.executable, "-P", "-m", module]
        self._places = threading.BoundedSemaphore(most)
        self._lock = threading.Lock()
        self._idle: list[Process] = []
        self._busy: set[Process] = set()
        atexit.register(self.stop)

    def ask(self, question: str, seconds: float) -> str | None:
        """None if the answer takes longer than `seconds` or no process can give it, and at once if all are busy."""
        if not self._places.acquire(blocking=False):
            return None
        try:
            deadline = time.monotonic() + seconds
            for _ in range(2):
                process = self._take()
                answer = _exchange(process, question, seconds)
                self._put_back(process, is_sound=answer is not None)
                seconds = deadline - time.monotonic()
                # One that the system has killed, as it does to free memory, is worth another try.
                # At exit, it was `stop` that killed it.
                if process.returncode != _KILLED or seconds <= 0 or not threading.main_thread().is_alive():
                    break
            return answer
        except OSError:
            return None
        finally:
            self._places.release()

    def _put_back(self, process: Process, *, is_sound: bool) -> None:
        if not is_sound:
            _end(process)
        with self._lock:
            self._busy.discard(process)
            if is_sound:
                self._idle.append(process)

    def _take(self) -> Process:
        with self._lock:
            while self._idle and self._idle[-1].poll() is not None:
                _end(self._idle.pop())
            if not self._idle:
                self._idle.append(subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            self._busy.add(process := self._idle.pop())
            return process

    def stop(self) -> None:
        with self._lock:
            for process in self._busy:
                process.kill()
            while self._idle:
                _end(self._idle.pop())


def _exchange(process: Process, question: str, seconds: float) -> str | None:
    assert process.stdin
    assert process.stdout
    limit = threading.Timer(seconds, process.kill)
    limit.daemon = True
    limit.start()
    try:
        process.stdin.write(json.dumps([question, seconds]).encode() + b"\n")
        process.stdin.flush()
        return str(json.loads(process.stdout.readline()))
    except (OSError, ValueError):
        return None
    finally:
        limit.cancel()


def _end(process: Process) -> None:
    with suppress(OSError), process:
        process.kill()


def serve(answer: Callable[[str], str]) -> None:
    """Answer each line of input, a question and its time limit in JSON, with a line of JSON."""
    # Ctrl+C reaches the whole process group, and this process ends when its input does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # If the server is killed, no one else is left to enforce the limit. Windows has no alarm.
    alarm = getattr(signal, "alarm", lambda _: 0)
    for line in sys.stdin:
        question, seconds = json.loads(line)
        alarm(math.ceil(seconds) + 1)
        reply = json.dumps(answer(question))
        alarm(0)
        try:
            print(reply, flush=True)
        except OSError:
            # The server has gone. An ordinary exit would try to flush again, and complain.
            os._exit(0)
