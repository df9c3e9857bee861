"""The Check tab and `dagplay check` leave out the same findings."""

import io
import json
import zipfile

import pytest
from click.testing import CliRunner
from web.bundle_on_disk import ALL_DONE, BUNDLE, JOBS, edit, path_of, upload

from webapp.cli import main

FILE = ".dagplay-dismissed"
MASKED = "- {job: orders, rule: masked-failure, task: tidy, reason: Best effort}\n"
MASKING = BUNDLE | {JOBS: BUNDLE[JOBS].replace(*ALL_DONE)}


def text(visitor, name="Orders"):
    return " ".join(" ".join(visitor.page(f"{path_of(visitor, name)}/check").texts).split())


def warned_of(visitor, name="Orders"):
    return set(visitor.client.get(f"{path_of(visitor, name)}/check/badges").json["tasks"])


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, own in files.items():
            archive.writestr(path, own)
    return {"shop.zip": content.getvalue()}


def test_the_tab_follows_the_file_on_disk(visitor, folder):
    edit(visitor)
    assert warned_of(visitor) == {"tidy"}
    (folder / FILE).write_text("# Ours\n" + MASKED)
    assert warned_of(visitor) == set()
    assert f"By {FILE}, line 2" in text(visitor)
    assert "Bring back" not in text(visitor)
    (folder / FILE).write_text(MASKED.replace("orders", "sweep"))
    assert warned_of(visitor) == {"tidy"}


def test_a_broken_file_is_named_and_hides_nothing(visitor, folder):
    edit(visitor)
    (folder / FILE).write_text(MASKED + "- {rule: masked}\n")
    assert f"{FILE}, line 2" in text(visitor)
    assert warned_of(visitor) == {"tidy"}


def test_the_file_on_disk_is_not_for_a_job_from_elsewhere(visitor, folder):
    (folder / FILE).write_text("- {rule: masked-failure, task: tidy}\n")
    upload(visitor, MASKING | {JOBS: MASKING[JOBS].replace("name: Orders", "name: Theirs")})
    assert warned_of(visitor, "Theirs") == {"tidy"}


@pytest.mark.parametrize("packed", [dict, zipped])
@pytest.mark.parametrize(("path", "left"), [(FILE, set()), (f"resources/{FILE}", {"tidy"})])
def test_an_upload_brings_the_file_beside_its_root(visitor, packed, path, left):
    files = packed({f"shop/{name}": own for name, own in (MASKING | {path: MASKED}).items()})
    upload(visitor, files)
    assert warned_of(visitor) == left
    before = [job.version for job in visitor.store.listing()]
    upload(visitor, files)
    assert [job.version for job in visitor.store.listing()] == before


def test_a_broken_file_in_an_upload_costs_no_job(visitor):
    report = visitor.page(upload(visitor, MASKING | {FILE: "rule: masked-failure"}))
    assert f"{FILE}, line 1" in " ".join(report.texts)
    assert warned_of(visitor) == {"tidy"}


def test_the_download_holds_in_a_target_that_renames_the_job(visitor, tmp_path):
    jobs = MASKING[JOBS].replace("name: Orders", "name: Orders in ${bundle.target}")
    files = {"databricks.yml": "include: [resources/*.yml]\ntargets: {dev: {default: true}, prod: {}}", JOBS: jobs}
    upload(visitor, files)
    check = f"{path_of(visitor, 'Orders in dev')}/check"
    visitor.do(check, "dismiss", finding="masked-failure tidy")
    (tmp_path / "resources").mkdir()
    for path, own in files.items():
        (tmp_path / path).write_text(own)

    def found():
        result = CliRunner().invoke(main, ["check", str(tmp_path), "--target", "prod", "--json"])
        return [each["rule"] for each in json.loads(result.stdout)["findings"]]

    assert "masked-failure" in found()
    (tmp_path / FILE).write_text(visitor.client.get(f"{check}/dismissed").text)
    assert "masked-failure" not in found()
