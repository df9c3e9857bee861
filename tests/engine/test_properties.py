from engine.oracle import predict
from engine.random_runs import ASSUMED, RULES, generators, plain_runs, wild_runs
from hypothesis import given, settings
from msgspec.structs import replace

from webapp.engine.explain import chain_back, explain_steps, explain_task
from webapp.engine.history import History
from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.rules import Grade
from webapp.engine.simulate import simulate
from webapp.engine.wording import narrate
from webapp.model.scenario import Intervention
from webapp.model.states import GOING, RUNNING


def examples(count):
    return settings(max_examples=count, deadline=None, database=None, derandomize=True)


@examples(500)
@given(plain_runs)
def test_the_engine_agrees_with_the_oracle(run):
    job, scenario = run
    actual = result_of(simulate(job, scenario), job, RULES)
    tasks = {
        key: (task["state"], task["start"], task["end"], task["attempts"]) for key, task in actual["tasks"].items()
    }
    assert (actual["result"], tasks) == predict(job, scenario)


def shuffled(job, rng):
    def mixed(task):
        return replace(
            task,
            depends_on=tuple(rng.sample(task.depends_on, len(task.depends_on))),
            child=task.child and shuffled(task.child, rng),
            for_each=task.for_each and replace(task.for_each, task=mixed(task.for_each.task)),
        )

    return replace(job, tasks={key: mixed(job.tasks[key]) for key in rng.sample(list(job.tasks), len(job.tasks))})


@examples(200)
@given(wild_runs, generators)
def test_the_order_of_tasks_and_edges_changes_nothing(run, rng):
    job, scenario = run
    other, rules = shuffled(job, rng), rules_for(other_readings=scenario.other_readings)
    trace, other_trace = simulate(job, scenario), simulate(other, scenario)
    assert other_trace == trace
    assert result_of(other_trace, other, rules) == result_of(trace, job, rules)


def intervene(trace, scenario, rng, earliest=0):
    """The scenario with one more intervention, on something that the trace shows. The last step only closes it."""
    step = rng.randrange(min(earliest, len(trace.events) - 2), len(trace.events) - 1)
    target = rng.choice(trace.events)
    do = rng.choice(("fail", "cancel")) if target.task else "cancel"
    added = Intervention(step, do, target.task, inside=target.scope, iteration=target.iteration)
    return step, replace(scenario, interventions=(*scenario.interventions, added))


@examples(200)
@given(wild_runs, generators)
def test_an_intervention_leaves_every_earlier_step_as_it_was(run, rng):
    job, scenario = run
    step, before = 0, simulate(job, scenario)
    for _ in range(3):
        step, scenario = intervene(before, scenario, rng, step)
        after = simulate(job, scenario)
        assert after.events[: step + 1] == before.events[: step + 1]
        before = after


@examples(150)
@given(wild_runs, generators)
def test_every_step_can_be_narrated_and_explained(run, rng):
    job, scenario = run
    _, scenario = intervene(simulate(job, scenario), scenario, rng)
    trace, rules = simulate(job, scenario), rules_for(other_readings=scenario.other_readings)
    history = History(trace)
    for step, event in enumerate(trace.events):
        sentences = [narrate(trace.events, step, rules), explain_steps(history, rules, [step]).sentence]
        inner = job.inside(event.scope)
        for key in inner.tasks:
            why = explain_task(history, inner, rules, key, step, event.scope)
            assert why.state == history.state(key, step, event.scope)
            assert all(cause < effect <= step for cause, effect in chain_back(history, why.steps).links)
            sentences.append(why.sentence)
        for text in map("".join, sentences):
            assert text.endswith((".", "?"))
            assert not any(gap in text for gap in ("  ", " .", " ,"))


@examples(200)
@given(wild_runs, generators)
def test_time_goes_forward_and_an_ended_run_leaves_nothing_going(run, rng):
    job, scenario = run
    _, scenario = intervene(simulate(job, scenario), scenario, rng)
    trace = simulate(job, scenario)
    times = [event.time for event in trace.events]
    assert times == sorted(times)
    latest = {}
    for event in trace.events:
        latest |= {(event.scope, key, None): "BLOCKED" for key in event.blocks}
        latest[event.scope, event.task, event.iteration] = event.state
    assert GOING.isdisjoint(latest.values()) == (trace.result != RUNNING)


@examples(80)
@given(wild_runs)
def test_a_state_that_another_reading_would_change_is_not_graded_as_known(run):
    job, scenario = run[0], replace(run[1], other_readings=())
    events = simulate(job, scenario).events
    for rule in ASSUMED:
        others = simulate(job, replace(scenario, other_readings=(rule,))).events
        for event, other in zip(events, others, strict=False):
            # Once the runs have parted, later differences follow from the first.
            if place(event) != place(other):
                break
            if event.state != other.state:
                assert RULES.grade(event.rules) == Grade.ASSUMED or rule in event.asides, rule
                break


def place(event):
    return event.time, event.scope, event.task, event.iteration


def test_exactly_the_assumed_rules_have_another_reading():
    assert [rule.id for rule in RULES.by_id.values() if rule.grade == Grade.ASSUMED] == [
        *ASSUMED,
        *RULES.assumed(calendars=True),
    ]
