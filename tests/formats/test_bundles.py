"""What a bundle's files mean together: targets, overrides and variables."""

import pytest
from formats.bundles import AUDIT, ORDERS, ROOT, SHOP, opened, source_in
from formats.editing import job_in, source_of
from msgspec.structs import replace

from webapp.formats.source import identity_of, job_of, lines_of, linked_job_of, locate, targets_of, trimmed
from webapp.model.errors import BadInputError


def one_file(job, variables="{}", override="{}", target_variables="{}"):
    return {
        "databricks.yml": f"variables: {variables}\nresources: {{jobs: {{j: {job}}}}}\n"
        f"targets: {{t: {{variables: {target_variables}, resources: {{jobs: {{j: {override}}}}}}}}}\n"
    }


def job_from(*arguments, **options):
    return job_of(source_in(one_file(*arguments, **options), job="j"))


def test_the_default_target_applies_and_settings_keep_their_variables():
    shop = opened(SHOP)
    assert [(source.job, source.target) for source in shop.sources] == [("audit", "dev"), ("orders", "dev")]
    assert (shop.bundle, shop.problems, shop.sources[0].files[0].path) == ("shop", [], "databricks.yml")
    job = job_of(shop.sources[1])
    assert (job.name, job.tasks["extract"].max_retries, job.notes) == ("Orders in shop_dev", 1, ())
    assert job.settings["name"] == "Orders in ${var.catalog}"
    assert job.tasks["extract"].settings["max_retries"] == "${var.retries}"


def test_a_target_merges_tasks_and_parameters_by_key():
    job = job_of(source_in(SHOP, "prod"))
    load = job.tasks["load"]
    assert job.parents == {"extract": [], "load": ["extract"], "check": ["load"], "publish": ["load"]}
    assert (load.run_if, load.timeout, load.kind) == ("ALL_DONE", 600, "notebook_task")
    assert (job.parameters, job.tasks["extract"].max_retries) == ({"mode": "full"}, 3)


def test_clusters_merge_by_key_other_lists_are_joined_and_null_changes_nothing():
    job = job_from(
        "{job_clusters: [{job_cluster_key: c, new_cluster: {a: 1, b: 1}}], environments: [{environment_key: e}], "
        "tasks: [{task_key: x}, {task_key: y}, {task_key: a, max_retries: 2, depends_on: [{task_key: x}], "
        "spark_python_task: {python_file: f, parameters: [p]}}]}",
        override="{job_clusters: [{job_cluster_key: c, new_cluster: {b: 2}}], environments: [{environment_key: e}], "
        "tasks: [{task_key: a, max_retries: null, depends_on: [{task_key: y}], spark_python_task: {parameters: [q]}}]}",
    )
    assert job.settings["job_clusters"] == [{"job_cluster_key": "c", "new_cluster": {"a": 1, "b": 2}}]
    assert len(job.settings["environments"]) == 2
    assert (job.parents["a"], job.tasks["a"].parameters, job.tasks["a"].max_retries) == (["x", "y"], ("p", "q"), 2)


def test_later_files_override_earlier_ones_in_the_order_of_the_patterns():
    def override(retries):
        return f"targets: {{t: {{resources: {{jobs: {{j: {{tasks: [{{task_key: a, max_retries: {retries}}}]}}}}}}}}}}"

    root = "include: [z.yml, '*.yml']\nresources: {jobs: {j: {tasks: [{task_key: a}]}}}"
    source = source_in(
        {"z.yml": override(1), "b.yml": override(2), "a.yml": override(3), "databricks.yml": root}, job="j"
    )
    assert [file.path for file in source.files] == ["databricks.yml", "z.yml", "a.yml", "b.yml"]
    assert job_of(source).tasks["a"].max_retries == 2


@pytest.mark.parametrize(
    ("targets", "chosen"),
    [
        ("targets: {a: {}}", "a"),
        ("targets: {a: {}, b: {}}", ""),
        ("targets: {a: {default: false}, b: {default: true}}", "b"),
        ("targets: {a: {default: true}, b: {default: true}}", ""),
        ("environments: {a: {}, b: {default: true}}", "b"),
    ],
)
def test_which_target_is_the_default(targets, chosen):
    assert opened({"databricks.yml": f"{targets}\n{AUDIT}"}).sources[0].target == chosen


def test_a_job_of_one_target_is_reachable_and_not_offered_in_others():
    files = SHOP | {
        "resources/extra.yml": "targets: {prod: {resources: {jobs: {extra: {tasks: [{task_key: a, x_task: {}}]}}}}}"
    }
    extra = source_in(files, job="extra")
    assert (extra.target, targets_of(extra), targets_of(source_in(files))) == ("prod", ["prod"], ["dev", "prod"])
    assert "extra" not in [source.job for source in opened(files, "dev").sources]
    with pytest.raises(BadInputError, match="not in the target “dev”, only in: prod"):
        job_of(replace(extra, target="dev"))


