// A student's phone: it follows the class by polling, so sleep, a lost network or a restart only delay it.

import "./answering.js";
import "./exhibit.js";

const POLL_MS = 1000;
const PATIENCE_MS = 8000;

const seat = document.getElementById("seat");
const stage = () => document.getElementById("stage");

let version = seat.dataset.version;
let timer = 0;
let polling = false;

async function redraw(method, path, values) {
  const before = stage().dataset.showing;
  await htmx.ajax(method, path, { source: seat, target: stage(), swap: "outerHTML", values });
  if (stage().dataset.showing !== before) scrollTo(0, 0);
}

async function poll() {
  if (polling) return;
  clearTimeout(timer);
  polling = true;
  const response = await fetch(`${seat.dataset.address}/pulse`, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    () => null,
  );
  const latest = response?.ok ? await response.text().catch(() => version) : version;
  document.getElementById("offline").hidden = Boolean(response?.ok);
  if (latest !== version) {
    // Only a stage that has really arrived settles it; otherwise the next poll asks again.
    const settle = ({ detail }) => {
      if (detail.ctx.response.status < 400 || latest === "0") version = latest;
    };
    seat.addEventListener("htmx:after:request", settle, { once: true });
    await redraw("GET", `${seat.dataset.address}/stage?showing=${encodeURIComponent(stage().dataset.showing)}`);
    seat.removeEventListener("htmx:after:request", settle);
  }
  polling = false;
  timer = setTimeout(poll, POLL_MS);
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("form.asking")) return;
  event.preventDefault();
  redraw("POST", event.target.action, { given: new FormData(event.target, event.submitter).getAll("given") });
});
document.addEventListener("visibilitychange", () => document.hidden || poll());
timer = setTimeout(poll, POLL_MS * Math.random());
