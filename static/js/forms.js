// The workbench's real forms and links, sent through the queue.

import { act, addressWith, events, isIdle, look, whenIdle, workbench } from "./requests.js";
import { nameNewTask } from "./rename.js";

const sending = new WeakMap();

async function submit(form, submitter) {
  const values = Object.fromEntries(new FormData(form, submitter));
  // Enter in a field fires both change and submit.
  const text = JSON.stringify(values);
  if ("auto" in form.dataset && sending.get(form) === text) return;
  sending.set(form, text);
  const path = form.hasAttribute("action") ? new URL(form.action).pathname : undefined;
  const answer = act(values, form, path);
  if ("namesTask" in form.dataset) nameNewTask(answer);
  const accepted = await answer;
  sending.delete(form);
  if (accepted && "clears" in form.dataset) {
    form.reset();
    form.closest("details.menu")?.removeAttribute("open");
  }
  if (accepted) showSaved(form.elements);
  else showSaved(form.querySelectorAll("select, [type=checkbox], [type=radio]"));
}

/** A morph changes what a field was given, but not what the user did to it since. */
function showSaved(fields) {
  for (const field of fields) {
    if (field.matches("[type=checkbox], [type=radio]")) field.checked = field.defaultChecked;
    else if (field.matches("select"))
      field.selectedIndex = Math.max(
        0,
        [...field.options].findIndex((option) => option.defaultSelected),
      );
    else if (field.matches("input, textarea") && !typed.has(field)) field.value = field.defaultValue;
  }
}

/** The fields with typing that has not been sent. */
const typed = new WeakSet();
document.addEventListener("input", ({ target }) => typed.add(target));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.matches("[data-look]")) {
    event.preventDefault();
    look(Object.fromEntries(new FormData(form)));
  } else if (form.matches("[data-act]")) {
    event.preventDefault();
    submit(form, event.submitter);
  }
});

document.addEventListener("change", ({ target }) => {
  typed.delete(target);
  if (target.form?.matches("[data-auto]") && target.isConnected) submit(target.form);
});

events.addEventListener("shown", ({ detail: job }) => {
  if (job.accepted && !job.isFollowed())
    showSaved(workbench().querySelectorAll("[data-auto] :is(input, select, textarea)"));
});

const KEEPS_GRAPH = ["task", "iteration", "edge"];

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-view], a[data-tab], a[data-carry]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.dataset.view) {
    event.preventDefault();
    const changes = JSON.parse(link.dataset.view);
    const whole = Object.keys(changes).some((name) => !KEEPS_GRAPH.includes(name));
    if (whole) look(changes, { whole });
    else events.dispatchEvent(new CustomEvent("choose", { detail: changes }));
  } else if (link.dataset.tab === "swap") {
    event.preventDefault();
    const fresh = { step: null, t: null, mode: null, edge: null, inside: null, iteration: null };
    look(fresh, { whole: true, path: link.pathname });
  } else if ("carry" in link.dataset) {
    link.href = addressWith({}, link.pathname);
  } else if (!isIdle()) {
    event.preventDefault();
    await whenIdle();
    link.click();
  }
});
