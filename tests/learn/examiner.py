"""Marks a question from its words and a run of its job, without the generator's own way of reading a run."""

import json
import re

from learn.calendar_examiner import right_on_calendars
from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.simulate import simulate
from webapp.formats.document import Document
from webapp.formats.job_reader import read_job
from webapp.formats.scenarios import scenario_from_text
from webapp.formats.snapshot import linked
from webapp.model.scenario import Scenario, Script
from webapp.model.times import read_seconds

RULES = rules_for()
ASSUMED = RULES.assumed()
FAILS = Script(attempts=("fail",))

# Phrases of a need, and the Run if that the platform's documentation gives for it. The first that occurs counts.
NEEDS = {
    "nor while": "ALL_SUCCESS",
    "disabled": "NONE_FAILED",
    "last resort|neither .* has worked": "ALL_FAILED",
    "stay quiet|On a good day": "AT_LEAST_ONE_FAILED",
    "whether they succeed or fail|However": "ALL_DONE",
    "can work from either|or of both": "AT_LEAST_ONE_SUCCESS",
    "both .*succeed": "ALL_SUCCESS",
}
COMPUTE = {
    "SQL warehouse": ("(SQL)", "(Dashboard)", "(SQL alert)"),
    "job cluster": ("(Python script)", "(Python wheel)", "(JAR)"),
    "its own compute": ("(Pipeline)",),
}


def label(state):
    return RULES.states[state].label


def needed(text):
    return next(name for phrase, name in NEEDS.items() if re.search(phrase, text))


