"""Every feature from a click to the next painted frame, in Chromium, against a real server on loopback."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, sync_playwright
from sqlalchemy import Engine

from benchmarks.stepping import step
from benchmarks.timing import growth_table, table
from benchmarks.workspace import COLUMNS, FAILING, add_jobs, add_runs, failing, scheduled_job
from webapp.store.database import default_url, open_database

ROUNDS = 3

_CLICK = """async (selector) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await painted();
  const start = performance.now();
  document.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  while (document.body.classList.contains("busy")) await new Promise((done) => setTimeout(done));
  await painted();
  return performance.now() - start;
}"""

_NOTE_PAINT = """addEventListener("load", () => {
  window.painted = new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
})"""

_SUBMIT = """([action, fields]) => {
  const form = Object.assign(document.createElement("form"), { action, method: "post" });
  for (const [name, value] of Object.entries(fields)) {
    form.append(Object.assign(document.createElement("textarea"), { name, value, hidden: true }));
  }
  document.body.appendChild(form).submit();
}"""


def click(page: Page, *selectors: str) -> float:
    return float(median(page.evaluate(_CLICK, selector) for selector in selectors))


def load(page: Page, path: str, form: dict[str, str] | None = None) -> float:
    with page.expect_event("load"):
        if form is None:
            page.goto(path)
        else:
            page.evaluate(_SUBMIT, [path, form])
    assert page.evaluate("performance.getEntriesByType('navigation')[0].responseStatus") == 200, path
    return float(page.evaluate("window.painted"))


def tour(page: Page, engine: Engine, text: str, tasks: int, crowded: bool) -> dict[str, float]:
    """On a job that the server has not seen, so that it remembers no answer."""
    times = {"Jobs page": load(page, "/"), "Open a file": load(page, "/jobs/open", {"text": text})}
    job = page.url.removesuffix("/design")
    if crowded:
        add_runs(engine, job.rpartition("/")[2])
    # The designer has the checker count its findings, beside whatever the user does next.
    page.wait_for_load_state("networkidle")
    times["Select a task"] = click(page, *(f"#t-task_{n:04}" for n in range(tasks - 5, tasks)))
    times["Edit: Run if"] = click(page, *["#run-if [type=radio]:not(:checked)"] * 3)
    times["Edit: delete a task"] = click(page, "#delete")
    times["Check"] = load(page, f"{job}/check")
    page.goto(f"{job}/replay?task={FAILING}")
    times["What-if"] = click(page, "[data-key=f]", "[data-key=c]", "[data-key=f]")
    times["Explain"] = click(page, *(f"#t-task_{n:04}" for n in range(2, 7)))
    times["Run"] = click(page, "[data-key=r]")
    scenario = urlencode({"scenario": failing(45)})
    page.request.post(f"{job}/replay?{scenario}", form={"do": "run"})
    times["Run history"] = load(page, f"{job}/runs")
    runs = page.locator("[name=run]:checked").evaluate_all("boxes => boxes.map((box) => box.value)")
    times["Compare two runs"] = load(page, f"{job}/compare?{urlencode({'run': runs}, doseq=True)}")
    times["Make a question"] = load(page, f"{job}/replay/question?{scenario}&step=3", {})
    times["Schedule"] = load(page, f"{job}/schedule")
    times["Export the changes"] = load(page, f"{job}/export")
    return times


@contextmanager
def served(browser: Browser, folder: str) -> Iterator[tuple[Page, float]]:
    """A page on a new server's Jobs page, and the time from starting that server until it had loaded."""
    command = [sys.executable, "-m", "webapp", "serve", "--port", "0", "--data", folder, "--no-browser"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            site = re.findall(r"http://[\d.:]+", server.stdout.readline() if server.stdout else "")[0]
            with browser.new_context(base_url=site, viewport={"width": 1440, "height": 900}) as context:
                context.add_init_script(_NOTE_PAINT)
                page = context.new_page()
                page.goto("/")
                yield page, 1000 * (time.perf_counter() - start)
        finally:
            server.terminate()


def column(browser: Browser, tasks: int, seed: int, crowded: bool) -> tuple[dict[str, float], float]:
    with tempfile.TemporaryDirectory() as folder:
        engine = open_database(default_url(Path(folder)))
        if crowded:
            add_jobs(engine, seed)
        with served(browser, folder) as (page, start_up):
            texts = [scheduled_job(tasks, 100 * seed + n) for n in range(ROUNDS + 1)]
            # The first round compiles the templates and starts the workers.
            _, *rounds = (tour(page, engine, text, tasks, crowded) for text in texts)
            times = {name: median(each[name] for each in rounds) for name in rounds[0]}
            page.goto(page.url.replace("/export", "/replay"))
            times["Step, whole job in view"] = step(browser, page, near=False)
            times["Step, zoomed to its task"] = step(browser, page, near=True)
        engine.dispose()
    return times, start_up


def run(seed: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        columns = [column(browser, tasks, seed, crowded) for tasks, crowded in COLUMNS]
    growth_table("In the browser (ms)", [times for times, _ in columns])
    *empty, full = (start_up for _, start_up in columns)
    table("Start-up (ms)", ["Workspace", "To a loaded Jobs page"], [["Empty", median(empty)], ["Crowded", full]])
