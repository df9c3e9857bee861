"""What only large jobs get, to save the solver time, tried on small ones where everything else is known to be right."""

import time
from itertools import product

import pytest
from check.platform_jobs import PLATFORMS, platform_settings
from check.random_jobs import job_from, random_settings

from benchmarks.checks import elsewhere
from webapp.check.behaviour import Behaviour
from webapp.check.checker import check
from webapp.check.circuit import Circuit
from webapp.engine.platforms import rules_for


@pytest.mark.parametrize("platform", ["databricks", *PLATFORMS])
def test_the_hints_are_true_and_the_rows_left_out_never_win(platform, monkeypatch):
    left_out = 0
    for seed in range(60):
        job = job_from(platform_settings(platform, seed) if platform in PLATFORMS else random_settings(seed))
        plain = Behaviour(job)
        circuit = plain.circuit
        for states in plain.states.values():
            assert not circuit.example(circuit.several(states.values()))
            assert not circuit.example(-circuit.any(states.values()))
        with monkeypatch.context() as patch:
            patch.setattr("webapp.check.behaviour._LARGE", 0)
            hinted = Behaviour(job, plain.inputs)
        for key in job.tasks:
            assert not circuit.example(circuit.unlike(plain.states[key], hinted.states[key]))
            assert not circuit.example(circuit.unlike(dict(plain.rows[key]), dict(hinted.rows[key])))
            left_out += len(plain.rows[key]) - len(hinted.rows[key])
    assert left_out


def test_a_job_with_the_most_timed_tasks_is_checked_in_seconds():
    """Without the hints this one takes minutes."""
    job, start = job_from(elsewhere(rules_for("airflow"), 512, 100)), time.process_time()
    assert "order-decides" in {finding.rule for finding in check(job)}
    assert time.process_time() - start < 20


def test_many_open_questions_are_settled_without_the_solver(monkeypatch):
    circuit, calls = Circuit(), []
    faults, choices = [circuit.fault() for _ in range(10)], [circuit.free(default=True) for _ in range(10)]
    wanted = {pair: circuit.both(pair[0], -pair[1]) for pair in product(faults, choices)}
    monkeypatch.setattr(circuit, "_solve", calls.append)
    found = circuit.examples(wanted, -choices[0])
    assert (found.keys(), calls) == (wanted.keys(), [])
    assert all(example(fault) and not example(on) and not example(choices[0]) for (fault, on), example in found.items())