class Examiner:
    """`right_answers` has every answer that can be defended on this run."""

    def __init__(self, question, job, scenario, trace):
        self.question, self.job, self.scenario, self.events = question, job, scenario, trace.events
        self.ran = result_of(trace, job, rules_for(job.platform, scenario.other_readings))
        self.tasks = self.ran["tasks"]
        self.task = self.tasks.get(question.task)
        self.texts = [option.text for option in question.options]

    def right_answers(self):
        marker = getattr(self, self.question.kind.replace("-", "_"))
        if self.question.form != "choice":
            return marker()
        return [(n,) for n, text in enumerate(self.texts) if marker(text)]

    def run(self, job=None, **scripts):
        job, scenario = job or self.job, Scenario(tasks=scripts, other_readings=self.scenario.other_readings)
        return result_of(simulate(job, scenario), job, rules_for(job.platform, scenario.other_readings))["tasks"]

    def named(self, text):
        return set(re.findall(r"\w+", text)) & set(self.tasks)

    @property
    def now(self):
        return self.events[self.question.pause].time

    def next(self, text):
        if self.task["start"] is not None:
            return text == ("It starts running" if self.task["start"] == self.now else "It goes on waiting")
        return text == (
            f"It ends {label(self.task['state'])}" if self.task["end"] == self.now else "It goes on waiting"
        )

    def starts_now(self, text):
        return self.named(text) == {key for key, task in self.tasks.items() if task["start"] == self.now}

    def end_state(self, text):
        return text == label(self.task["state"])

    def result(self, text):
        return text == label(self.ran["result"])

    def paint(self):
        return [tuple(self.texts.index(label(self.tasks[key]["state"])) for key in self.question.items)]

    def true_false(self, text):
        claim = re.search(r"(?:in the state|has the result) (.*)\.", self.question.prompt)[1]
        return text == str(claim == label(self.task["state"] if self.task else self.ran["result"]))

    def which_run(self, text):
        return self.named(text) == {key for key, task in self.tasks.items() if task["attempts"]}

    def branch(self, text):
        if not self.task["outcome"]:
            return text.startswith(
                {"FAILED": "It fails", "DISABLED": "It is Disabled"}[self.task["state"]]
            ) and not any(self.tasks[child]["attempts"] for child in self.job.children[self.question.task])
        return f"out {self.task['outcome']}" in text and all(self.tasks[key]["attempts"] for key in self.named(text))

    def culprit(self, text):
        tasks = self.run(**dict.fromkeys(self.named(text), FAILS))
        return all(tasks[key]["state"] == self.tasks[key]["state"] for key in tasks if key not in self.question.hidden)

    def repair(self, text):
        first = self.run(**self.scenario.tasks)
        return self.named(text) == {
            key for key, task in self.tasks.items() if task["attempts"] > first[key]["attempts"]
        }

    def _ordered(self, times):
        return [tuple(sorted(range(len(times)), key=times.__getitem__))] if len(set(times)) == len(times) else []

    def order_tasks(self):
        return self._ordered([self.tasks[key]["end"] for key in self.texts])

    def order_steps(self):
        def time(text):
            attempt, key, verb = re.fullmatch(r"(?:Attempt (\d) of )?(\w+) (starts|ends)", text).groups()
            own = [event.time for event in self.events if event.task == key]
            return own[2 * (int(attempt or 1) - 1) + (verb == "ends")]

        return self._ordered(list(map(time, self.texts)))

    def duration(self, text):
        return int(text.split()[0]) * 60 == self.ran["duration"]

    def at_once(self, text):
        starts = [event.time for event in self.events if event.iteration is not None and event.opens]
        return int(text) == starts.count(starts[0])

    def iterations(self, text):
        return int(text) == sum(each["state"] == "SUCCESS" for each in self.task["iterations"])

    def attempts(self, text):
        return int(text) == self.task["attempts"]

    def parameter(self, text):
        values = list(self.task.get("parameters", {}).values())
        return text == " ".join(values) if values else text.startswith("No ")

    def notified(self, text):
        told = {address for sent in self.ran["notifications"] for address in sent["to"]}
        return set(re.findall(r"[\w-]+@[\w.]+", text)) == told

    def pick_run_if(self, text):
        return text == RULES.run_if[needed(self.question.givens[0])].label

    def match(self):
        return [tuple(self.texts.index(RULES.run_if[needed(item)].label) for item in self.question.items)]

    def compute(self, text):
        return text.endswith(next(kinds for phrase, kinds in COMPUTE.items() if phrase in self.question.prompt))

    def gap(self, text):
        """Types the option into the gap, and runs the job that results."""
        question, need, key = self.question, self.question.givens[0], self.question.task
        if question.gap == "run_if":
            return text.strip('"') == needed(need)
        typed = Document("gap", question.code.replace("____", text)).root.data()
        task = typed[0] if isinstance(typed, list) else typed
        tasks = [each | task if each["task_key"] == key else each for each in self.job.settings["tasks"]]
        job = read_job(Document("job", json.dumps({"tasks": tasks})).root)
        if question.gap == "max_retries":
            return f"make {self.run(job, **{key: FAILS})[key]['attempts']} attempts" in need
        if question.gap == "concurrency":
            each, whole = map(read_seconds, re.search(r"takes (.*), and .* exactly (.*) in all", need).groups())
            ran = self.run(job, **{key: Script(duration=each)})[key]
            return ran["end"] - ran["start"] == whole
        if question.gap == "op":
            sides = zip(("true", "false"), need.split("and false"), strict=True)
            return all(
                self.run(job, **{job.parents[key][0]: Script(values={"quality": float(n)})})[key]["outcome"] == outcome
                for outcome, side in sides
                for n in re.findall(r"`([\d.]+)`", side)
            )
        supplier, limit = job.parents[job.parents[key][0]][0], int(re.search(r"(\d+)`", need)[1])
        return all(
            self.run(job, **{supplier: Script(values={"new_rows": rows})})[key]["attempts"]
            == ((rows < limit) == ("fewer than" in need))
            for rows in (limit - 1, limit, limit + 1)
        )


def right_answers(question):
    """Under the usual reading, and then under each other reading that changes the run at all."""
    job, scenario = linked(question.snapshot), scenario_from_text("scenario", question.scenario)
    if question.plan:
        yield from right_on_calendars(question, job)
        return
    usual = simulate(job, scenario)
    yield Examiner(question, job, scenario, usual).right_answers()
    for rule in ASSUMED:
        other = replace(scenario, other_readings=(rule,))
        if (trace := simulate(job, other)) != usual:
            yield Examiner(question, job, other, trace).right_answers()
