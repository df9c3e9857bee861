"""The manual is true: its commands run, its examples are read, its links lead somewhere, and it leaves nothing out."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from manual.pages import PAGES, ROOT, anchors, examples, prose

from webapp.check.dismissals import read_dismissals
from webapp.cli import COMMANDS, main, serving
from webapp.formats.plans import plan_from_text
from webapp.formats.scenarios import scenario_from_text
from webapp.model.errors import BadInputError
from webapp.views import door

OTHERS_PROGRAMS = ("curl", "pipx", "uv", "export")
"""These need a network, or only set a variable."""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_jobs", tmp_path / "sample_jobs")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def never_listening(folder, monkeypatch):
    """`serve` does all but answer requests, and on loopback whatever the manual's example says."""
    listeners = []
    monkeypatch.setenv("DAGPLAY_DATA", str(folder / "data"))
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    monkeypatch.setattr(door, "serve_on", lambda app, listener, *_: listeners.append(listener) or Stopped())
    listen = serving._listen
    monkeypatch.setattr(serving, "_listen", lambda host, port: listen("127.0.0.1", 0))
    yield
    for listener in listeners:
        listener.close()


class Stopped:
    def run(self):
        pass


def write_examples_of(page):
    for example in examples(page):
        if example.file:
            Path(example.file).parent.mkdir(parents=True, exist_ok=True)
            Path(example.file).write_text(example.text, encoding="utf-8")


def dagplay(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.usefixtures("never_listening")
@pytest.mark.parametrize("page", sorted({e.page for e in examples() if e.language == "sh"}), ids=lambda page: page.name)
def test_its_commands_run(page):
    write_examples_of(page)
    for line in (line for example in examples(page) if example.language == "sh" for line in example.text.splitlines()):
        program, *arguments = shlex.split(line.removesuffix("&"), comments=True) or ["export"]
        if program == "dagplay":
            result = dagplay(*arguments)
            assert result.exit_code in ((0, 1) if arguments[:1] == ["check"] else (0,)), f"{line}\n{result.output}"
        elif program == "databricks":
            shutil.copy(ROOT / "tests" / "recorded" / "repaired.json", arguments[-1])
        elif program == "make":
            subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True, capture_output=True)
        else:
            assert program in OTHERS_PROGRAMS, line


def as_command(name):
    def read(text):
        # One that is named has been written beside the files that it refers to.
        path = next((each for each in Path().iterdir() if each.is_file() and each.read_text("utf-8") == text), None)
        Path("example").write_text(text, encoding="utf-8")
        if (result := dagplay(name, str(path or "example"))).exit_code:
            raise BadInputError(result.output)

    return read


def as_result(text):
    real = json.loads(dagplay("run", "sample_jobs/01_nightly_orders.yml", "--json").stdout)
    if not text.startswith('{"result"') or json.loads(text).keys() != real.keys():
        raise BadInputError("It is not a result.")


def as_part_of_a_puzzle(text):
    puzzles = (path.read_text("utf-8") for path in (ROOT / "webapp" / "learn" / "puzzles").glob("*.yml"))
    if not any(" ".join(text.split()) in " ".join(puzzle.split()) for puzzle in puzzles):
        raise BadInputError("No puzzle has it.")


READERS = (
    as_command("run"),
    as_command("test"),
    lambda text: scenario_from_text("example", text),
    lambda text: plan_from_text("example", text),
    lambda text: read_dismissals(text, "example"),
    as_result,
    as_part_of_a_puzzle,
)


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    "example", [e for e in examples() if e.language in ("yaml", "json", "sql")], ids=lambda example: example.page.name
)
def test_its_examples_are_read(example):
    write_examples_of(example.page)
    refusals = []
    for read in READERS:
        try:
            read(example.text)
        except BadInputError as error:
            refusals.append(str(error))
    assert len(refusals) < len(READERS), refusals


def test_every_example_says_what_it_is():
    assert {example.language for example in examples()} <= {"sh", "yaml", "json", "sql", "nginx"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} <= set(
        re.findall(r"\]\(([^)#]+)", prose(ROOT / "README.md"))
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    text = "".join(map(prose, PAGES))
    assert f"`dagplay {name}" in prose(ROOT / "docs" / "commands.md")
    for parameter in main.get_command(None, name).params:
        if isinstance(parameter, click.Option):
            assert any(re.search(rf"[`\[ ]{option}\b", text) for option in parameter.opts), parameter.opts
