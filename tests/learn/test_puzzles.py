"""The puzzles, and their grader against the simulator."""

import re
from contextlib import suppress

import pytest
from learn.puzzle_designs import MAIL, RIGHT, ROLLBACK, TWO_KEYS, edited
from learn.puzzle_oracle import fewest_failures, keeps

from webapp.engine.platforms import rules_for
from webapp.formats.source import job_of
from webapp.learn.puzzles import puzzles
from webapp.learn.puzzles.grading import grade
from webapp.learn.world import World
from webapp.model.errors import BadInputError

RULES = rules_for()
ASSUMED = RULES.assumed()
each_puzzle = pytest.mark.parametrize("puzzle", puzzles().values(), ids=puzzles())


def graded(name, edits):
    return grade(puzzles()[name], job_of(edited(name, edits)))


def test_every_puzzle_is_solved_by_each_of_its_right_designs():
    assert list(RIGHT) == list(puzzles())
    verdicts = {(name, edits): graded(name, edits) for name, designs in RIGHT.items() for edits in designs}
    assert {design: verdict for design, verdict in verdicts.items() if not verdict.is_solved} == {}


@each_puzzle
def test_a_puzzle_starts_unsolved_with_a_run_to_watch(puzzle):
    verdict = grade(puzzle, puzzle.job)
    assert not verdict.is_solved
    assert verdict.example
    assert 3 <= len(puzzle.job.tasks) <= 8
    assert not puzzle.job.notes
    assert set(puzzle.rules) <= RULES.by_id.keys()


@each_puzzle
def test_the_words_name_what_the_claims_are_about(puzzle):
    """A line may say "those three" only of tasks that it, or a line above, has named."""
    told = ""
    for need in puzzle.needs:
        told += need.says
        for claim in need.claims:
            named = set(re.findall(r"[\w@.]+", " ".join([*claim.about, claim.circumstance])))
            for word in named & puzzle.job.tasks.keys():
                assert not puzzle.job.tasks[word].condition
                assert word in told or f"three {word.partition('_')[0]}s" in told
            assert all(f"`{word}`" in told + puzzle.story for word in named & puzzle.values.keys())


@each_puzzle
def test_the_hinted_design_needs_no_assumed_rule(puzzle):
    job = job_of(edited(puzzle.id, RIGHT[puzzle.id][0]))
    for readings in ([], ASSUMED, *([rule] for rule in ASSUMED)):
        assert set(fewest_failures(puzzle, job, readings)) == {None}, readings
    assert grade(puzzle, job).rests_on == ()


def test_a_design_that_needs_an_assumed_rule_passes_and_is_told_so():
    verdict = graded("two-keys", f"if deploy ALL_SUCCESS; {TWO_KEYS}")
    assert verdict.is_solved
    assert verdict.rests_on == ("untaken-default",)


def single_edits(job):
    for key, task in job.tasks.items():
        yield from (f"if {key} {run_if}" for run_if in RULES.run_if if run_if != task.run_if)
        has = {f"{on.task_key}:{on.outcome or ''}" for on in task.depends_on}
        for parent, other in job.tasks.items():
            for end in (f"{parent}:{outcome}" for outcome in (("true", "false") if other.condition else ("",))):
                yield f"{'cut' if end in has else 'link'} {end} {key}"


@each_puzzle
@pytest.mark.parametrize("mended", [False, True], ids=["broken", "mended"])
def test_the_grader_agrees_with_the_simulator_after_any_single_edit(puzzle, mended):
    base = RIGHT[puzzle.id][0] if mended else ""
    source, jobs = edited(puzzle.id, base), []
    for edit in single_edits(job_of(source)):
        with suppress(BadInputError):  # A cycle, which the designer refuses.
            jobs.append((edit, job_of(edited(puzzle.id, edit, source))))
    assert len(jobs) > 15
    for edit, job in jobs:
        verdict, fewest = grade(puzzle, job), fewest_failures(puzzle, job)
        assert verdict.is_solved == (set(fewest) == {None}), edit
        if verdict.met:
            assert verdict.met == tuple(count is None for count in fewest), edit
        if verdict.met and not verdict.is_solved:
            scenario = verdict.example.scenario
            assert not keeps(puzzle, puzzle.needs[verdict.about], World(job, scenario)), edit
            failures = sum(bool(script.attempts) for script in scenario.tasks.values())
            assert failures == min(count for count in fewest if count is not None), edit


