"""The check for damage turns away no run that Dagplay itself can save."""

import random

import pytest
from engine.random_runs import wild_run
from engine.support import job as job_with
from platforms.test_random_runs import random_run
from recorded.records import read, record_of

from webapp.engine.platforms import every_platform
from webapp.engine.simulate import simulate
from webapp.formats.scenarios import scenario_text
from webapp.formats.source import job_of
from webapp.model.errors import BadInputError
from webapp.store import checking
from webapp.store.runs import Record

SEEDS = range(60)


@pytest.fixture(autouse=True)
def _jobs_stand_for_their_snapshots(monkeypatch):
    monkeypatch.setattr(checking, "linked", lambda job: job)


def refusal(jobs, scenario, trace):
    try:
        checking.check_record(Record(tuple(jobs), scenario_text(scenario), trace))
    except BadInputError as error:
        return str(error)


@pytest.mark.parametrize("rules", every_platform()[1:], ids=lambda rules: rules.name)
def test_a_simulated_run_passes(rules):
    for seed in SEEDS:
        tasks, settings, scenario = random_run(rules, seed)
        job = job_with(*tasks, **settings)
        assert refusal([job], scenario, simulate(job, scenario)) is None, seed


def test_a_nested_run_passes_and_so_does_its_record_as_a_real_one():
    for seed in SEEDS:
        job, scenario = wild_run(random.Random(seed))
        trace = simulate(job, scenario)
        assert refusal([job], scenario, trace) is None, seed
        if trace.result != "RUNNING":
            real = read(record_of(job, trace))
            assert refusal(map(job_of, (real.source, *real.repaired_as)), real.scenario, real.trace) is None, seed
