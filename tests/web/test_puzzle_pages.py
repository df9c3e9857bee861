"""Puzzles in the app: what is saved, what is remembered, and what stays out of sight."""

import pytest
from web.visiting import HTMX

from webapp.learn.puzzles import puzzles
from webapp.store.archive import export_archive, import_archive, read_archive
from webapp.store.database import open_database
from webapp.store.jobs import JobStore
from webapp.store.progress import ProgressStore

ENTRANCE = "/practice/puzzles/left-behind"


def entered(visitor):
    return visitor.client.get(ENTRANCE).location


def text_of(visitor, url):
    return " ".join("".join(visitor.page(url).texts).split())


def first_edit(visitor, run_if, **options):
    fields = {"do": "run-if", "task": "drop_scratch", "value": run_if, "version": 0}
    return visitor.client.post("/jobs/puzzle-left-behind/design", data=fields, **options)


@pytest.mark.parametrize("name", puzzles())
def test_a_puzzle_opens_with_a_counter_example_that_replays_and_saves_nothing(visitor, name):
    before = visitor.everything_saved()
    page = visitor.page(visitor.client.get(f"/practice/puzzles/{name}").location)
    [replay] = (attributes["href"] for _, attributes in page.elements if "data-watch" in attributes)
    assert "transport" in visitor.page(replay).values("id")
    assert "Not yet" in text_of(visitor, replay)
    assert visitor.everything_saved() == before


def test_work_in_progress_is_kept_apart_from_the_jobs(visitor):
    url = first_edit(visitor, "AT_LEAST_ONE_FAILED").location
    assert entered(visitor) == url
    assert "When nothing fails, drop_scratch never starts" in text_of(visitor, url)
    assert "Model training" not in text_of(visitor, "/")
    assert "0 of 18 puzzles solved" in text_of(visitor, "/practice")


def test_a_second_tab_does_not_overwrite_the_first(visitor):
    first_edit(visitor, "ALL_DONE")
    assert "Dagplay-Stale" in first_edit(visitor, "ALL_FAILED", headers=HTMX).headers
    assert "Solved" in text_of(visitor, entered(visitor))


def test_starting_over_can_be_undone_and_forgets_no_success(visitor):
    url = first_edit(visitor, "ALL_DONE").location
    visitor.do(url.replace("/design", "/puzzle"), "start-over")
    assert "solved before" in text_of(visitor, url)
    practice = text_of(visitor, "/practice")
    assert "1 of 18 puzzles solved" in practice
    assert "from 0 answers" in practice
    assert "Solved" in text_of(visitor, visitor.do(url, "undo"))


def test_a_solved_puzzle_travels_with_the_progress_and_is_no_answer(visitor):
    first_edit(visitor, "ALL_DONE")
    archive = read_archive("progress.json", export_archive(visitor.store, with_jobs=False))
    elsewhere = JobStore(open_database("sqlite://"))
    assert import_archive(elsewhere, archive).new_answers == 0
    assert [entry.question for entry in ProgressStore(elsewhere).log()] == ["puzzle:left-behind"]
    elsewhere.engine.dispose()


def test_a_copy_of_a_puzzle_is_an_ordinary_job(visitor):
    url = visitor.client.post("/jobs/puzzle-left-behind/copy").location
    assert "puzzle" not in visitor.page(url).values("id")
    assert visitor.send(url.replace("/design", "/puzzle"), "start-over", {}).status_code == 404
    assert visitor.client.get("/practice/puzzles/none-such").status_code == 404
