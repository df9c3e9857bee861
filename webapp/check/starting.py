"""Tasks that start when they should not, or do not when they should."""

from collections.abc import Iterator

from msgspec.structs import replace

from webapp.check.behaviour import Behaviour
from webapp.check.circuit import FALSE
from webapp.check.finding import Finding, Fix, say, some, with_article
from webapp.check.joins import as_join
from webapp.check.purposes import for_a_cleanup, for_either, is_for_cleanup
from webapp.check.survey import Survey, shown_by
from webapp.check.when_names import unknown_state
from webapp.check.witness import Witness
from webapp.engine.features import Feature
from webapp.engine.references import suppliers, values_read
from webapp.model.job import Task
from webapp.model.states import BLOCKED, EXCLUDED, SUCCESS, UNTAKEN

_UNSETTLED = "The docs do not settle this case."


def never_runs(survey: Survey) -> Iterator[Finding | None]:
    job = survey.job
    dead = job.tasks.keys() - {task.key for task in survey.live} - survey.behaviour.selection.absent.keys()
    tasks = {key: _unhindered(task) for key, task in job.tasks.items()} if dead else {}
    if dead and (tasks != job.tasks or Feature.SELF_SKIPS in survey.rules.features):
        freed = Behaviour(replace(job, tasks=tasks))
        dead -= freed.circuit.possible({key: freed.started[key] for key in survey.in_order(dead)})
    witness = survey.smallest() if dead else None
    if witness and witness.is_doubtful:
        # Any order of endings shows this.
        witness = replace(witness, replays=True, is_doubtful=False)
    for task, below in survey.topmost(dead):
        assert witness
        why, fix = _why_never(survey, task)
        also = say(" Nor can {below} ever start.", below=some(below, " or ")) if below else ""
        message = f"No combination of failures and branches starts {task.key}: {why}{also}"
        yield shown_by(witness, "never-runs", task.key, message, affected=tuple(below), fix=fix)


def _unhindered(task: Task, *, is_limited: bool = False) -> Task:
    """Enabled, and able to fail if a timeout would end its retries."""
    is_limited = is_limited or bool(task.timeout and (task.for_each or not task.retry_on_timeout))
    loop = task.for_each and replace(task.for_each, task=_unhindered(task.worker, is_limited=is_limited))
    retries = max(0, task.max_retries) if is_limited else task.max_retries
    return replace(task, disabled=False, for_each=loop, max_retries=retries)


def _branches(survey: Survey, task: Task) -> dict[str, int]:
    """When each of the task's outcome edges is taken, by its name."""
    edges = sorted((on.task_key, on.outcome) for on in task.depends_on if on.outcome and survey.branches_by_edge)
    return {f"{key} ({outcome})": survey.behaviour.took.get(key, {}).get(outcome, FALSE) for key, outcome in edges}


def _why_never(survey: Survey, task: Task) -> tuple[str, Fix | None]:
    branches, label = _branches(survey, task), survey.label(task)
    is_default, is_handler = task.run_if == survey.rules.default_run_if, task.key in survey.behaviour.handlers
    never = [name for name, literal in branches.items() if not survey.circuit.example(literal)]
    if never and not is_handler and (is_default or len(never) == len(task.depends_on)):
        return say("{edges} is never taken.", edges=f"the branch {never[0]}"), None
    if is_default and len(branches) > 1 and not survey.circuit.example(*branches.values()):
        why = say("{label} needs {edges} all at once, which cannot be. ", label=label, edges=some(list(branches)))
        return why + _UNSETTLED, _as_or(survey, task)
    behaviour, circuit, key = survey.behaviour, survey.circuit, task.key
    if circuit.example(behaviour.allowed[key]):
        return f"its WHEN is never TRUE when its parents allow it to run.{unknown_state(survey, task)}", None
    parents = {each: behaviour.is_in(each, SUCCESS) for each in survey.in_order(set(survey.job.parents[key]))}
    if (
        is_default
        and not behaviour.runs_after(key, SUCCESS, EXCLUDED)
        and len(circuit.possible(parents)) == len(parents)
    ):
        if circuit.example(*parents.values()):
            return "whenever its parents succeed, a branch among them goes the other way.", None
        why = "{label} needs {parents} all to succeed, and they never do in one run. Being {excluded} does not count."
        why = say(why, label=label, parents=some(list(parents)), excluded=survey.state(EXCLUDED))
        return why + _if_a_fallback(survey, list(parents)), as_join(survey, task)
    if task.run_if == survey.rules.per_parent_run_if:
        return "its parents can never end in the states that it allows them.", None
    return f"its parents can never end in a way that meets {label}.", None


