"""Runs the product over a folder of real job files and bundles, against the counts in its manifest."""

import json
import re
import sys
import tempfile
from difflib import unified_diff
from pathlib import Path
from xml.etree import ElementTree

from click.testing import CliRunner
from croniter import croniter

from webapp.cli import main
from webapp.engine.schedule.times import next_times
from webapp.formats.exporting import bundle_yaml, jobs_api_json, named_settings
from webapp.formats.graph_edits import Draft
from webapp.formats.opening import open_path, open_uploads
from webapp.formats.setting_edits import set_box
from webapp.formats.source import job_of, locate, targets_of, trimmed, with_settings
from webapp.model.errors import BadInputError
from webapp.model.instants import local, read_instant

MOST_LINES = 3
"""In JSON, a field that is added at the end also puts a comma on the line above."""

SAID_OF = {
    "duplicate task_key": "is a duplicate",
    "trailing comma": "no comma before",
    "Go template": "template that has not been rendered",
    "does not parse": "is not valid",
    "no notebook_path": "has no `notebook_path`",
    "trigger.cron": "`trigger.cron`",
    "undefined ${var.missing_warehouse}": "${var.missing_warehouse}",
}
"""Dagplay's words for each cause that the manifest gives."""


HAZARDS = {"packt__8.4_conditional-branching.yml": ("Cleanup", "handler-on-untaken-branch")}
"""Faults that these files are known to have."""


