import json
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from web.test_junk import JUNK
from web.visiting import HTMX, job_with

from webapp.formats.samples import samples
from webapp.formats.source import job_of
from webapp.model.trigger import KINDS
from webapp.views.schedule.plan_actions import PLAN_ACTIONS
from webapp.views.schedule.trigger_actions import TRIGGER_ACTIONS

HOURLY = {"schedule": {"quartz_cron_expression": "0 0 * * * ?", "timezone_id": "America/New_York"}}
PLAN = {
    "from": "2027-01-04T05:00",
    "to": "2027-01-04T11:00",
    "events": [{"at": "2027-01-04T09:30", "kind": "manual_run"}],
    "mishaps": [{"run": 3, "do": "fail"}],
}
BACKFILL = {
    "start": "2026-12-01",
    "end": "2026-12-03",
    "interval": "1",
    "unit": "DAYS",
    "parameter": "day",
    "reference": "{{backfill.iso_date}}",
}


def tab(visitor, settings=HOURLY, plan=PLAN):
    task = {
        "task_key": "a",
        "notebook_task": {"notebook_path": "/a", "base_parameters": {"by": "{{job.trigger.type}}"}},
    }
    job = visitor.open({"name": "J", "parameters": [{"name": "day", "default": ""}], "tasks": [task]} | settings)
    return f"{job}/schedule?{urlencode({'plan': json.dumps(plan)} if plan else {})}"


def text(visitor, url):
    return " ".join(" ".join(visitor.page(url).texts).split())


def bars(visitor, url):
    return [each["aria-label"] for _, each in visitor.page(url).elements if "cal-bar" in each.get("class", "")]


def plan_in(url):
    return json.loads(parse_qs(urlsplit(url).query)["plan"][0])


def refusal(visitor, url, do, **fields):
    before, response = visitor.everything_saved(), visitor.send(url, do, fields, HTMX)
    assert "Dagplay-Refused" in response.headers
    assert visitor.everything_saved() == before
    return response.text


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (
            {"trigger": {"file_arrival": {"url": "/Volumes/a/b/c/"}}},
            ["Unity Catalog", "50 file-trigger", "10,000 files"],
        ),
        ({"continuous": {}}, ["AvailableNow", "needs a second job"]),
    ],
)
def test_the_editor_says_what_a_trigger_needs(visitor, settings, said):
    assert all(words in text(visitor, tab(visitor, settings)) for words in said)
    assert not any(words in text(visitor, tab(visitor)) for words in said)


@pytest.mark.parametrize("tables", [10, 11])
def test_more_than_ten_tables_need_file_events(visitor, tables):
    trigger = {"table_update": {"table_names": [f"main.raw.t{n}" for n in range(tables)], "condition": "ANY_UPDATED"}}
    assert ("10 tables needs file events" in text(visitor, tab(visitor, {"trigger": trigger}))) == (tables > 10)


def test_the_example_fails_a_run_that_is_in_view(visitor):
    monthly = {"schedule": {"quartz_cron_expression": "0 0 6 1 * ?", "timezone_id": "UTC"}}
    assert "Failed" in bars(visitor, tab(visitor, monthly, None))[-1]


def test_the_gallery_has_every_kind_of_trigger():
    triggers = (job_of(sample.source).triggering.trigger for sample in samples().values())
    assert {trigger.kind for trigger in triggers if trigger} == set(KINDS)


@pytest.mark.parametrize("name", samples())
def test_a_sample_opens_on_runs_and_all_on_it_can_be_selected(visitor, name):
    url = f"/jobs/sample-{name}/schedule"
    assert any("Succeeded" in bar for bar in bars(visitor, url))
    last_of_its_kind = {pick.partition("-")[0]: pick for pick in visitor.page(url).values("data-pick")}
    for pick in last_of_its_kind.values():
        assert f"picked-{pick}" in visitor.page(url, pick=pick).values("id")


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_trigger_starts_runs_at_once_and_can_be_undone(visitor, kind):
    url = visitor.do(tab(visitor, {}), "trigger", value=kind)
    assert "plan=" not in url
    assert any("Succeeded" in bar for bar in bars(visitor, url))
    assert "Runs start only by hand" in text(visitor, visitor.do(url, "undo"))


