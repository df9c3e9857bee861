"""Folders, zips and uploads."""

import os
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from formats.bundles import AUDIT, SHOP, opened

from webapp.formats.files import read_source
from webapp.formats.opening import open_path, open_uploads
from webapp.model.errors import BadInputError

JOB = "tasks: [{task_key: a}]"


def zipped(files, method=ZIP_DEFLATED):
    buffer = BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def keys(found):
    return [source.job for source in found.sources]


def test_a_folder_its_root_file_and_its_zip_give_the_same_jobs(tmp_path):
    folder = written(tmp_path / "shop [old]", SHOP)
    (tmp_path / "shop.zip").write_bytes(zipped(SHOP))
    found = [open_path(path) for path in (folder, folder / "databricks.yml", tmp_path / "shop.zip")]
    assert [each.sources for each in found] == [opened(SHOP).sources] * 3
    assert [each.folder for each in found] == [folder.resolve(), folder.resolve(), None]


@pytest.mark.parametrize(
    "files",
    [
        {f"shop-main/{path}": text for path, text in SHOP.items()} | {"shop-main/": "", "shop-main/README.md": "#"},
        {f"repo/deploy/{path}": text for path, text in SHOP.items()} | {"repo/.github/ci.yml": "on: push"},
        SHOP | {"__MACOSX/databricks.yml": "\0", "resources/._orders.yml": "\0"},
        {f"shop/{path}".replace("/", "\\"): text for path, text in SHOP.items()},
        {f"./{path}": text for path, text in SHOP.items()},
    ],
    ids=["top folder", "deep", "macOS", "backslashes", "dot"],
)
def test_zips_and_dropped_folders_as_people_make_them(files):
    assert open_uploads({"shop.zip": zipped(files)}) == opened(files) == opened(SHOP)


@pytest.mark.parametrize(
    ("pattern", "jobs"),
    [
        ("r/*.yml", ["a"]),
        ("./r/*.y*ml", ["a", "b"]),
        ("r/**/*.yml", ["c"]),
        ("r/[^a].yaml", ["b"]),
        ("r/x/../?.yml", ["a"]),
        ("*.yml", []),
    ],
)
def test_patterns_match_as_in_the_databricks_cli(pattern, jobs):
    paths = {"a": "r/a.yml", "b": "r/b.yaml", "c": "r/x/c.yml", "d": "r/x/y/d.yml"}
    files = {path: AUDIT.replace("audit", key) for key, path in paths.items()}
    found = opened(files | {"databricks.yml": f"include: ['{pattern}']\n{AUDIT}"})
    assert (keys(found), found.problems) == (["audit", *jobs], [])


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a: [", "resources/bad.yml, line 1: This is not valid YAML"),
        ("resources: [a]", "resources/bad.yml, line 1: `resources` must be a mapping"),
        ("resources: {jobs: {bad: {}}}", "resources/bad.yml, line 1: The job has no tasks"),
        ("resources: {jobs: {bad: text}}", "resources/bad.yml, line 1: `bad` must be a mapping"),
        ("include: [more.yml]", "`include` has no effect outside databricks.yml"),
        ("python: {resources: ['jobs:load']}", "Jobs that Python code defines"),
        (JOB, "a job belongs under `resources.jobs`"),
    ],
)
def test_a_broken_file_is_named_and_the_rest_loads(text, problem):
    found = opened(SHOP | {"resources/bad.yml": text})
    assert keys(found) == ["audit", "orders"]
    assert [problem in each for each in found.problems] == [True]


def test_nothing_outside_the_folder_is_read(tmp_path):
    root = f"include: [../out.yml, '{tmp_path / 'out.yml'}', link.yml, 'linked/*.yml', gone.yml, pipe.yml]\n{AUDIT}"
    folder = written(tmp_path, {"out.yml": AUDIT.replace("audit", "out"), "shop/databricks.yml": root}) / "shop"
    (folder / "link.yml").symlink_to(tmp_path / "out.yml")
    (folder / "linked").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe.yml")
    found = open_path(folder)
    assert keys(found) == ["audit"]
    causes = ["outside", "outside", "no such file", "link to outside", "link to outside", "not a file"]
    assert [cause in problem for cause, problem in zip(causes, found.problems, strict=True)] == [True] * 6


