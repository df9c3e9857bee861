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
/** The address and values of an answer that has had no reply. */
let unsent = null;
let drawing = Promise.resolve();

/** Resolves to the reply's status, or to nothing if none came. */
async function draw(method, path, values) {
  const before = stage().dataset.showing;
  const address = method === "GET" ? `${path}?showing=${encodeURIComponent(before)}` : path;
  const outcome = {};
  await htmx.ajax(method, address, { source: seat, target: stage(), swap: "outerHTML", values, outcome });
  if (stage().dataset.showing !== before) scrollTo(0, 0);
  return outcome.status;
}
seat.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.outcome) ctx.outcome.status = ctx.response.status;
});

// The page has its own line for that, and tries again by itself.
seat.addEventListener("htmx:error", (event) => {
  event.stopPropagation();
  document.getElementById("offline").hidden = false;
});

/** One at a time: htmx drops a reply whose target an earlier reply has replaced. */
function redraw(...request) {
  drawing = drawing.catch(() => {}).then(() => draw(...request));
  return drawing;
}

/** Sending twice is harmless, since only the first answer to a question is kept. */
async function send() {
  const answer = unsent;
  const status = await redraw("POST", ...answer);
  if (status < 500 && unsent === answer) unsent = null;
}

async function catchUp() {
  const response = await fetch(`${seat.dataset.address}/pulse`, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    () => null,
  );
  const latest = response?.ok ? await response.text().catch(() => version) : version;
  document.getElementById("offline").hidden = Boolean(response?.ok);
  if (unsent && response?.ok) await send();
  if (latest === version) return;
  const status = await redraw("GET", `${seat.dataset.address}/stage`);
  // Only a stage that has really arrived settles it; otherwise the next poll asks again.
  if (status && (status < 400 || latest === "0")) version = latest;
}

async function poll() {
  if (polling) return;
  clearTimeout(timer);
  polling = true;
  try {
    await catchUp();
  } finally {
    polling = false;
    timer = setTimeout(poll, POLL_MS);
  }
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("form.asking")) return;
  event.preventDefault();
  unsent = [event.target.action, { given: new FormData(event.target, event.submitter).getAll("given").join(" ") }];
  send();
});
document.addEventListener("visibilitychange", () => document.hidden || poll());
timer = setTimeout(poll, POLL_MS * Math.random());
