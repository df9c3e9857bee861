"""Simulated runs, written as records and read back."""

from engine.random_runs import RULES, generators, plain_run, wild_run
from hypothesis import assume, given
from msgspec.structs import replace
from recorded.records import read, record_of, result, states, what_if

from webapp.engine.result import result_of
from webapp.engine.simulate import simulate


def ended_run(rng, **changes):
    job, scenario = rng.choice((plain_run, wild_run))(rng)
    trace = simulate(job, replace(scenario, other_readings=(), **changes))
    assume(trace.result != "RUNNING")
    data = record_of(job, trace)
    rng.shuffle(data["tasks"])
    return result_of(trace, job, RULES), data


@given(generators)
def test_the_rules_agree_with_their_own_runs(rng):
    simulated, data = ended_run(rng)
    found = result(data)
    assert found["disagreements"] == []
    assert (found["result"], states(found)) == (simulated["result"], states(simulated))
    assert states(result(data | {"repair_history": None})) == states(simulated)


@given(generators)
def test_a_what_if_ends_as_the_record_does(rng):
    simulated, data = ended_run(rng, repairs=())
    recorded = read(data)
    forked = what_if(recorded)
    same = (forked["result"], states(forked)) == (simulated["result"], states(simulated))
    # With no gaps in a simulation, a stop of the whole run may find a task further on. That must then be said.
    assert same or simulated["result"] in ("CANCELED", "TIMEDOUT")
    assert same != any("differs from the record" in note for note in recorded.trace.origin.fork_notes)
