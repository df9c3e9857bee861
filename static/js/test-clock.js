// A mock test's countdown. The server keeps the time; the page tells it that the test is on screen.

import { showError } from "./messages.js";
import { clock } from "./reel.js";

const timer = document.querySelector("[data-pulse]");
let left = Number(timer?.dataset.left);
let knownAt = performance.now();

async function pulse() {
  if (document.hidden) return;
  try {
    ({ left } = await (await fetch(timer.dataset.pulse, { method: "POST" })).json());
  } catch {
    if (!leaving) showError("Dagplay is not answering. Your answers are saved, and the clock stands still.");
    return;
  }
  knownAt = performance.now();
  if (!left) location.assign(timer.dataset.over);
}

function show() {
  const passed = Math.min((performance.now() - knownAt) / 1000, timer.dataset.every);
  timer.querySelector("b").textContent = clock(Math.max(0, Math.ceil(left - passed)));
  timer.classList.toggle("short", left < 120);
}

/** Leaving the page cuts off a pulse that is under way, which is no fault. */
let leaving = false;

if (timer) {
  addEventListener("beforeunload", () => {
    leaving = true;
  });
  document.addEventListener("visibilitychange", pulse);
  setInterval(pulse, 1000 * timer.dataset.every);
  setInterval(show, 250);
  pulse();
}
