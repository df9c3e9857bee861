"""The `quiz` command, and the cases that it prints."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from webapp.cli import main


def call(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def questions(*arguments):
    return json.loads(call("quiz", "--json", *arguments).stdout)


def run_cases(folder, cases):
    (folder / "cases.json").write_text(json.dumps(cases))
    return call("test", folder / "cases.json")


def test_a_seed_gives_the_same_ten_and_another_seed_others():
    first = questions("--seed", 1)
    assert len(first) == 10
    assert {each["level"] for each in first} == {1, 2, 3}
    assert questions("--seed", 1, "--count", 3) == first[:3]
    assert not {each["id"] for each in first} & {each["id"] for each in questions("--seed", 2)}


def test_the_answer_and_the_mistakes_are_given_in_the_words_of_the_options():
    for question in questions("--seed", 3, "--count", 20):
        if question["form"] == "choice":
            assert question["answer"] in question["options"]
            assert {each["answer"] for each in question["mistakes"]} <= set(question["options"]) - {question["answer"]}


def test_the_cases_pass_and_those_of_run_job_need_their_called_job(tmp_path):
    cases = [each["case"] for each in questions("--seed", 1, "--topic", "run-job", "--level", 2, "--count", 4)]
    assert run_cases(tmp_path, cases).stdout.endswith("4 passed, 0 failed\n")
    assert run_cases(tmp_path, [case | {"jobs": {}} for case in cases]).exit_code != 0


def test_called_jobs_do_not_go_with_a_job_in_a_file(tmp_path):
    result = run_cases(tmp_path, [{"job": "job.yml", "jobs": {"7": {"tasks": [{"task_key": "a"}]}}}])
    assert (result.exit_code, "`jobs` goes with" in result.stderr) == (2, True)


def test_called_jobs_may_not_call_each_other_in_a_circle(tmp_path):
    job = {"tasks": [{"task_key": "a", "run_job_task": {"job_id": 7}}]}
    result = run_cases(tmp_path, [{"job": job, "jobs": {"7": job}}])
    assert (result.exit_code, "in a circle" in result.stderr) == (2, True)


def test_the_plain_form_has_the_job_and_keeps_the_answers_back():
    arguments = ("quiz", "--seed", 5, "--count", 40)
    asked, answered = call(*arguments).stdout, call(*arguments, "--answers").stdout
    for question in questions(*arguments[1:]):
        parts = [question["prompt"], *question["givens"], *question["options"]]
        assert all(part in asked for part in parts + [task["task_key"] for task in question["job"]["tasks"]])
    assert ("Answer:" in asked, answered.count("Answer:")) == (False, 40)


def test_the_plain_form_veils_the_setting_that_is_asked_for():
    arguments = ("--seed", 1, "--count", 8, "--level", 1, "--topic", "near-twins")
    veiled = sum(each["kind"] in ("gap", "pick-run-if") for each in questions(*arguments))
    assert call("quiz", *arguments).stdout.count("Run if: ?") == veiled > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--count", 0), "--count"),
        (("--count", 10**6), "--count"),
        (("--level", 4), "--level"),
        (("--seed", "x"), "--seed"),
        (("--topic", "Retrys"), "Did you mean “retries”"),
    ],
)
def test_bad_input(arguments, message):
    result = call("quiz", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_other_commands_do_not_load_the_generator():
    script = "import sys, webapp.cli; sys.exit(any(name.startswith('webapp.learn') for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
