"""One step of a replay, timed in Chromium's trace until its pixels are ready."""

import json
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page

STEPS = 15

_TRACED = ["blink.user_timing", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame"]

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