def test_an_override_whose_job_is_in_a_broken_file_is_not_taken_for_the_job():
    files = SHOP | {
        "databricks.yml": ROOT.partition("            - task_key: publish")[0],
        "resources/orders.yml": "a: [",
    }
    shop = opened(files, "prod")
    assert [source.job for source in shop.sources] == ["audit"]
    assert "This overrides the job “orders”" in shop.problems[1]


def test_an_unknown_target_or_job_is_refused():
    with pytest.raises(BadInputError, match=r"no target “prd” here. Did you mean “prod”"):
        opened(SHOP, "prd")
    with pytest.raises(BadInputError, match=r"no job “order” here. Did you mean “orders”"):
        locate(replace(source_in(SHOP), job="order"))
    with pytest.raises(BadInputError, match=r"no longer in job.yml"):
        locate(source_of("tasks: [{task_key: a}]", "1"))


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        ("databricks.yml", "run_if: ALL_DONE", "run_if: ALL_DON", "databricks.yml, line 26: `run_if` cannot be"),
        (
            "databricks.yml",
            "  - task_key: load\n              note",
            "  - task_key: x\n              note",
            "databricks.yml, line 30: “publish” depends on “x”",
        ),
        (
            "databricks.yml",
            "task_key: publish",
            "task_key: load",
            "databricks.yml, line 28: The task key “load” is a duplicate",
        ),
        (
            "databricks.yml",
            "timeout_seconds: 600",
            "notebook_task: [a]",
            "line 27: `notebook_task` cannot be merged with the value in resources/orders.yml, line 19",
        ),
        ("databricks.yml", "timeout_seconds: 600", "dependsOn: []", "databricks.yml, line 27: `dependsOn`"),
        (
            "resources/orders.yml",
            "  - task_key: extract\n          run",
            "  - task_key: y\n          run",
            "resources/orders.yml, line 16: “load” depends on “y”",
        ),
        (
            "resources/audit.yml",
            "audit:",
            "orders:",
            "orders.yml, line 5: The job key “orders” is a duplicate; it is first used in resources/audit.yml, line 4",
        ),
    ],
)
def test_a_problem_names_the_file_and_line_that_cause_it(path, old, new, message):
    files = SHOP | {path: SHOP[path].replace(old, new), "resources/z.yml": AUDIT.replace("audit", "z")}
    shop = opened(files, "prod")
    assert message in shop.problems[0]
    assert "orders" not in [source.job for source in shop.sources]


def test_a_run_job_task_is_linked_across_files_through_a_variable():
    assert list(linked_job_of(source_in(SHOP)).tasks["check"].child.tasks) == ["count"]


CONDITION = "{tasks: [{task_key: a, condition_task: {op: EQUAL_TO, left: '%s', right: x}}]}"


@pytest.mark.parametrize(
    ("written", "variables", "in_target", "value"),
    [
        ("${var.a}", "{a: {default: 010}}", "{}", "010"),
        ("${variables.a.value}-${var.a}", "{a: {default: no}}", "{}", "no-no"),
        ("${var.a}", "{a: {default: ''}}", "{}", ""),
        ("${var.a}", "{a: {default: base}}", "{a: short}", "short"),
        ("${var.a}", "{a: {default: base}}", "{a: {default: long}}", "long"),
        ("${var.a}", "{a: {lookup: {cluster: c}}}", "{a: given}", "given"),
        ("${var.a}", "{a: {default: base}}", "{a: {lookup: {cluster: c}}}", "${var.a}"),
        ("${var.a}", "{a: {default: '${var.b}!'}, b: {default: base}}", "{b: t}", "t!"),
        ("${var.a.b[1].c}", "{a: {type: complex, default: {b: [0, {c: deep}]}}}", "{}", "deep"),
        ("${var.a.b}", "{a: {default: {b: '${var.a.c}', c: sibling}}}", "{}", "sibling"),
        ("${var.a.c}", "{a: {default: '${var.b}'}, b: {default: {c: through}}}", "{}", "through"),
        ("${var.a.b} ${var.a.c}", "{a: {default: {b: 1, c: 1}}}", "{a: {b: 2}}", "2 ${var.a.c}"),
        ("${bundle.target} ${HOME}", "{}", "{}", "t ${HOME}"),
    ],
)
def test_what_a_variable_comes_to(written, variables, in_target, value):
    assert job_from(CONDITION % written, variables, target_variables=in_target).tasks["a"].condition.left == value


