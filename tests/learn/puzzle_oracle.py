"""Grading by brute force: every scenario is simulated, and Python itself reads the claims' circumstances."""

from decimal import Decimal
from itertools import combinations, product

from webapp.learn.world import World
from webapp.model.scenario import Scenario, Script

# Each side of every constant in the puzzles, and zero spelt in two ways.
TRIED = {"count": ["0", "1", "1000", "1001"], "amount": ["0", "0.0", "0.5", "90", "91"]}


class _Words(dict):
    def __missing__(self, word):
        return word


def _facts(world, failing):
    def runs(key):
        return bool(world.starts(key))

    def waits(second, first):
        """Making `first` very slow holds `second` back."""
        slowed = Script(tasks={first: Script(duration=10**5)}).over(Script(tasks=world.scenario.tasks)).tasks
        scenario = Scenario(world.scenario.parameters, tasks=slowed, other_readings=world.scenario.other_readings)
        slow = World(world.job, scenario)
        return slow.starts(second)[0] >= slow.events_of(first)[-1].time

    return {
        "runs": runs,
        "succeeds": lambda key: world.states[key] == "SUCCESS",
        "fails": lambda key: world.states[key] == "FAILED",
        "trouble": lambda: bool(failing),
        "ends": lambda result: world.result == result,
        "hears": lambda to, event: any(to in each.recipients and each.event == event for each in world.trace.notices),
        "after": lambda second, first: not (runs(first) and runs(second)) or waits(second, first),
        "beside": lambda a, b: not (runs(a) and runs(b)) or not (waits(a, b) or waits(b, a)),
    }


def keeps(puzzle, need, world):
    """Whether one run is as the need says."""
    scenario = world.scenario
    words = _Words(_facts(world, [key for key, script in scenario.tasks.items() if script.attempts]))
    for name, value in puzzle.values.items():
        path = value.reference.strip("{}").split(".")
        held = scenario.parameters if path[0] == "job" else scenario.tasks.get(path[1], Script()).values
        text = str(held.get(path[-1], 0))
        words[name] = text if isinstance(value.may_be, tuple) else Decimal(text)
    for claim in need.claims:
        fact, circumstance = words[claim.fact](*claim.about), bool(eval(claim.circumstance, {}, words))
        if fact != circumstance and claim.link in ("exactly when", "only when" if fact else "when"):
            return False
    return True


def _scenarios(puzzle, job, readings):
    breakable = [key for key, task in job.tasks.items() if not task.condition]
    for texts in product(*(TRIED.get(value.may_be, value.may_be) for value in puzzle.values.values())):
        parameters, values = {}, {}
        for value, text in zip(puzzle.values.values(), texts, strict=True):
            path = value.reference.strip("{}").split(".")
            (parameters if path[0] == "job" else values.setdefault(path[1], {}))[path[-1]] = text
        for size in range(len(breakable) + 1):
            for failing in combinations(breakable, size):
                tasks = {
                    key: Script(attempts=("fail",) * (key in failing), values=values.get(key, {})) for key in breakable
                }
                yield failing, Scenario(parameters, tasks=tasks, other_readings=readings)


def fewest_failures(puzzle, job, readings=()):
    """For each need, the fewest failures in a run that breaks it; None if no run does."""
    fewest = [None] * len(puzzle.needs)
    for failing, scenario in _scenarios(puzzle, job, tuple(readings)):
        world = World(job, scenario)
        if not all(map(world.starts, failing)):
            continue
        blames_addition = any(key not in puzzle.job.tasks for key in failing)
        for position, need in enumerate(puzzle.needs):
            is_news = fewest[position] is None or len(failing) < fewest[position]
            if is_news and (need.is_absolute or not blames_addition) and not keeps(puzzle, need, world):
                fewest[position] = len(failing)
    return fewest