@pytest.mark.parametrize(
    ("kind", "box", "value", "reason"),
    [
        ("schedule", "quartz_cron_expression", "0 6 * * *", "Unix cron"),
        ("schedule", "timezone_id", "Europe/Londn", "Europe/London"),
        ("file_arrival", "url", "/Volumes/a/*.csv", "wildcards"),
        ("file_arrival", "wait_after_last_change_seconds", "30", "60 or more"),
        ("table_update", "table_names", "\n".join(f"a.b.t{n}" for n in range(26)), "25"),
    ],
)
def test_what_the_platform_refuses_is_refused(visitor, kind, box, value, reason):
    url = visitor.do(tab(visitor, {}), "trigger", value=kind)
    assert reason in refusal(visitor, url, "trigger-field", box=box, value=value)


def test_a_broken_trigger_is_flagged_and_can_be_mended_a_field_at_a_time(visitor):
    url = tab(visitor, {"schedule": {"quartz_cron_expression": "soon", "timezone_id": "Mars"}})
    url = visitor.do(url, "trigger-field", box="quartz_cron_expression", value="0 0 * * * ?")
    assert ("“Mars” is not a time zone" in text(visitor, url), bars(visitor, url)) == (True, [])
    assert bars(visitor, visitor.do(url, "trigger-field", box="timezone_id", value="UTC"))


def test_pausing_stops_the_runs_but_a_job_that_comes_paused_is_shown_resumed(visitor):
    paused = visitor.do(tab(visitor, plan=None), "pause", value="true")
    assert "No runs" in text(visitor, paused)
    assert any("Succeeded" in bar for bar in bars(visitor, paused.partition("?")[0]))


def test_a_continuous_job_with_dependencies_is_flagged(visitor):
    url = visitor.do(f"{visitor.open(job_with())}/schedule", "trigger", value="continuous")
    assert "cannot have dependencies" in text(visitor, url)


def test_a_slow_run_queues_the_next_or_skips_it(visitor):
    url = visitor.do(tab(visitor), "change-run", run=1, how="duration", value="90m")
    assert "Run 2: Queued, 01:00 to 01:30" in bars(visitor, url)
    assert "Run 2: Skipped, 01:00" in bars(visitor, visitor.do(url, "queue"))
    assert "Run 2: Succeeded, 01:00 to 01:01" in bars(visitor, visitor.do(url, "ceiling", value="2"))
    assert "Run 2: Succeeded, 06:00 to 06:01" in bars(visitor, f"{url}&utc=true")


def test_a_failure_stays_with_its_run_when_others_come_before_it(visitor):
    url = visitor.do(tab(visitor), "add-event", what="manual_run SUCCESS ", at="2027-01-04 00:30")
    assert [bar for bar in bars(visitor, url) if "Failed" in bar] == ["Run 4: Failed, 02:00 to 02:01"]
    assert plan_in(visitor.do(url, "step", way="back"))["mishaps"] == [{"run": 10, "do": "fail"}]


def test_one_run_of_several_that_fail_can_be_mended(visitor):
    url = tab(visitor, plan=PLAN | {"mishaps": [{"run": 1, "through": 4, "do": "fail"}]})
    assert plan_in(visitor.do(url, "change-run", run=2, how="fail"))["mishaps"] == [
        {"run": 1, "do": "fail"},
        {"run": 3, "through": 4, "do": "fail"},
    ]


def test_the_next_clock_change_is_marked_and_skips_the_hour(visitor):
    url = visitor.do(tab(visitor, plan={"from": PLAN["from"], "to": PLAN["to"]}), "clock-change")
    assert "Clocks go forward: 02:00 to 03:00" in text(visitor, url)
    assert [bar[-5:] for bar in bars(visitor, url)] == ["23:01", "00:01", "01:01", "03:01", "04:01", "05:01"]