def test_an_upload_reads_nothing_from_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(written(tmp_path, SHOP))
    found = opened({"databricks.yml": f"include: [resources/orders.yml]\n{AUDIT}", "other.yml": ""})
    assert keys(found) == ["audit"]
    assert "no such file" in found.problems[0]


def test_loose_files_each_open_as_they_are():
    found = opened({"jobs/a.yml": JOB, "jobs/b.yml": AUDIT, "jobs/c.json": '{"a": }'})
    assert [[file.path for file in source.files] for source in found.sources] == [["jobs/a.yml"], ["jobs/b.yml"]]
    assert found.problems[0].startswith("jobs/c.json, line 1")


def test_a_listed_job_without_all_its_tasks_is_not_dropped_unseen():
    found = opened({"list.yml": f"- settings: {{name: bare}}\n- settings: {{{JOB}}}\n"})
    assert (keys(found), found.problems[0][:40]) == (["1"], "list.yml, line 1: This job has no tasks.")
    with pytest.raises(BadInputError, match="one page of a longer reply"):
        opened({"list.yml": f"- {{has_more: true, settings: {{{JOB}}}}}"})


def test_a_command_is_never_given_another_job_in_place_of_a_broken_one(tmp_path):
    folder = written(tmp_path, SHOP | {"resources/audit.yml": AUDIT + "          run_if: NEVER\n"})
    assert read_source(folder, "Orders in shop_prod", "prod").job == "orders"
    with pytest.raises(BadInputError, match="There are 2 jobs"):
        read_source(folder)
    with pytest.raises(BadInputError, match=r"resources/audit.yml, line 6"):
        read_source(folder, "audit")


def encrypted():
    content = bytearray(zipped({"databricks.yml": AUDIT}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


def including(files):
    return zipped({"databricks.yml": "include: ['*.yml']"} | files)


def using(key):
    return f"resources: {{jobs: {{j{key}: {{name: '${{var.v0}}', {JOB}}}}}}}"


LAUGHS = "variables:\n" + "".join(f"  v{n}: {{default: '{f'${{var.v{n + 1}}}' * 9}'}}\n" for n in range(9))
ALIASES = "a: &a [x]\n" + "".join(f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcde", "bcdef", strict=True))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (encrypted, "databricks.yml is encrypted"),
        (lambda: zipped(SHOP)[:-30], "damaged or incomplete"),
        (lambda: zipped(SHOP, 0).replace(b"shop", b"shoe"), "databricks.yml is damaged"),
        (lambda: zipped(SHOP, ZIP_BZIP2), "unusual method"),
        (lambda: zipped({"../databricks.yml": AUDIT}), "not a path inside a folder"),
        (lambda: zipped({"a/databricks.yml": AUDIT, "b/databricks.yml": AUDIT}), "several bundles"),
        (lambda: zipped({"notes.md": ""}), "holds no databricks.yml"),
        (lambda: zipped({"databricks.yml": " " * 9_000_000}), "limit of 8 MB"),
        (lambda: including({f"{n}.yml": "#" * 6_000_000 for n in range(3)}), "limit of 16 MB"),
        (lambda: including({f"{n}.yml": "" for n in range(1001)}), "limit of 1,000"),
        (lambda: including({f"{n}.yml": ALIASES for n in range(20)}), "limit of 2,000,000 values"),
        (lambda: including({"v.yml": LAUGHS} | {f"{n}.yml": using(n) for n in range(9)}), "limit of 2,000,000 values"),
        (lambda: zipped({"databricks.yml": f"include: [{'a*,' * 5000}]", "b": ""}), "reach too many files"),
    ],
)
def test_a_zip_that_cannot_be_opened_is_refused_with_the_cause(content, message):
    with pytest.raises(BadInputError, match=message):
        open_uploads({"shop.zip": content()})
