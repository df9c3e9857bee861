"""Real runs in the history, and on every page that reads a run."""

import re

from recorded.records import entry, read, record, repaired

from webapp.store.recorded import import_run
from webapp.store.runs import RunStore

MARKUP = "<img src=x>"


def opened(visitor, data):
    return "/jobs/{}/runs/{}".format(*import_run(visitor.store, read(data)))


def text(visitor, url, **query):
    return " ".join("".join(visitor.page(url, **query).texts).split())


def two_tasks(run_id, *attempts):
    tasks = [entry("a", state, 10 * n, 10 * n + 9, attempt_number=n) for n, state in enumerate(attempts)]
    return record("SUCCESS", 60, *tasks, entry("b", "SUCCESS", 50, 60, "a", message=MARKUP), run_id=run_id)


def test_runs_gather_under_their_job_and_none_is_kept_twice(visitor):
    records = two_tasks(1, "SUCCESS"), two_tasks(2, "FAILED", "SUCCESS"), two_tasks(1, "SUCCESS")
    first, second, again = (import_run(visitor.store, read(data)) for data in records)
    assert (again, second[0]) == (first, first[0])
    assert RunStore(visitor.store, first[0]).count() == 2
    assert import_run(visitor.store, read(repaired()))[0] != first[0]


def test_a_later_record_replaces_one_of_a_run_in_progress(visitor):
    going = opened(visitor, record("RUNNING", None, entry("a", "RUNNING", 0, None)))
    assert "Not ended yet" in text(visitor, going.rpartition("/")[0])
    assert "for ever" not in text(visitor, going)
    assert opened(visitor, record("FAILED", 9, entry("a", "FAILED", 0, 9))) == going
    assert "a failed" in text(visitor, going)


def test_no_moment_of_a_real_run_blames_the_user(visitor):
    run = opened(visitor, repaired())
    for step in range(19):
        for task, panel in (("clean", "events"), ("publish", "list"), ("", "timeline")):
            shown = text(visitor, run, step=step, task=task, panel=panel)
            assert not any(words in shown for words in ("you made", "no retries", "No failure notification"))
    assert "Recorded" in text(visitor, run, step=6, task="clean")


def test_history_and_comparison_mark_disagreements_and_keep_messages_as_text(visitor):
    runs = [opened(visitor, data) for data in (two_tasks(1, "SUCCESS"), two_tasks(2, "FAILED"))]
    job = runs[0].partition("/runs/")[0]
    assert "2 steps not as the rules say" in text(visitor, f"{job}/runs")
    assert "Real run 2, as recorded" in text(visitor, f"{job}/compare", run=[run.rpartition("/")[2] for run in runs])
    assert MARKUP in text(visitor, runs[1], task="b", panel="events")
    assert MARKUP not in visitor.client.get(f"{runs[1]}?task=b&panel=events").text


def test_a_shared_real_run_explains_itself_without_the_platforms_messages(visitor):
    stats = {"task_run_stats": {"failed_iterations": 1}, "error_message_stats": [{"error_message": "hunter2"}]}
    loop = {"inputs": "[1]", "task": {"task_key": "one"}, "stats": stats}
    tasks = entry("a", "FAILED", 0, 9, message="hunter2"), entry("b", "FAILED", 0, 9, for_each_task=loop)
    run = opened(visitor, record("FAILED", 9, *tasks, message="hunter2"))
    assert all(f"{words} “hunter2”" in text(visitor, run, panel="events") for words in ("says:", "errors:"))
    dialog = visitor.client.get(f"{run}/share").text
    assert "error messages are left out" in dialog
    code = re.search(r"/shared/([\w-]+)", dialog)[1]
    assert "hunter2" not in visitor.client.get(f"{run}/share?file").text
    for url in (f"/shared/{code}", f"/embed/{code}", f"{run}/offline.html"):
        shown = visitor.client.get(url).text
        assert ("failed after" in shown, "hunter2" in shown) == (True, False), url


def test_a_real_run_is_neither_repaired_nor_made_a_question(visitor):
    run = opened(visitor, record("FAILED", 9, entry("a", "FAILED", 0, 9), entry("b", "UPSTREAM_FAILED", 9, 9, "a")))
    before, shown = visitor.everything_saved(), text(visitor, run)
    assert "Repair run" not in shown
    assert "Make a question" not in visitor.page(run).values("aria-label")
    assert "stays as it was recorded" in visitor.send(run, "repair", {}).text
    assert "needs a simulated run" in visitor.client.post(f"{run}/question").text
    assert visitor.everything_saved() == before


def test_a_what_if_goes_to_a_job_that_can_repeat_the_run(visitor):
    plain, retried = (opened(visitor, data) for data in (two_tasks(1, "SUCCESS"), two_tasks(2, "FAILED", "SUCCESS")))
    job = plain.partition("/runs/")[0]
    assert visitor.client.post(f"{plain}/what-if").location.startswith(f"{job}/replay?")
    forked = visitor.client.post(f"{retried}/what-if").location
    assert "The run ended Succeeded, because" in text(visitor, forked)
