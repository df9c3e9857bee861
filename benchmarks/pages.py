"""From a click to the next painted frame, in Chromium, against a real server on loopback."""

import re
import shutil
import subprocess
import sys
import tempfile
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import job_text, table

SIZES = (15, 100, 1000)

_CLICK = """async (selector) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await painted();
  const start = performance.now();
  document.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  while (document.body.classList.contains("busy")) await new Promise((done) => setTimeout(done));
  await painted();
  return performance.now() - start;
}"""

# Starting in a frame and ending after its paint leaves out the wait for the display.
_STEP = """() => new Promise((done) => requestAnimationFrame(() => {
  const start = performance.now();
  document.querySelector("[data-seek=forward]").click();
  setTimeout(() => done(performance.now() - start));
}))"""


def click(page: Page, *selectors: str) -> float:
    return float(median(page.evaluate(_CLICK, selector) for selector in selectors))


def measure(page: Page, site: str, tasks: int, seed: int) -> dict[str, float]:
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
    click(page, "[data-seek=start]")
    times["One replay step"] = float(median(page.evaluate(_STEP) for _ in range(15)))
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
                columns = [measure(page, site, tasks, seed) for tasks in SIZES]
            finally:
                server.terminate()
    rows: list[list[object]] = [[name, *(column[name] for column in columns)] for name in columns[0]]
    table("Pages (ms)", ["Action", *(f"{tasks:,} tasks" for tasks in SIZES)], rows)
