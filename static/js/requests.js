// Everything that the workbench asks of the server goes through one queue. Each request reads the address and
// the job's version when it is sent, so quick gestures build on each other and none is lost.

import { clearErrors, showError, TEXT_FIELD } from "./messages.js";

export const workbench = () => document.getElementById("workbench");

/** A window narrower than this gets compact cards. */
export const PHONE = 640;

const KEEPALIVE_BYTES = 60_000;
const waiting = [];

/** A gesture can begin before a rename is answered, and so name a task by the key that it no longer has. */
const renamed = new Map();
const current = (key) => renamed.get(key) ?? key;

function noteRenames(pairs) {
  for (const [before, after] of pairs) {
    for (const [old, latest] of renamed) if (latest === before) renamed.set(old, after);
    renamed.set(before, after);
  }
  // A key that is in use again means its new owner.
  for (const key of renamed.keys()) {
    const quoted = CSS.escape(key);
    if (document.querySelector(`[data-task="${quoted}"], [data-nested="${quoted}"]`)) renamed.delete(key);
  }
}

/**
 * Tells the other modules: `sending` before a change is queued, `due` when its turn has come and it can still be
 * altered, `drawn` after the whole workbench, and `shown` after any answer. `patched` comes just before `drawn`, for
 * putting right the layers of the graph that were not sent again.
 */
export const events = new EventTarget();
const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export function writeAddress(changes) {
  history.replaceState({ htmx: true }, "", addressWith(changes));
}

export function addressWith(changes, path = location.pathname) {
  const url = new URL(path + location.search, location.href);
  for (const once of ["play", "opened"]) url.searchParams.delete(once);
  for (const [name, value] of Object.entries(changes)) {
    const text = Array.isArray(value) ? (value.length ? JSON.stringify(value) : null) : value;
    if (text === null || text === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, text);
  }
  return url.pathname + url.search;
}

function send(method, job, values = {}) {
  return new Promise((finish) => {
    Object.assign(job, { method, values, finish, isFollowed: () => waiting.length > 1 });
    waiting.push(job);
    showProgress();
    htmx.ajax(method, location.pathname, {
      source: document.body,
      target: workbench(),
      swap: "outerMorph",
      values,
      job,
    });
  });
}

/** Change the job or the scenario. Resolves to whether the server accepted it. */
export function act(values, form, path) {
  announce("sending");
  return send("POST", { form, path, typed: form?.querySelector(TEXT_FIELD)?.value }, values);
}

/** Change what is looked at. `whole` redraws the graph too. */
export function look(changes, { whole = false, path } = {}) {
  if (whole) announce("sending");
  return send("GET", { changes, whole, path, selects: "task" in changes });
}

/** Bring the drawer up to the playhead, which `moment` gives when the request is sent. */
export function follow(moment) {
  if (!waiting.some((job) => job.moment && !job.sent)) send("GET", { moment });
}

/** Makes a change that is due into a look at the whole workbench. */
export const lookInstead = (job, changes) => Object.assign(job, { method: "GET", changes, whole: true });

export const isIdle = () => waiting.length === 0;
export const whenIdle = () => (isIdle() ? Promise.resolve() : look({}));

function showProgress() {
  const saving = waiting.some((job) => job.method === "POST");
  document.body.classList.toggle("unsaved", saving);
  document.body.classList.toggle("busy", !isIdle());
  // Until the new task's drawer arrives, the old one must not take edits that would go to the new task.
  document.body.classList.toggle(
    "selecting",
    waiting.some((job) => job.selects),
  );
}

document.addEventListener("htmx:before:request", (event) => {
  const { job, request } = event.detail.ctx;
  if (!job) return;
  job.sent = true;
  job.search = location.search;
  if (job.dropped) return event.preventDefault();
  if (job.method === "POST") announce("due", job);
  if (job.method === "GET") Object.assign(request, { method: "GET", body: null });
  const { version, token } = workbench().dataset;
  if (job.changes?.task) job.changes.task = current(job.changes.task);
  request.action = addressWith(job.moment?.() ?? job.changes ?? {}, job.path);
  const layers = [...workbench().querySelectorAll("#graph > [data-digest]")];
  request.headers["Dagplay-Layers"] = layers.map((layer) => layer.dataset.digest).join(" ");
  if (job.method === "POST") {
    request.body.set("version", version);
    for (const name of ["task", "parent"]) {
      if (request.body.has(name)) request.body.set(name, current(request.body.get(name)));
    }
    // Once sent, an edit is finished even if the user leaves the page. Browsers allow that for small bodies only.
    request.keepalive = String(request.body).length < KEEPALIVE_BYTES;
    if (innerWidth < PHONE) request.body.set("narrow", "");
    if (job.form) clearErrors(job.form);
  } else if (!job.whole) {
    request.headers["Dagplay-Showing"] = token;
    if (job.changes) writeAddress(job.changes);
  }
});

document.addEventListener("htmx:after:swap", (event) => {
  const { job, response } = event.detail.ctx;
  if (!job) return;
  const stale = response.headers.get("Dagplay-Stale");
  job.accepted = !stale;
  noteRenames(new URLSearchParams(response.headers.get("Dagplay-Renamed") ?? ""));
  if (stale) {
    // These were meant for a job that the user can no longer see.
    for (const later of waiting) later.dropped = later.method === "POST";
    showError(stale);
  } else if (job.method === "POST") {
    clearErrors();
  }
  if (response.headers.has("HX-Push-Url") || response.headers.has("HX-Replace-Url")) {
    announce("patched");
    announce("drawn", job);
  }
  announce("shown", job);
});

document.addEventListener("htmx:finally:request", (event) => {
  const { job } = event.detail.ctx;
  if (!job) return;
  waiting.splice(waiting.indexOf(job), 1);
  showProgress();
  job.finish(Boolean(job.accepted));
});

addEventListener("beforeunload", (event) => {
  if (waiting.some((job) => job.method === "POST" && !job.sent)) event.preventDefault();
});