def dagplay(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def counts_in(shown):
    jobs = json.loads(shown.stdout)["jobs"]
    return [(len(job["tasks"]), sum(len(task.get("depends_on") or ()) for task in job["tasks"])) for job in jobs]


def counts_of(entries):
    return [(job["tasks"], job["edges"]) for entry in entries for job in entry["jobs"]]


def unnamed(entry, said):
    words = next(words for cause, words in SAID_OF.items() if cause in entry["why"])
    if not re.search(rf"{re.escape(Path(entry['file']).name)}, line \d+: .*{re.escape(words)}", said):
        yield f"its problem is not named: {entry['why']}"


def faults_of_file(path, entry):
    shown = dagplay("show", path, "--json")
    if not entry["valid"]:
        yield from unnamed(entry, shown.stderr)
    if shown.exit_code and not dagplay("check", path).exit_code:
        yield "is refused, and yet passes its check"
    if shown.exit_code:
        if shown.exit_code != 2 or not shown.stderr or (entry["valid"] and entry["jobs"]):
            yield f"refused: {shown.stderr}"
    elif counts_in(shown) != counts_of([entry]):
        yield f"has the tasks and edges {counts_in(shown)}"
    else:
        yield from faults_of_jobs(path)


def faults_of_bundle(folder, entries):
    """The manifest counts tasks before any target applies."""
    shown = dagplay("show", folder, "--json", "--target", "")
    if shown.exit_code or sorted(counts_in(shown)) != sorted(counts_of(entries)):
        yield f"does not have the jobs of its files: {shown.stderr}"
        return
    for entry in entries:
        if not entry["valid"]:
            yield from unnamed(entry, shown.stderr)
    yield from faults_of_jobs(folder)


def faults_of_jobs(path):
    targets = dict.fromkeys(target for source in open_path(path).sources for target in targets_of(source))
    broken = len(open_path(path, "").problems)
    for target in ("", *targets):
        opened = open_path(path, target)
        yield from opened.problems[broken:]
        for source in opened.sources:
            faults = (*faults_in_running(path, source), *faults_in_checking(path, source))
            faults += tuple(faults_in_scheduling(path, source))
            faults += (*faults_in_round_trip(source), *faults_in_editing(source))
            yield from (f"job {source.job}, target “{target}”: {fault}" for fault in faults)


def faults_in_running(path, source):
    chosen = (path, "--job", source.job, "--target", source.target)
    ran = dagplay("run", *chosen, "--json")
    drawn = dagplay("draw", *chosen, "--fail", next(iter(job_of(source).tasks)), "-o", scratch / "job.svg")
    if ran.exit_code or drawn.exit_code:
        yield ran.stderr + drawn.stderr
    elif json.loads(ran.stdout)["result"] != "SUCCESS":
        yield f"with nothing injected, {json.loads(ran.stdout)['why']}"
    else:
        ElementTree.parse(scratch / "job.svg")


def faults_in_checking(path, source):
    chosen = (path, "--job", source.job, "--target", source.target)
    checked = dagplay("check", *chosen, "--json", "--fail-on", "never")
    if checked.exit_code:
        yield checked.stderr
        return
    findings = json.loads(checked.stdout)["findings"]
    if path.name in HAZARDS and HAZARDS[path.name] not in [(each["task"], each["rule"]) for each in findings]:
        yield f"lacks the finding {HAZARDS[path.name]}"
    for finding in (each for each in findings if each["scenario"] is not None):
        (scratch / "scenario.json").write_text(json.dumps(finding["scenario"]))
        if (ran := dagplay("run", *chosen, "--scenario", scratch / "scenario.json")).exit_code:
            yield f"the scenario of {finding['rule']} does not run: {ran.stderr}"


def faults_in_scheduling(path, source):
    job = job_of(source)
    chosen = (path, "--job", source.job, "--target", source.target)
    listed = dagplay("schedule", *chosen, "--from", "2027-03-01", "--to", "2027-04-01", "--json")
    if listed.exit_code != 2 * bool(job.triggering.problems):
        yield f"its calendar: {listed.stderr}"
    trigger = job.triggering.trigger
    for problem in job.triggering.problems:
        is_unix_cron = problem.name == "bad-cron" and len(trigger.cron.split()) == 5
        has_two = problem.name == "two-triggers" and job.settings.keys() >= {"schedule", "trigger"}
        if not is_unix_cron and not has_two and "`trigger.cron`" not in problem.fault.text:
            yield f"its trigger is refused: {problem.fault}"
    if trigger and trigger.cron and not job.triggering.problems:
        # croniter's own reading is a second opinion, which holds as long as no weekday is given by number.
        start = local(read_instant("2027-03-01"), trigger.timezone)
        peer = croniter(trigger.cron.replace("?", "*"), start, second_at_beginning=True)
        if next_times(job, start.timestamp(), 12) != [peer.get_next(float) for _ in range(12)]:
            yield f"{trigger.cron} fires at other times than croniter says"


def faults_in_round_trip(source):
    job = job_of(source)
    if job_of(trimmed(source)) != job:
        yield "is another job once trimmed"
    for export in (jobs_api_json, bundle_yaml):
        text = export(source)
        is_own_text = any(text == file.text for file in source.files)
        target = source.target if is_own_text and f"{source.target}:" in text and "targets:" in text else None
        jobs = map(job_of, open_uploads({"job": text.encode()}, target).sources)
        reopened = [with_queueing(each, each.settings) for each in jobs]
        if all(with_queueing(job, settings) not in reopened for settings in (job.settings, named_settings(job))):
            yield f"comes back changed from {export.__name__}"


def with_queueing(job, settings):
    """An export may spell out the queueing that the job had by default."""
    return job.triggering.queue, json.dumps({name: value for name, value in settings.items() if name != "queue"})


def faults_in_editing(source):
    job = job_of(source)
    key = list(job.tasks)[-1]
    draft = Draft(job)
    if "tasks" in locate(source).settings:
        draft.set_run_if(key, "ALL_FAILED" if job.tasks[key].run_if == "ALL_DONE" else "ALL_DONE")
    else:
        # The single-task format has no Run if.
        set_box(draft, key, "max_retries", str(job.tasks[key].max_retries + 2))
    try:
        edited = with_settings(source, draft.settings)
    except BadInputError as error:
        yield str(error)
        return
    changed = [
        line
        for old, new in zip(source.files, edited.files, strict=True)
        for line in list(unified_diff(old.text.splitlines(), new.text.splitlines(), n=0))[2:]
        if line[0] != "@"
    ]
    if job_of(edited).tasks[key].settings != draft.task(key) or len(changed) > MOST_LINES:
        yield f"one edit changes {changed}"
    if with_settings(edited, job.settings) != source:
        yield "undoing an edit gives other bytes"


corpus = Path(sys.argv[1])
manifest = json.loads((corpus / "manifest.json").read_text())
roots = [Path(entry["file"]) for entry in manifest if Path(entry["file"]).name == "databricks.yml"]
faults = []
with tempfile.TemporaryDirectory() as temporary:
    scratch = Path(temporary)
    for entry in manifest:
        file = Path(entry["file"])
        if file in roots:
            members = [each for each in manifest if Path(each["file"]).is_relative_to(file.parent)]
            found = faults_of_bundle(corpus / file.parent, members)
        else:
            found = faults_of_file(corpus / file, entry)
        faults += [f"{file}: {fault}" for fault in found]
print(*faults, f"{len(manifest)} real files, {len(roots)} bundles, {len(faults)} faults.", sep="\n")
sys.exit(bool(faults))
