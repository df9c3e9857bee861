"""A whole class on one `dagplay serve`, on loopback. The students are simulated in this process, on the same cores."""

import asyncio
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from urllib.parse import urlencode, urlsplit

from benchmarks.timing import table

STUDENTS = 300
ANSWERING_SECONDS = 5
ROUNDS = 3


class Browser:
    """One kept-alive connection and one cookie: as little of HTTP as keeps the cores for the server."""

    def __init__(self, port: int) -> None:
        self._port, self._cookie, self._lock = port, "", asyncio.Lock()
        self._stream: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, path: str, form: dict[str, object] | None = None, *, partial: bool = False) -> tuple[str, str]:
        """The reply's Location, and its text."""
        body = urlencode(form or {}, doseq=True)
        lines = [f"{'GET' if form is None else 'POST'} {path} HTTP/1.1", "Host: 127.0.0.1", f"Cookie: {self._cookie}"]
        lines += ["Content-Type: application/x-www-form-urlencoded", f"Content-Length: {len(body)}"]
        async with self._lock:
            reader, writer = self._stream = self._stream or await asyncio.open_connection("127.0.0.1", self._port)
            writer.write("\r\n".join([*lines, *["HX-Request: true"] * partial, "", body]).encode())
            status, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().split("\r\n")
            headers = dict(line.split(": ", 1) for line in rest if line)
            text = (await reader.readexactly(int(headers.get("Content-Length", 0)))).decode()
            if headers.get("Connection") == "close":
                writer.close()
                self._stream = None
        assert int(status.split()[1]) < 400, f"{path}: {status}"
        self._cookie = headers.get("Set-Cookie", self._cookie).partition(";")[0]
        return headers.get("Location", ""), text


class Student:
    """Does what the page's script does, and sends each answer twice."""

    def __init__(self, port: int, seat: str, rng: random.Random) -> None:
        self._browser, self._seat, self._rng = Browser(port), seat, rng
        self.waits: list[float] = []
        self.seen: dict[str, float] = {}
        self.sent: list[int] = []

    async def join(self, nickname: str) -> None:
        await asyncio.sleep(self._rng.random() * 10)
        await self._browser.send(self._seat)
        await self._browser.send(self._seat, {"nickname": nickname})
        await self._browser.send(self._seat)

    async def follow(self) -> None:
        version, answering = "", []
        await asyncio.sleep(self._rng.random())
        while True:
            _, latest = await self._browser.send(f"{self._seat}/pulse")
            if latest != version:
                version, (_, stage) = latest, await self._browser.send(f"{self._seat}/stage", partial=True)
                self.seen.setdefault(
                    " ".join(re.findall('data-showing="([^"]+)', stage)[0].split()[:2]), time.monotonic()
                )
                if action := re.search('<form class="asking"[^>]* action="([^"]+)', stage):
                    answering.append(asyncio.create_task(self._answer(action[1])))
            await asyncio.sleep(1)

    async def _answer(self, action: str) -> None:
        # The second of polling that it may take to see the question is part of the five.
        await asyncio.sleep(self._rng.random() * (ANSWERING_SECONDS - 2))
        choice, start = self._rng.randrange(2), time.monotonic()
        await self._browser.send(action, {"given": choice}, partial=True)
        self.waits.append(time.monotonic() - start)
        self.sent.append(choice)
        self.seen[f"answered {len(self.sent)}"] = time.monotonic()
        await self._browser.send(action, {"given": 1 - choice}, partial=True)


async def until_all(students: list[Student], what: str, since: float) -> float:
    async with asyncio.timeout(60):
        while not all(what in student.seen for student in students):
            await asyncio.sleep(0.05)
    return max(student.seen[what] for student in students) - since


async def teach(port: int, link: str, seed: int) -> list[list[object]]:
    teacher, rng = Browser(port), random.Random(seed)
    await teacher.send(link)
    scenario = urlencode({"scenario": "{tasks: {load_customers: {attempts: [fail]}}}", "step": 3})
    console, _ = await teacher.send(f"/jobs/sample-nightly_orders/replay/class?{scenario}", {})
    students = [Student(port, console.replace("/classes/", "/join/"), rng) for _ in range(STUDENTS)]
    await asyncio.gather(*(student.join(f"Student {n}") for n, student in enumerate(students)))

    async def watch() -> None:
        while True:
            await teacher.send(f"{console}/people", partial=True)
            await asyncio.sleep(1)

    rows: list[list[object]] = []
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in (watch(), *(student.follow() for student in students))]
        await asyncio.sleep(3)
        for number in range(1, ROUNDS + 1):
            asked = time.monotonic()
            _, page = await teacher.send(console, {"do": "ask"}, partial=True)
            round_id = re.findall('name="round" value="([^"]+)', page)[0]
            answered = await until_all(students, f"answered {number}", asked)
            await teacher.send(console, {"do": "close", "round": round_id}, partial=True)
            await until_all(students, f"{round_id} closed", asked)
            revealed = time.monotonic()
            _, page = await teacher.send(console, {"do": "reveal", "round": round_id}, partial=True)
            reached = await until_all(students, f"{round_id} revealed", revealed)
            counted = [int(count) for count in re.findall(r'class="count"><b>(\d+)', page)][:2]
            sent = [sum(student.sent[-1] == choice for student in students) for choice in (0, 1)]
            waits = [1000 * student.waits[-1] for student in students]
            rows.append([number, answered, median(waits), max(waits), reached, "yes" if counted == sent else "NO"])
        for task in tasks:
            task.cancel()
    return rows


@contextmanager
def shared_server(*arguments: str) -> Iterator[tuple[int, str]]:
    """Its port, and the path of the owner's link. It is killed with no chance to tidy up."""
    command = [sys.executable, "-m", "webapp", "serve", "--shared", "--port", "0", "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            link = urlsplit([server.stdout.readline() for _ in range(2)][1].split()[-1])
            yield link.port or 0, link.path
        finally:
            server.kill()


def run(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder, shared_server("--data", folder) as (port, link):
        rows = asyncio.run(teach(port, link, seed))
    columns = ["Question", "All answered (s)", "An answer, median (ms)", "Slowest (ms)", "Reveal reached all (s)"]
    table(f"A class of {STUDENTS}", [*columns, "Each counted once"], rows)