def test_a_run_opens_as_a_replay_with_its_trigger_and_the_way_back(visitor):
    page = visitor.page(tab(visitor))
    link = next(each["href"] for _, each in page.elements if each.get("aria-label") == "Replay run 3")
    assert "periodic" in text(visitor, f"{link}&task=a")
    back = next(href for href in visitor.page(link).values("href") if "/schedule" in href)
    assert plan_in(back) == PLAN


def test_a_backfill_shows_each_value_and_is_refused_past_100(visitor):
    url = tab(visitor, {}, {"from": PLAN["from"], "to": PLAN["to"]})
    shown = visitor.page(visitor.do(url, "backfill", **BACKFILL)).texts
    assert [each for each in shown if each.startswith("2026-12-")] == ["2026-12-01", "2026-12-02", "2026-12-03"]
    assert "100 runs" in text(visitor, visitor.do(url, "backfill", **BACKFILL | {"end": "2027-03-10"}))
    assert "101 runs" in refusal(visitor, url, "backfill", **BACKFILL | {"end": "2027-03-11"})


def test_five_weeks_of_a_five_minute_schedule_make_a_small_page_that_zooms_in(visitor):
    often = {"schedule": {"quartz_cron_expression": "0 0/5 * * * ?", "timezone_id": "UTC"}}
    url = visitor.do(tab(visitor, often, {"from": "2027-01-04", "to": "2027-01-05"}), "zoom", value=35 * 86400)
    assert "10,080 runs" in text(visitor, url)
    assert len(visitor.client.get(url, headers=HTMX).data) < 120_000
    for _ in range(2):
        url = next(each["href"] for _, each in visitor.page(url).elements if each.get("class") == "cal-cell")
    assert len(bars(visitor, url)) == 12


def test_a_cron_expression_is_read_as_it_is_typed(visitor):
    url = tab(visitor).partition("?")[0] + "/cron"
    assert "At 09:15" in " ".join(visitor.page(url, cron="0 15 9 * * ?").texts)
    assert "Unix cron" in " ".join(visitor.page(url, cron="15 9 * * *").texts)


def test_names_stay_text(visitor):
    hostile = "<script>\"'</script>"
    url = tab(visitor, {"trigger": {"table_update": {"table_names": [hostile]}}}, None)
    for pick in ("", "event-0", "run-1"):
        page = visitor.client.get(url, query_string={"pick": pick}).text
        assert "&lt;script&gt;" in page
        assert "<script>" not in page


FIELDS = {
    "reading": {"rule": "same-instant"},
    "trigger": {"value": "periodic"},
    "trigger-field": {"trigger": "0", "box": "quartz_cron_expression", "value": "0 0 6 * * ?"},
    "pause": {"trigger": "0", "value": "true"},
    "ceiling": {"value": "2"},
    "queue": {"value": "true"},
    "add-event": {"what": "pause SUCCESS ", "at": "2027-01-04 01:30"},
    "move-event": {"event": "0", "by": "-60"},
    "remove-event": {"event": "0"},
    "duration": {"value": "5m"},
    "change-run": {"run": "1", "how": "duration", "value": "5m"},
    "remove-mishap": {"mishap": "0"},
    "step": {"way": "next"},
    "zoom": {"value": "3600"},
    "go-to-day": {"value": "2027-05-01"},
    "backfill": BACKFILL,
}
MORE_JUNK = (*JUNK, "0", "1970-01-01", "2199-12-31", "9999-12-31", "999999999")


GRAPH = {"platform": "snowflake", "schedule": "USING CRON 0 * * * * UTC"}
GRAPH_FIELDS = {
    "trigger": {"value": "periodic"},
    "trigger-field": {"trigger": "0", "box": "cron", "value": "0 6 * * *"},
    "pause": {"trigger": "0", "value": "true"},
    "overlap": {"value": "ALLOW_ALL_OVERLAP"},
    "failures": {"value": "3"},
}


