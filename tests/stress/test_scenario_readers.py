"""Fuzzing what reads the course of a run: scenarios, case files and plans."""

import json

from stress.examples import as_json, cases, triggered
from stress.hunting import hunt
from stress.mutating import Mutator
from stress.using import command, empty, shows


def test_scenarios(visitor, tmp_path):
    examples = [case for case in cases() if case.get("scenario") and isinstance(case["job"], dict)]
    mutated = Mutator([case["scenario"] for case in examples])

    def make(random):
        case = random.choice(examples)
        return as_json([case["job"], mutated(random, case["scenario"])])

    def attempt(text):
        job, scenario = json.loads(text)
        path, query = empty(visitor).open(job), {"scenario": json.dumps(scenario, ensure_ascii=False)}
        shows(visitor, f"{path}/platforms", **query)
        shows(visitor, f"{path}/replay/case.yml", **query)
        return shows(visitor, f"{path}/replay", task=job["tasks"][-1]["task_key"], panel="events", **query)

    hunt("scenarios", 100, make, attempt, tmp_path)


def test_case_files(tmp_path):
    mutated = Mutator(cases())

    def attempt(text):
        (tmp_path / "cases.json").write_text(text, encoding="utf-8")
        return command("test", tmp_path / "cases.json")

    hunt("cases", 600, lambda random: as_json([mutated(random)]), attempt, tmp_path)


PLAN = {
    "from": "2027-03-28T00:00",
    "to": "2027-03-28T06:00",
    "duration": "10m",
    "events": [
        {"at": f"2027-03-28T0{hour % 6}:05", "kind": kind}
        for hour, kind in enumerate(("manual_run", "pause", "resume", "new_file", "table_commit", "model_version"))
    ]
    + [{"at": "2027-03-28T01:00", "kind": "job_ended", "name": "123", "result": "FAILED"}],
    "mishaps": [
        {"run": 2, "duration": "2h"},
        {"run": 3, "through": 5, "do": "fail", "task": "a"},
        {"run": 1, "do": "hang"},
    ],
    "backfill": {"from": "2026-12-01", "to": "2026-12-03", "interval": "1d", "parameter": "day", "at": "2027-03-28"},
    "scenario": {"parameters": {"day": "1"}, "tasks": {"a": {"duration": 30, "attempts": ["fail", "succeed"]}}},
}


def test_plans(visitor, tmp_path):
    jobs = [job | {"parameters": [{"name": "day", "default": ""}]} for job in triggered()]
    jobs.append({"platform": "snowflake", "schedule": "30 MINUTES", "tasks": [{"task_key": "a"}]})
    paths, mutated = list(map(visitor.open, jobs)), Mutator([PLAN], [{"at": "0001-01-01", "to": "9999-12-31"}])

    def make(random):
        plan = {key: value for key, value in PLAN.items() if key in ("from", "to") or random.random() < 0.6}
        plan["events"] = random.sample(PLAN["events"], random.randrange(3))
        return as_json([random.randrange(len(jobs)), mutated(random, plan)])

    def attempt(text):
        number, plan = json.loads(text)
        for name, data in (("job.json", jobs[number]), ("plan.json", plan)):
            (tmp_path / name).write_text(as_json(data), encoding="utf-8")
        shows(visitor, f"{paths[number]}/schedule", plan=json.dumps(plan, ensure_ascii=False))
        return command("schedule", tmp_path / "job.json", "--plan", tmp_path / "plan.json", "--json")

    hunt("plans", 120, make, attempt, tmp_path)