def _if_a_fallback(survey: Survey, parents: list[str]) -> str:
    """The usual mend for a join refuses any failure, and so would never carry on after a fallback."""
    for key in filter(survey.behaviour.handlers.__contains__, parents):
        if watched := [each for each in parents if each in survey.job.parents[key]]:
            label = survey.rules.run_if[for_either(survey.rules)].label
            return say(" If {key} stands in for {watched}, use {label}.", key=key, watched=some(watched), label=label)
    return ""


def _as_or(survey: Survey, task: Task) -> Fix | None:
    is_clear = all(on.outcome for on in task.depends_on)
    return Fix("Run it on either branch", "set_run_if", (task.key, for_either(survey.rules))) if is_clear else None


def outcomes_meant_as_or(survey: Survey) -> Iterator[Finding | None]:
    circuit = survey.circuit
    for task in survey.live:
        branches = _branches(survey, task)
        if len(branches) < 2 or task.run_if != survey.rules.default_run_if:
            continue
        # Where one branch lies inside all the others, "or" would make no sense.
        if len(circuit.possible(branches, -circuit.all(branches.values()))) < len(branches):
            continue
        some_only = circuit.any(branches.values()), -circuit.all(branches.values())
        if witness := survey.smallest(*some_only, survey.behaviour.is_in(task.key, EXCLUDED)):
            message = say(
                "{task} needs {edges} all at once, so it is Excluded when {when}. If either should do, use {label}. ",
                task=task.key,
                edges=some(list(branches)),
                when=witness.when,
                label=survey.rules.run_if[for_either(survey.rules)].label,
            )
            yield shown_by(witness, "outcomes-meant-as-or", task.key, message + _UNSETTLED, fix=_as_or(survey, task))


def _always_running(survey: Survey, cleanup: str, anchor: str) -> Fix | None:
    """`anchor` is the last task above the cleanup that is never Excluded."""
    behaviour, circuit, job = survey.behaviour, survey.circuit, survey.job
    idle, parents = -behaviour.started[cleanup], [anchor]
    if job.tasks[anchor].condition:
        # Hung off the If/else itself, the cleanup would start beside the other branch's work.
        handlers = set(behaviour.handlers)
        others = {
            task.key: behaviour.started[task.key]
            for task in survey.live
            if anchor in behaviour.above(task.key) and task.key not in handlers
            if cleanup not in (task.key, *behaviour.above(task.key))
        }
        beside = set(circuit.possible(others, idle))
        if ends := survey.in_order(beside.difference(*map(behaviour.above, beside))):
            if survey.smallest(idle, *(behaviour.is_in(end, EXCLUDED) for end in ends)):
                return None
            parents = [end for end in ends if end not in job.parents[cleanup]]
    if parents == [anchor] and anchor in job.parents[cleanup]:
        return Fix(f"Make it depend on both outcomes of {anchor}", "add_parents", (cleanup, parents))
    more = f" and {len(parents) - 2} more" if len(parents) > 2 else ""
    names = (", " if more else " and ").join(parents[:2])
    return Fix(f"Make it depend on {names}{more} too", "add_parents", (cleanup, parents))


