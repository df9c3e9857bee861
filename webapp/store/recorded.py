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
from webapp.store.jobs import Content, JobStore, NamedScenario, SavedJob
from webapp.store.runs import Record, RunStore
from webapp.store.snapshot import save_snapshot, snapshot_of
from webapp.store.tables import new_id, packed


def import_run(store: JobStore, recorded: Recorded) -> tuple[str, str]:
    """The ids of the job and the run. Runs of one real job gather under one saved job while it has the same tasks."""
    real = recorded.trace.origin or Origin("")
    job = job_of(recorded.source)
    origin = f"{sha256(packed((real.job_id or job.name, sorted(job.tasks)))).hexdigest()} runs"
    name = f"Like real run {real.run_id}"
    candidates = (store.get(each.id) for each in store.listing() if each.origin == origin and not each.deleted)
    saved = next(filter(None, candidates), None)
    if saved is None:
        job_id = new_id()
        scenarios = (NamedScenario(name, scenario_text(recorded.scenario)),)
        store.create({job_id: (Content(recorded.source, scenarios), origin)})
    else:
        job_id, content = saved.id, saved.content
        # On a job with other settings the scenario might end otherwise, and its name would mislead.
        if content.source == recorded.source:
            named = NamedScenario(name, scenario_text(recorded.scenario))
            if named not in content.scenarios:
                others = tuple(each for each in content.scenarios if each.name != name)
                store.save(
                    job_id, saved.version, replace(content, scenarios=(*others, named)), f"Open run {real.run_id}"
                )
    passes = tuple((Member(source),) for source in (recorded.source, *recorded.repaired_as))
    record = Record(passes, scenario_text(recorded.scenario), recorded.trace)
    return job_id, RunStore(store, job_id).add_real(record, f"Real run {real.run_id}")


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