@pytest.mark.parametrize(
    ("do", "is_graph"),
    [(do, False) for do in (*TRIGGER_ACTIONS, *PLAN_ACTIONS) if do in FIELDS or do not in GRAPH_FIELDS]
    + [(do, True) for do in GRAPH_FIELDS],
)
def test_an_action_with_junk_fields(visitor, do, is_graph):
    if is_graph:
        url, sound = visitor.open(GRAPH | {"tasks": [{"task_key": "ROOT"}]}) + "/schedule", GRAPH_FIELDS[do]
    else:
        url, sound = tab(visitor), FIELDS.get(do, {})
    visitor.do(url, do, **sound)
    visitor.do(url, "undo")
    forms = [{}, *(sound | {name: junk} for name in sound for junk in MORE_JUNK)]
    assert [form for form in forms if visitor.send(url, do, form, HTMX).status_code >= 500] == []


@pytest.mark.parametrize("name", ["plan", "since", "until", "utc", "pick", "row", "mode", "cron", "zone"])
def test_a_page_with_a_junk_query(visitor, name):
    url = tab(visitor).partition("?")[0] + ("/cron" if name in ("cron", "zone") else "")
    junk = (*MORE_JUNK, "run-0", "run-999", "wait-²", "{}", '{"from": "2027-01-02", "to": "2027-01-01"}')
    sound = {"cron": "0 0 * * * ?"}
    assert [
        each for each in junk if visitor.client.get(url, query_string=sound | {name: each}).status_code >= 500
    ] == []


@pytest.mark.parametrize(
    "period", [("1970-01-01", "1970-01-02"), ("2199-12-30", "2199-12-31"), ("2027-01-02", "2027-01-02")], ids=str
)
def test_moving_about_at_the_ends_of_time(visitor, period):
    url = tab(visitor, plan=dict(zip(("from", "to"), period, strict=True)))
    moves = [("step", "back"), ("step", "next"), ("zoom", "in"), ("zoom", "out"), ("clock-change", "")]
    assert [move for move in moves if visitor.send(url, move[0], {"way": move[1]}, HTMX).status_code >= 500] == []


def test_an_assumed_rule_is_switched_from_its_note_and_back_from_its_chip(visitor):
    plan = {
        "from": "2027-01-04T05:00",
        "to": "2027-01-04T06:00",
        "events": [{"at": "2027-01-04T05:10", "kind": "new_file"}],
    }
    url = tab(visitor, {"trigger": {"file_arrival": {"url": "/Volumes/a/b/c/"}}}, plan)
    assert "look-delay" in visitor.page(url).values("value")
    assert "Started Mon 4 Jan, 05:10" in text(visitor, f"{url}&pick=run-1")
    other = visitor.do(url, "reading", rule="look-delay")
    assert "Started Mon 4 Jan, 05:11" in text(visitor, f"{other}&pick=run-1")
    assert "Other reading:" in text(visitor, other)
    assert "Changes are seen at once" in text(visitor, url)
    assert "Changes are seen at once" not in text(visitor, other)
    assert bars(visitor, visitor.do(other, "reading", rule="look-delay")) == bars(visitor, url)
    assert "is not an Assumed rule" in refusal(visitor, url, "reading", rule="backfill")


def test_the_values_of_a_backfill_follow_the_reading_of_their_digits(visitor):
    url = visitor.do(tab(visitor), "backfill", **BACKFILL | {"reference": "day-{{backfill.day}}"})
    assert "day-1 " in text(visitor, url)
    assert "day-01 " in text(visitor, visitor.do(url, "reading", rule="time-digits"))


def test_a_value_chosen_for_the_user_has_no_grade(visitor):
    condition = {"op": "EQUAL_TO", "left": "{{tasks.a.values.x}}", "right": "1"}
    tasks = [{"task_key": "a"}, {"task_key": "b", "depends_on": [{"task_key": "a"}], "condition_task": condition}]
    _, said, after = text(visitor, tab(visitor, HOURLY | {"tasks": tasks})).partition("A replay says which.")
    assert said
    assert not after.lstrip().startswith(("Documented", "Assumed"))