def _why_idle(survey: Survey, task: Task, witness: Witness) -> str:
    if survey.branches_by_edge:
        return "every parent is then Excluded or on a branch not taken"
    edges = survey.behaviour.edges[task.key]
    branch = next(parent for parent, state, literal in edges if state == UNTAKEN and witness.example(literal))
    condition = survey.rules.words.condition
    return f"{branch} then goes another way, which leaves it {survey.state(EXCLUDED)} whatever its {condition}"


def excluded_cleanups(survey: Survey) -> Iterator[Finding | None]:
    behaviour = survey.behaviour
    # A run whose root is skipped has nothing to clean up, and a WHEN is there to stop its task.
    underway = survey.circuit.any(behaviour.started.values())
    idle = {
        task.key: survey.circuit.both(underway, -behaviour.allowed[task.key])
        for task in survey.live
        if is_for_cleanup(behaviour.conditions[task.key])
    }
    cleanups = set(survey.circuit.possible(idle))
    excludable = survey.circuit.possible({k: behaviour.is_in(k, EXCLUDED) for k in behaviour.order if cleanups})
    for task, below in survey.topmost(cleanups):
        witness = survey.smallest(idle[task.key])
        assert witness
        message = say(
            "{task} is {label}, yet it does not run when {when}: {why}.{also}",
            why=_why_idle(survey, task, witness),
            task=task.key,
            label=survey.label(task),
            when=witness.when,
            also=say(" Below it, {below} can be {state} too.", below=some(below), state=survey.state(EXCLUDED))
            if below
            else "",
        )
        steady = behaviour.above(task.key) - behaviour.selection.absent.keys() - excludable
        fix = (
            _always_running(survey, task.key, survey.in_order(steady)[-1])
            if steady and survey.branches_by_edge
            else None
        )
        title = f"{with_article(survey.label(task), capital=True)} task that does not always run"
        yield shown_by(
            witness, "cleanup-can-be-excluded", task.key, message, affected=tuple(below), fix=fix, own_title=title
        )


def unwaiting_tasks(survey: Survey) -> Iterator[Finding | None]:
    """Such a condition sounds like the one for a cleanup."""
    for task in survey.live:
        if task.depends_on and survey.behaviour.conditions[task.key].runs_after(BLOCKED):
            name, witness = for_a_cleanup(survey.rules), survey.smallest(survey.behaviour.started[task.key])
            assert witness
            message = say(
                "{task} is {label}, so it starts with the run and does not wait for {parents}. To run last whatever "
                "happens, it needs {other}.",
                task=task.key,
                label=survey.label(task),
                parents=some(survey.in_order(set(survey.job.parents[task.key])), " or "),
                other=(other := survey.rules.run_if[name].label),
            )
            fix = Fix(f"Use {other}", "set_run_if", (task.key, name))
            yield shown_by(witness, "starts-with-the-run", task.key, message, fix=fix)


def missing_inputs(survey: Survey) -> Iterator[Finding | None]:
    behaviour, started = survey.behaviour, survey.behaviour.started
    for task in survey.live:
        read = {key for key in values_read(task, survey.job) if key in behaviour.above(task.key)}
        lacking = {key: -started[key] for key in survey.in_order(read - behaviour.selection.absent.keys())}
        missing = list(survey.circuit.possible(lacking, started[task.key]))
        if missing and (witness := survey.smallest(started[task.key], lacking[missing[0]])):
            message = say(
                "{task} reads a value from {first}, but can start although that task did not run, as when {when}."
                "{then}{more}",
                task=task.key,
                first=missing[0],
                when=witness.when,
                then=" It then fails." if missing[0] in suppliers(task, survey.job) else "",
                more=say(" It can also start without {others}.", others=some(missing[1:], " or ")) * (len(missing) > 1),
            )
            yield shown_by(witness, "runs-without-its-input", task.key, message, affected=tuple(missing))
