"""Runs the commands over a folder of real job files, against the counts in its manifest."""

import json
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from click.testing import CliRunner

from webapp.cli import main


def dagplay(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def faults_of(path, entry, scratch):
    shown = dagplay("show", path, "--json")
    if shown.exit_code:
        if shown.exit_code != 2 or not shown.stderr or (entry["valid"] and entry["jobs"]):
            yield f"refused: {shown.stderr}"
        return
    jobs = json.loads(shown.stdout)["jobs"]
    counts = [(len(job["tasks"]), sum(len(task.get("depends_on") or ()) for task in job["tasks"])) for job in jobs]
    if counts != [(job["tasks"], job["edges"]) for job in entry["jobs"]]:
        yield f"has the tasks and edges {counts}"
    for job in jobs:
        (scratch / "job.json").write_text(json.dumps(job))
        failing = job["tasks"][0]["task_key"]
        ran = dagplay("run", scratch / "job.json", "--json")
        drawn = dagplay("draw", scratch / "job.json", "--fail", failing, "-o", scratch / "job.svg")
        if ran.exit_code or drawn.exit_code:
            yield ran.stderr + drawn.stderr
        elif json.loads(ran.stdout)["result"] != "SUCCESS":
            yield f"with nothing injected, {json.loads(ran.stdout)['why']}"
        else:
            ElementTree.parse(scratch / "job.svg")


corpus = Path(sys.argv[1])
manifest = json.loads((corpus / "manifest.json").read_text())
with tempfile.TemporaryDirectory() as folder:
    faults = [
        f"{entry['file']}: {fault}"
        for entry in manifest
        for fault in faults_of(corpus / entry["file"], entry, Path(folder))
    ]
print(*faults, f"{len(manifest)} real files, {len(faults)} faults.", sep="\n")
sys.exit(bool(faults))
