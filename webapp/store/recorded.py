"""Saving the record of a real run, under the job that it ran."""

from contextlib import suppress
from hashlib import sha256

from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.simulate import simulate
from webapp.formats.recorded import Recorded
from webapp.formats.scenarios import scenario_from_text, scenario_text
from webapp.formats.snapshot import Member, Snapshot, linked
from webapp.formats.source import job_of
from webapp.model.errors import BadInputError
from webapp.model.trace import Origin
from webapp.store.batch import Batch, in_one_batch
from webapp.store.jobs import Content, JobStore, NamedScenario, SavedJob
from webapp.store.runs import Record, RunStore
from webapp.store.snapshot import save_snapshot, snapshot_of
from webapp.store.tables import new_id, packed


def import_run(store: JobStore, recorded: Recorded) -> tuple[str, str]:
    """The ids of the job and the run. Runs of one real job gather under one saved job while it has the same tasks."""
    real = recorded.trace.origin or Origin("")
    job = job_of(recorded.source)
    origin = f"{sha256(packed((real.job_id or job.name, sorted(job.tasks)))).hexdigest()} runs"
    named = NamedScenario(f"Like real run {real.run_id}", scenario_text(recorded.scenario))
    passes = tuple((Member(source),) for source in (recorded.source, *recorded.repaired_as))
    record, run_ids = Record(passes, named.text, recorded.trace), []

    def plan(batch: Batch) -> str:
        saved = next(filter(None, (store.get(each.id) for each in batch.jobs if each.origin == origin)), None)
        job_id = saved.id if saved else new_id()
        if saved is None:
            batch.create({job_id: (Content(recorded.source, (named,)), origin)})
        # On a job with other settings the scenario might end otherwise, and its name would mislead.
        elif saved.content.source == recorded.source and named not in saved.content.scenarios:
            others = (each for each in saved.content.scenarios if each.name != named.name)
            content = replace(saved.content, scenarios=(*others, named))
            batch.steps.append(store.saving(job_id, saved.version, content, f"Open run {real.run_id}"))
        runs, label = RunStore(store, job_id), f"Real run {real.run_id}"
        batch.steps.append(lambda connection: run_ids.append(runs.add_real(connection, record, label)))
        return job_id

    return in_one_batch(store, plan), run_ids[-1]


def job_for_what_if(store: JobStore, saved: SavedJob, record: Record) -> str:
    """The saved job, unless its settings would end the run otherwise: then a copy of the job as it ran."""
    scenario = scenario_from_text("A saved scenario", record.scenario)

    def endings(snapshot: Snapshot) -> tuple[str, dict[str, tuple[str, int]]]:
        job = linked(snapshot)
        result = result_of(simulate(job, scenario), job, rules_for(job.platform, scenario.other_readings))
        return result["result"], {key: (task["state"], task["attempts"]) for key, task in result["tasks"].items()}

    with suppress(BadInputError):
        if endings(snapshot_of(store, saved.id, saved.content)) == endings(record.passes[0]):
            return saved.id
    return save_snapshot(store, record.passes[0])
