"""Writing Snowflake's SQL, and reading it back."""

import json

import pytest
from formats.test_snowflake_scripts import BODIES, GRAPH_OBJECT, ORDERS, ROOT
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sqlglot import TokenType, tokenize

from webapp.formats.graph_edits import Draft
from webapp.formats.opening import open_uploads
from webapp.formats.platforms.snowflake.exporting import exported, unwritten
from webapp.formats.platforms.snowflake.importing import imported
from webapp.formats.source import job_of
from webapp.model.errors import BadInputError


def opened(text, name="a.sql"):
    [source] = open_uploads({name: text.encode()}).sources
    return job_of(source)


def drawn(*tasks, **more):
    return opened(json.dumps({"platform": "snowflake", "tasks": tasks, **more}, ensure_ascii=False), "a.json")


def after(*keys):
    return {"depends_on": [{"task_key": key} for key in keys]}


SCRIPTS = [
    ORDERS,
    GRAPH_OBJECT,
    *(f"CREATE TASK r AS {body}\n;" for body in BODIES),
    f"{ROOT}CREATE TASK f AS SELECT 1; CREATE TASK GRAPH g ROOTS = (r) FINALIZER = f; ALTER TASK r SUSPEND",
    "USE DATABASE d; CREATE TASK r USER_TASK_TIMEOUT_MS = 1500 SUSPEND_TASK_AFTER_NUM_FAILURES = 0 AS SELECT 1",
    """CREATE TASK {{db}}.s.t_&{env} WITH TAG (a = 'b') SCHEDULE = $every USER_TASK_TIMEOUT_MS = 7200000
       ALLOW_OVERLAPPING_EXECUTION = TRUE EXECUTE AS USER etl COMMENT = 'a\\\\b ''c''' AS SELECT 1;
       CREATE TASK "select" USER_TASK_TIMEOUT_MS = 0 AFTER t_&{env}
       WHEN (1 = 1 -- one
         OR 2 = 2) AND SYSTEM$PREDECESSORS_STATE('ALL_SUCCEEDED') AS SELECT 1;
       ALTER TASK "select" SUSPEND""",
    """ALTER TASK old ADD AFTER top; ALTER TASK old MODIFY AS CALL p(); ALTER TASK old SET TAG a = 'b';
       ALTER TASK old MODIFY WHEN TRUE; ALTER TASK top SET SCHEDULE = '1 H'; CREATE TASK new AFTER old AS SELECT 1""",
]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script[:40])
def test_a_script_comes_back_the_same(script):
    first = opened(script)
    assert first.settings["tasks"] == imported("a.sql", script)[0].settings["tasks"], "its job file is exact"
    second = opened(exported(first))
    assert {task.key: task.settings for task in second.tasks.values()} == {
        task.key: task.settings for task in first.tasks.values()
    }
    assert second.settings | {"tasks": []} == first.settings | {"tasks": []}


def test_what_belongs_to_a_graph_object_is_not_put_on_its_tasks():
    tasks, graph = exported(opened(GRAPH_OBJECT)).split("CREATE OR REPLACE TASK GRAPH")
    for clause in ("SCHEDULE", "CONFIG", "FINALIZE", "WAREHOUSE"):
        assert (clause in tasks, clause in graph) == (False, True)
    assert graph.endswith("ALTER TASK GRAPH NIGHTLY COMMIT;\nALTER TASK GRAPH NIGHTLY RESUME;\n")


def test_a_drawn_graph():
    job = drawn(
        {
            "task_key": "join",
            **after("A", "ORDER"),
            "run_if": "ALL_DONE",
            "when": "1 = 1 OR FALSE",
            "body": "CALL p();",
        },
        {"task_key": "LAST", "finalizer": True, "body": "SELECT 1 -- done"},
        {"task_key": "A", **after("ORDER"), "disabled": True, "timeout_seconds": 90, "body": "CALL a(); CALL b('x')"},
        {"task_key": "ORDER", "properties": {"warehouse": "ETL", "QUERY_TAG": "it's; here"}},
        name="Two\nlines",
        schedule="5 MINUTES",
        timeout_seconds=600,
    )
    assert exported(job) == (
        '-- Two\n-- lines\nALTER TASK IF EXISTS "ORDER" SUSPEND;\n\n'
        "CREATE OR REPLACE TASK \"ORDER\"\n  WAREHOUSE = ETL\n  QUERY_TAG = 'it''s; here'\n  SCHEDULE = '5 MINUTES'\n"
        "  USER_TASK_TIMEOUT_MS = 600000\nAS\nSELECT 1 /* Put the task's SQL here. */;\n\n"
        'CREATE OR REPLACE TASK LAST\n  FINALIZE = "ORDER"\nAS\nSELECT 1 -- done\n;\n\n'
        'CREATE OR REPLACE TASK A\n  USER_TASK_TIMEOUT_MS = 90000\n  AFTER "ORDER"\nAS\n'
        "EXECUTE IMMEDIATE 'BEGIN\nCALL a(); CALL b(''x'')\n;\nEND';\n\n"
        'CREATE OR REPLACE TASK "join"\n  AFTER A, "ORDER"\n'
        "  WHEN SYSTEM$PREDECESSORS_STATE('ALL_DONE') AND (1 = 1 OR FALSE)\nAS\nCALL p();\n\n"
        'ALTER TASK LAST RESUME;\nALTER TASK A SUSPEND;\nALTER TASK "join" RESUME;\nALTER TASK "ORDER" RESUME;\n'
    )
    assert unwritten(job) == ["ORDER: fill in `body`. Until then it is `SELECT 1`."]


