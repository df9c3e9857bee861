"""A real `dagplay` process on loopback, to be killed or starved."""

import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import pytest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc, and sets limits on another process")


class Reply(NamedTuple):
    text: str
    headers: dict[str, str]

    @property
    def is_acknowledged(self):
        return not {"Dagplay-Refused", "Dagplay-Stale"} & self.headers.keys()


class Server:
    def __init__(self, data, *arguments):
        command = [sys.executable, "-m", "webapp", "serve", *arguments, "--data", data, "--port", "0", "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.process.stdout.readline())[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def ask(self, path, form=None):
        """As a page's script does. With a form, it posts."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"HX-Request": "true", "Content-Type": "application/x-www-form-urlencoded"}
        try:
            connection.request("GET" if form is None else "POST", path, form and urlencode(form), headers)
            response = connection.getresponse()
            reply = Reply(response.read().decode(), {name.title(): value for name, value in response.getheaders()})
        finally:
            connection.close()
        assert response.status < 400 or not reply.is_acknowledged, reply.text
        return reply

    def open(self, job):
        """The path of the job, once pasted."""
        return re.search(r"/jobs/\w+", self.ask("/jobs/open", {"text": json.dumps(job)}).headers["Hx-Redirect"])[0]

    def version(self, job):
        return int(re.search(r'data-version="(\d+)"', self.ask(f"{job}/design").text)[1])

    def everything(self):
        return json.loads(self.ask("/everything.json").text)

    def workers(self, module):
        """The ids of its own children that run `module`."""
        children = []
        for status in Path("/proc").glob("[0-9]*/stat"):
            if (fields := _read(status).rpartition(")")[2].split()) and int(fields[1]) == self.process.pid:
                children += [int(status.parent.name)] * (module in _read(status.with_name("cmdline")))
        return children


def _read(path):
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def eventually(look, seconds=60):
    """The first thing that `look` finds."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found
