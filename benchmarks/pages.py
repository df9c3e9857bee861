"""From a click to the next painted frame, in Chromium, against a real server on loopback."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.timing import job_text, table

SIZES = (15, 100, 1000)
STEPS = 21

_TRACED = ["blink.user_timing", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame"]

_CLICK = """async (selector) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await painted();
  const start = performance.now();
  document.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  while (document.body.classList.contains("busy")) await new Promise((done) => setTimeout(done));
  await painted();
  return performance.now() - start;
}"""

# Starting in a frame leaves out the wait for the display. The mark is where the trace is read from.
_STEP = """() => new Promise((done) => requestAnimationFrame(() => {
  const cards = [...document.querySelectorAll("#graph .card")];
  const before = cards.map((card) => card.dataset.state);
  performance.mark("step");
  document.querySelector("[data-seek=forward]").click();
  setTimeout(() => setTimeout(() => {
    const view = document.getElementById("canvas").getBoundingClientRect();
    const changed = cards.filter((card, n) => card.dataset.state !== before[n]);
    done(changed.map((card) => card.getBoundingClientRect()).some((box) =>
      box.left > view.left && box.right < view.right && box.top > view.top && box.bottom < view.bottom));
  }, 250));
}))"""

_NEXT_TO_CHANGE = """(step) => {
  const moves = JSON.parse(document.getElementById("reel").textContent).steps[step + 1][2];
  return document.getElementById(moves[0][0]).dataset.task;
}"""


def to_pixels(events: list[dict[str, Any]]) -> float:
    """From the mark until its frame has been painted, rastered and is ready for the display."""
    start = reached = next(event["ts"] for event in events if event["name"] == "step")
    for stage in ("Commit", "ActivateLayerTree"):
        reached = min(event["ts"] for event in events if event["name"] == stage and event["ts"] >= reached)
    return float(reached - start) / 1000


def step(browser: Browser, page: Page, *, near: bool) -> float:
    """Steps from the middle of the run, each of which changes a card that is in view."""
    last = int(page.locator("#scrub").get_attribute("max") or 0)
    page.locator("#scrub").fill(str(first := last // 2 - STEPS // 2))
    page.keyboard.press("0")
    times = []
    for at in range(first, first + STEPS):
        if near:
            page.keyboard.press("/")
            page.keyboard.type(page.evaluate(_NEXT_TO_CHANGE, at) + "\n")
        page.wait_for_selector("body:not(.busy, .seeking)")
        page.wait_for_timeout(300)
        browser.start_tracing(page=page, categories=_TRACED)
        seen = page.evaluate(_STEP)
        events = json.loads(browser.stop_tracing())["traceEvents"]
        if not seen:
            raise RuntimeError(f"Step {at + 1} changed no card in view, so its time would mean nothing.")
        times.append(to_pixels(events))
    return median(times)


def click(page: Page, *selectors: str) -> float:
    return float(median(page.evaluate(_CLICK, selector) for selector in selectors))


def measure(browser: Browser, page: Page, site: str, tasks: int, seed: int) -> dict[str, float]:
    opened = page.request.post(f"{site}/jobs/open", form={"text": job_text("layered", tasks, seed)})
    page.goto(opened.url)
    cards = [f"#t-task_{n:04}" for n in range(tasks - 7, tasks)]
    times = {"Load the designer": page.evaluate("performance.getEntriesByType('navigation')[0].duration") * 1.0}
    times["Select a task"] = click(page, *cards)
    times["Change a Run if"] = click(page, *["#run-if [type=radio]:not(:checked)"] * 7)
    times["Delete a task"] = click(page, *["#delete"] * 3)
    page.goto(opened.url.replace("/design", "/replay?task=task_0001"))
    times["Make a task fail"] = click(page, *["[data-key=f]"] * 7)
    times["Ask why"] = click(page, *(f"#t-task_{n:04}" for n in (0, 1, 2, 3, 4)))
    page.goto(opened.url.replace("/design", "/replay"))
    times["One replay step, whole job in view"] = step(browser, page, near=False)
    times["One replay step, zoomed to its task"] = step(browser, page, near=True)
    return times


def run(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, "-m", "webapp", "serve", "--port", "0", "--data", folder, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                site = re.findall(r"http://[\d.:]+", server.stdout.readline() if server.stdout else "")[0]
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(site)
                columns = [measure(browser, page, site, tasks, seed) for tasks in SIZES]
            finally:
                server.terminate()
    rows: list[list[object]] = [[name, *(column[name] for column in columns)] for name in columns[0]]
    table("Pages (ms)", ["Action", *(f"{tasks:,} tasks" for tasks in SIZES)], rows)
