"""A server or a worker that is killed in mid-work loses nothing that was acknowledged."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from random import Random

from stress.hunting import SCALE, SEED
from stress.serving import Server, eventually, on_linux


def test_a_server_that_is_killed_while_it_saves_edits_and_runs(tmp_path):
    random, job, edits, runs = Random(SEED), None, [], []

    def work(server):
        with suppress(OSError, HTTPException):
            while True:
                name = f"Edit {len(edits)}"
                form = {"do": "rename-job", "value": name, "version": len(edits) + 1}
                assert server.ask(f"{job}/design", form).is_acknowledged
                edits.append(name)
                assert server.ask(f"{job}/replay", {"do": "run"}).is_acknowledged
                runs.append(name)

    for _ in range(3 * SCALE):
        with ThreadPoolExecutor() as threads, Server(tmp_path) as server:
            job = job or server.open({"tasks": [{"task_key": "a"}]})
            [kept] = server.everything()["jobs"]
            # What was on its way may have been saved as well.
            names = [each["content"]["source"]["files"][0]["text"] for each in kept["revisions"][1:]]
            assert len(names) - len(edits) in (0, 1)
            assert len(kept["runs"]) - len(runs) in (0, 1)
            assert all(f'"Edit {number}"' in text for number, text in enumerate(names))
            edits[:], runs[:] = names, kept["runs"]
            enough, working = len(runs) + 2, threads.submit(work, server)
            eventually(lambda: len(runs) >= enough or working.done())  # noqa: B023 (it is called at once)
            time.sleep(random.random() / 20)
        working.result()
    assert len(edits) >= 6 * SCALE


def layers(depth, width):
    def parents(layer, n):
        return [{"task_key": f"t{layer - 1}_{(n + step) % width}"} for step in (0, 1, 5) if layer]

    places = ((layer, n) for layer in range(depth) for n in range(width))
    return {"tasks": [{"task_key": f"t{layer}_{n}", "depends_on": parents(layer, n)} for layer, n in places]}


def killing_the_worker(server, module, path):
    """The reply. The worker is stopped as it appears, so it is certain to be killed with its question unanswered."""
    with ThreadPoolExecutor() as threads:
        reply = threads.submit(server.ask, path)
        [worker] = eventually(lambda: server.workers(module))
        os.kill(worker, signal.SIGSTOP)
        time.sleep(0.1)
        os.kill(worker, signal.SIGKILL)
        return reply.result()


@on_linux
def test_a_worker_that_is_killed_costs_the_user_nothing(tmp_path):
    with Server(tmp_path) as server:
        tasks = layers(15, 12)["tasks"]
        tasks.append(
            {"task_key": "tidy", "depends_on": [{"task_key": f"t14_{n}"} for n in range(12)], "run_if": "ALL_DONE"}
        )
        job = server.open({"tasks": tasks})
        assert killing_the_worker(server, "graphviz_worker", f"{job}/design").text.count('data-task="') >= 181
        reply = killing_the_worker(server, "check.worker", f"{job}/check")
        assert "The checker is busy" not in reply.text
        assert "the run can end" in reply.text


ORPHAN = """
from webapp.diagram.workers import Workers

workers = Workers("", most=1)
workers.command[-2:] = ["-c", '''
import os, sys, time
from webapp.diagram.workers import serve

def answer(question):
    if question == "slow":
        os.kill(os.getppid(), 9)
        time.sleep(40)
        print("Still here", file=sys.stderr)
    return ""

serve(answer)
''']
workers.ask("", 60)
workers.ask("slow", 1)
"""


@on_linux
def test_a_worker_keeps_its_time_limit_when_its_server_is_killed():
    # The pipe stays open for as long as the worker lives.
    assert subprocess.run([sys.executable, "-c", ORPHAN], stderr=subprocess.PIPE).stderr == b""
