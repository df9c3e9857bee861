"""A real `dagplay` process on loopback."""

import json
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

from click.testing import CliRunner

from webapp.cli import main, serving
from webapp.views import door


def fetch(url, form=None):
    with build_opener(ProxyHandler({})).open(url, form, timeout=60) as response:
        return response.read().decode()


@contextmanager
def killed_afterwards(*arguments):
    """The address that the server prints. It gets no chance to tidy up."""
    command = [sys.executable, "-m", "webapp", *map(str, arguments), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def test_an_acknowledged_edit_of_an_opened_file_survives_a_kill(tmp_path):
    path, text = tmp_path / "job.yml", "tasks:\n  - task_key: before\n"
    path.write_text(text)
    with killed_afterwards(path, "--data", tmp_path / "data") as design:
        assert 'data-task="before"' in fetch(design)
        fetch(f"{design}?task=before", b"do=rename&version=1&value=after")
    job = re.search(r"jobs/\w+", design)[0]
    with killed_afterwards("serve", "--data", tmp_path / "data") as home:
        assert json.loads(fetch(f"{home}{job}/job.json"))["tasks"] == [{"task_key": "after"}]
        assert 'data-task="before"' in fetch(f"{home}{job}/design", b"do=undo&version=2")
    assert path.read_text() == text


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(main, ["serve", "--port", port, "--data", str(tmp_path), "--no-browser"])
    assert result.exit_code == 2
    assert f"Cannot listen on 127.0.0.1, port {port}" in result.stderr


def test_any_address_but_loopback_is_shared(tmp_path, monkeypatch):
    served = []
    # Whatever is asked for, the test listens on loopback.
    monkeypatch.setattr(serving, "_listen", lambda *_: socket.create_server(("127.0.0.1", 0)))
    monkeypatch.setattr(door, "network_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr(door, "serve_on", lambda app, listener, *_: SimpleNamespace(run=lambda: served.append(app)))
    result = CliRunner().invoke(main, ["serve", "--host", "0.0.0.0", "--data", str(tmp_path), "--no-browser"])
    assert "shared at http://192.0.2.7:" in result.stdout
    owner, stranger = served[0].test_client(), served[0].test_client()
    assert owner.get(re.search(r"/enter/\S+", result.stdout)[0]).location == "/"
    job = owner.post("/jobs").location
    assert (owner.get(job).status_code, stranger.get(job).status_code) == (200, 404)
