"""Times, nested data, and scenarios that follow their job."""

import pytest
from formats.editing import job_in

from webapp.formats.scenarios import scenario_from_text
from webapp.model.errors import BadInputError
from webapp.model.fitting import fitted, following
from webapp.model.nested import put
from webapp.model.times import clock, read_seconds, span


@pytest.mark.parametrize("seconds", [0, 59, 60, 90, 3600, 3725, 200_000])
def test_a_written_time_reads_back(seconds):
    assert read_seconds(span(seconds)) == read_seconds(clock(seconds)) == seconds


@pytest.mark.parametrize(("text", "seconds"), [("90", 90), (" 1.5 MIN ", 90), ("1d", 86400), ("1m30", 90)])
def test_times_as_people_type_them(text, seconds):
    assert read_seconds(text) == seconds


@pytest.mark.parametrize("text", ["", "soon", "-5", "1,5", "1e3", "nan", "999999999999h"])
def test_what_is_not_a_time_is_refused(text):
    with pytest.raises(BadInputError, match=f"“{text}”"):
        read_seconds(text)


@pytest.mark.parametrize(
    ("path", "value", "result"),
    [
        (("b", "c"), 2, {"a": {"list": [1]}, "b": {"c": 2}}),
        (("a", "list", 0), None, {}),
        (("a", "list", -2), None, {"a": {"list": [1]}}),
        (("a", "list", "key"), 2, {"a": {"list": {"key": 2}}}),
    ],
)
def test_put_makes_the_way_and_clears_it(path, value, result):
    data = {"a": {"list": [1]}}
    put(data, path, value)
    assert data == result


def job(*keys):
    return job_in("tasks:\n" + "".join(f"- task_key: {key}\n" for key in keys))


def about(key):
    script = f"tasks: {{{key}: {{duration: 5}}}}"
    lines = [f"only: [+{key}]", f"disable: [{key}]", script, f"repairs: [{{{script}, rerun: [{key}]}}]"]
    return scenario_from_text("s", "\n".join([*lines, f"interventions: [{{after_step: 1, task: {key}, do: fail}}]"]))


def test_a_scenario_follows_a_rename_but_not_a_deletion():
    assert following(about("a"), job("a", "b"), job("z", "b")) == about("z")
    assert following(about("a"), job("a", "b"), job("b")) == about("a")


def test_a_scenario_loses_only_what_the_job_has_no_place_for():
    assert fitted(about("a"), job("a", "b")) == about("a")
    assert fitted(about("a"), job("b", "c")) == scenario_from_text("s", "repairs: [{}]")