CHEATS = [
    ("green-lie", "delete release_lock", "release_lock is gone"),
    ("green-lie", "rename release_lock tidy", "release_lock has been renamed to tidy"),
    ("green-lie", "delete release_lock; add release_lock -", "release_lock is no longer a Python script task"),
    ("green-lie", "switch release_lock", "release_lock is disabled"),
    ("green-lie", "kind load_invoices condition_task", "load_invoices is no longer a Notebook task"),
    ("green-lie", "kind load_invoices for_each_task", "load_invoices is no longer a Notebook task"),
    ("green-lie", "set load_invoices notebook_task.notebook_path /noop", "load_invoices now runs other code"),
    ("green-lie", "set load_invoices max_retries unlimited", "load_invoices has unlimited retries"),
    ("green-lie", "set load_invoices max_retries 5", "the run ends Succeeded with failures"),
    ("green-lie", "cut load_invoices release_lock", "release_lock starts before load_invoices has ended"),
    ("green-lie", "add outcome load_invoices; set outcome max_retries unlimited", "outcome has unlimited retries"),
    ("green-lie", "add outcome load_invoices; set outcome timeout_seconds 1", "outcome has a timeout"),
    ("green-lie", "add outcome load_invoices; set - timeout_seconds 1", "The job has a timeout"),
    ("green-lie", "add outcome load_invoices; parameter - day {{job.day}}", "would fail every task"),
    ("green-lie", "; ".join(f"add extra_{n} -" for n in range(28)), "may have 30 tasks"),
    (
        "left-behind",
        "add barrier train_model; if barrier ALL_DONE; cut train_model drop_scratch; link barrier drop_scratch",
        "When barrier fails, drop_scratch never starts",
    ),
    ("left-behind", "duplicate drop_scratch; if drop_scratch_copy ALL_FAILED", "is a copy of drop_scratch"),
    ("switched-off", "switch load_old_crm", "load_old_crm was disabled on purpose"),
    ("switched-off", "if merge_contacts ALL_DONE", "When load_new_crm fails, merge_contacts still runs"),
    ("early-reader", "link fetch_rate load_prices", "load_prices has to wait for fetch_rate"),
    ("zero-is-not-zero", "test is_balanced 0 EQUAL_TO 0", "is_balanced compares two constants"),
    ("zero-is-not-zero", "set is_balanced condition_task.right 0.0", "`gap` is `0`, close_books never starts"),
    ("zero-is-not-zero", "cut reconcile is_balanced", "is_balanced reads from reconcile but does not wait for it"),
    ("optional-step", "test should_compact yes EQUAL_TO yes", "`compact` is `no`, compact_table still runs"),
    ("optional-step", "parameter compact tidy yes", "The job parameter `compact` is gone"),
    ("no-mail", "set - on_failure oncall@example.com", "oncall@example.com gets no failure e-mail"),
    ("no-mail", f"set export_hours {MAIL}; set compute_pay on_failure x@example.com", "When compute_pay fails"),
    (
        "all-done-undone",
        "link mount unmount; test any_files {{tasks.list_files.values.files}} GREATER_THAN 1.5",
        "`files` is `1`, import_files never starts",
    ),
    ("needless-rollback", f"{ROLLBACK}; if gate ALL_DONE", "gate compares two constants"),
]


@pytest.mark.parametrize(("name", "edits", "words"), CHEATS, ids=[words for *_, words in CHEATS])
def test_a_cheat_fails_and_is_told_why(name, edits, words):
    verdict = graded(name, edits)
    assert not verdict.is_solved
    assert words in f"{verdict.remark} {verdict.example and verdict.example.sentence}"