def test_a_jinja_comment_hides_no_statement():
    assert "AS\nEXECUTE IMMEDIATE '" in exported(drawn({"task_key": "A", "body": "SELECT 1 {# ; DROP TABLE t #}"}))


def test_a_template_is_named_as_something_to_fill_in():
    assert unwritten(opened(ORDERS)) == ["Render its templates, or put values in their place: {{ warehouse }}."]


def test_a_root_with_no_schedule_is_not_resumed():
    assert exported(opened(ROOT)).endswith("\n-- EXECUTE TASK R;\n")
    assert "RESUME;" not in exported(opened(ROOT))


def test_a_task_that_the_script_only_named_is_never_replaced():
    script = exported(opened("CREATE TASK c AFTER theirs AS SELECT 1"))
    assert script.count("CREATE") == 1


def test_what_snowflake_would_refuse_or_cannot_say_is_named():
    job = drawn({"task_key": "A", "timeout_seconds": 60}, {"task_key": "B"}, schedule="1 DAY")
    said = " ".join(unwritten(job))
    assert all(part in said for part in ("exactly one root", "is not a schedule", "A: its own timeout is left out"))


@pytest.mark.parametrize("properties", [{"A = 1 AS DROP TABLE t; --": "1"}, {"AS": "1"}, ["WAREHOUSE"]])
def test_a_property_needs_a_name(properties):
    with pytest.raises(BadInputError, match="`properties` of “A”"):
        exported(drawn({"task_key": "A", "properties": properties}))


PIECES = [
    *"'\"\\;\n\t ()$&.,aZ_9é表", "$$", "--", "//", "/*", "*/", "{{", "}}", "{%", "%}", "<%", "%>", "{#", "#}",
    " BEGIN ", " END", " CASE ", " DECLARE ", " AS ", "\nDROP TASK R", "; DROP TABLE t",
    "@", "!x", "&x", "<x>", "file://",
]  # fmt: skip
HOSTILE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


@st.composite
def graphs(draw):
    keys = draw(st.lists(HOSTILE, min_size=1, max_size=4, unique=True))
    tasks = []
    for n, key in enumerate(keys):
        task = {"task_key": key, "description": draw(HOSTILE), "body": draw(HOSTILE), "disabled": draw(st.booleans())}
        task["properties"] = {"QUERY_TAG": draw(HOSTILE)}
        if n:
            task |= after(*draw(st.lists(st.sampled_from(keys[:n]), min_size=1, unique=True)))
            task["run_if"] = draw(st.sampled_from([None, "ALL_DONE", "ALL_SUCCEEDED"]))
            task["when"] = draw(st.sampled_from([None, "TRUE", "1 = 1 OR 'a;' = 'b'", "(TRUE) AND TRUE"]))
        tasks.append(task)
    return drawn(*tasks, name=draw(HOSTILE), description=draw(HOSTILE), schema=draw(HOSTILE))


@settings(max_examples=150, deadline=None)
@given(graphs())
def test_no_text_leaves_its_place(job):
    script = exported(job)
    back = opened(script)
    for name in ("depends_on", "run_if", "disabled", "when"):
        assert [getattr(task, name) for task in back.tasks.values()] == [getattr(t, name) for t in job.tasks.values()]
    assert [(key, task.settings["description"]) for key, task in back.tasks.items()] == [
        (key, task.settings["description"]) for key, task in job.tasks.items()
    ]
    assert not any("not part of the job" in note for note in back.notes)
    assert opened(exported(back)).settings == back.settings


@settings(max_examples=300, deadline=None, derandomize=True)
@given(HOSTILE, HOSTILE, HOSTILE)
@example("A", "1", "!x--")
@example("A", "1", "{{ /* }}")
def test_another_tokenizer_finds_no_more_statements(key, value, body):
    # sqlglot nests comments, takes {# #} for one, knows no blocks, and has its own way with paths.
    body = body.replace("file://", "").replace("@", "")
    body = body.replace("/*", "", body.count("/*") - 1).replace("{#", "").replace("BEGIN", "").replace("DECLARE", "")
    script = exported(drawn({"task_key": key, "properties": {"QUERY_TAG": value}, "body": f"SELECT {body}"}))
    assert [token.token_type for token in tokenize(script, "snowflake")].count(TokenType.SEMICOLON) == 2


def test_of_two_roots_the_one_that_the_script_creates_keeps_the_schedule_and_the_finalizer():
    job = opened(
        "CREATE TASK r SCHEDULE = '1 H' AS SELECT 1; CREATE TASK c AFTER r, other AS SELECT 1;"
        "CREATE TASK f FINALIZE = r AS SELECT 1"
    )
    assert "TASK R\n  SCHEDULE = '1 H'" in exported(job)
    assert opened(exported(job)).settings == job.settings


def test_a_copy_of_a_task_that_is_defined_elsewhere_is_created():
    draft = Draft(opened("ALTER TASK old ADD AFTER r; CREATE TASK r AS SELECT 1"))
    draft.duplicate("OLD")
    assert "CREATE OR REPLACE TASK OLD_COPY" in exported(drawn(*draft.settings["tasks"]))