def test_variables_may_hold_keys_edges_and_whole_tasks_and_be_overridden():
    job = job_from(
        "{tasks: ['${var.task}', {task_key: '${var.key}', depends_on: '${var.edges}'}]}",
        "{task: {default: {task_key: a, max_retries: 1}}, key: {default: b}, edges: {default: [{task_key: a}]}}",
        "{tasks: [{task_key: a, max_retries: 2}, {task_key: b, disabled: true}]}",
    )
    assert job.parents == {"a": [], "b": ["a"]}
    assert (job.tasks["a"].max_retries, job.tasks["b"].disabled) == (2, True)
    assert job.settings["tasks"][0] == "${var.task}"


def test_one_note_names_the_unresolved_variables_but_not_what_only_deployment_knows():
    job = job_from(
        "{name: '${workspace.current_user.userName} ${var.found} ${var.a}', description: '${var.b} ${var.a}', "
        "tasks: [{task_key: a, max_retries: '${var.c}', pipeline_task: {pipeline_id: '${resources.pipelines.p.id}'}}]}",
        "{a: {description: Needed}, found: {lookup: {cluster: c}}}",
    )
    assert job.notes == (
        "databricks.yml, line 2: No value is known for ${var.a}, ${var.b}, ${var.c}, so they stay as text. "
        "So `max_retries` counts as not set.",
    )


def test_what_only_deployment_knows_gets_a_note_if_a_branch_turns_on_it():
    [note] = job_from(CONDITION % "${var.who}", "{who: {default: '${workspace.current_user.userName}'}}").notes
    assert "${workspace.current_user.userName}" in note


def chain(link, length, first="x"):
    links = (f"v{n}: {{default: {link.format(f'${{var.v{n + 1}}}')}}}" for n in range(length))
    return f"{{{', '.join(links)}, v{length}: {{default: {first}}}}}"


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (chain("'{0}'", 1, "'${var.v0}'"), "in a circle: var.v0 → var.v1 → var.v0"),
        (chain("'{0}{0}{0}{0}'", 30), "limit of 1,000,000 values"),
        (chain("['{0}', '{0}', '{0}', '{0}']", 20), "limit of 1,000,000 values"),
        (chain("'{0}'", 2000), "deeper than the limit of 64"),
        (chain("'a {0}'", 1, "[b]"), "cannot be part of a text"),
    ],
    ids=["circle", "text", "lists", "chain", "list in text"],
)
def test_variables_that_cannot_be_expanded_are_refused(variables, message):
    with pytest.raises(BadInputError, match=message):
        job_from("{x: '${var.v0}', tasks: [{task_key: a}]}", variables)


def test_too_many_edges_are_refused():
    def complete(count):
        edges = [f"{{task_key: t{n}}}" for n in range(count)]
        return "tasks:\n" + "".join(
            f"- {{task_key: t{n}, depends_on: [{','.join(edges[:n])}]}}\n" for n in range(count)
        )

    with pytest.raises(BadInputError, match="limit of 20,000 dependencies"):
        job_in(complete(201))


def test_a_trimmed_source_keeps_what_any_target_needs_and_no_more():
    files = SHOP | {
        "resources/set.yml": "targets: {prod: {variables: {catalog: '${var.far}'}}}",
        "resources/far.yml": "variables: {far: {default: away}}",
        "resources/qa.yml": "targets: {qa: {}}",
        "resources/unused.yml": "variables: {unused: {default: 1}}\ntargets: {prod: {variables: {unused: 2}}}",
    }
    whole = source_in(files)
    few = trimmed(whole)
    assert {file.path for file in few.files} == files.keys() - {"resources/audit.yml", "resources/unused.yml"}
    assert job_of(replace(few, target="prod")).name == "Orders in away"
    for target in ("", "dev", "prod", "qa"):
        assert job_of(replace(few, target=target)) == job_of(replace(whole, target=target))


def test_the_lines_of_a_task_and_of_the_job():
    source = source_in(SHOP, "prod")
    assert lines_of(source, "load") == [("resources/orders.yml", 14, 19), ("databricks.yml", 25, 27)]
    assert lines_of(source, None) == [("resources/orders.yml", 5, 24), ("databricks.yml", 21, 34)]
    assert lines_of(source, "nothing") == []
    assert lines_of(source_of("name: old\nnotebook_task: {}\n"), "task") == [("job.yml", 1, 2)]


def test_a_job_is_known_by_its_key_id_name_or_position():
    text = "[{job_id: 7, settings: {name: a, T}}, {name: b, T}, {name: c, T}, {name: c, T}, {T}]"
    sources = opened({"jobs.yml": text.replace("T", "tasks: [{task_key: a}]")}).sources
    assert list(map(identity_of, sources)) == ["id 7", "name b", "position 2", "position 3", "position 4"]
    assert identity_of(source_of(ORDERS)) == "key orders"
