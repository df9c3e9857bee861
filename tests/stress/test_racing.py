"""Tabs that act at the same instant."""

import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from stress.hunting import SCALE
from web.visiting import HTMX, Page

TESTS = Path(__file__).parents[1]
TABS = 4


def at_once(visitor, act):
    """What `act` gives in each tab."""
    barrier = threading.Barrier(TABS)

    def in_tab(number):
        client = visitor.client.application.test_client()
        barrier.wait()
        return act(client, number)

    with ThreadPoolExecutor(TABS) as threads:
        return list(threads.map(in_tab, range(TABS)))


@pytest.mark.parametrize(
    "path", ["formats/airflow_files/orders-v2.json", "recorded/repaired.json", "store/released/0.2.0/link.txt"]
)
def test_a_file_that_is_opened_in_several_tabs_gives_one_job(arrive, database_url, path):
    visitor, content = arrive(database_url), (TESTS / path).read_bytes()

    def open_it(client, _):
        return client.post("/jobs/open", data={"file": (io.BytesIO(content), Path(path).name)}).location

    for _ in range(3 * SCALE):
        landings = at_once(visitor, open_it)
        [job] = [job for job in visitor.store.listing() if not job.deleted]
        assert len(set(landings)) == 1
        assert job.id in landings[0]
        visitor.store.set_deleted(job.id, True)


def test_of_racing_edits_the_job_holds_just_those_that_were_acknowledged(arrive, database_url):
    visitor = arrive(database_url)
    job = visitor.open({"tasks": [{"task_key": "a"}]})

    def edit(client, tab):
        made, version = [], 1
        for number in range(6 * SCALE):
            name = f"p{tab}_{number}"
            form = {"do": "parameter", "of": "job", "name": name, "value": "1", "version": version}
            response = client.post(f"{job}/design", data=form, headers=HTMX)
            assert "Dagplay-Refused" not in response.headers
            made += [] if "Dagplay-Stale" in response.headers else [name]
            [version] = set(Page(response).values("data-version"))
        return made

    made = [name for names in at_once(visitor, edit) for name in names]
    assert 1 < len(made) < TABS * 6 * SCALE
    assert sorted(each["name"] for each in visitor.client.get(f"{job}/job.json").json["parameters"]) == sorted(made)
    for _ in made:
        visitor.do(f"{job}/design", "undo")
    assert visitor.client.get(f"{job}/job.json").json == {"tasks": [{"task_key": "a"}]}


def test_racing_runs_are_all_kept_and_numbered_in_turn(arrive, database_url):
    visitor = arrive(database_url)
    job = visitor.open({"tasks": [{"task_key": "a"}]})

    def run(client, tab):
        scenario = json.dumps({"tasks": {"a": {"duration": tab + 1}}})
        assert client.post(f"{job}/replay", query_string={"scenario": scenario}, data={"do": "run"}).status_code == 303

    at_once(visitor, run)
    assert sorted(row.number for row in visitor.everything_saved()["runs"]) == list(range(1, TABS + 1))
