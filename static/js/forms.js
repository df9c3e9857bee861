// The workbench's real forms and links, sent through the queue.

import { act, addressWith, events, isIdle, look, whenIdle, workbench } from "./requests.js";

const sending = new WeakMap();

async function submit(form, submitter) {
  const values = Object.fromEntries(new FormData(form, submitter));
  // Enter in a field fires both change and submit.
  const text = JSON.stringify(values);
  if (form.matches("[data-auto], [data-on-leaving]") && sending.get(form) === text) return;
  sending.set(form, text);
  const path = form.hasAttribute("action") ? new URL(form.action).pathname : undefined;
  const answer = act(values, form, path);
  if ("namesTask" in form.dataset) events.dispatchEvent(new CustomEvent("adding", { detail: answer }));
  const accepted = await answer;
  sending.delete(form);
  if (accepted && "clears" in form.dataset) {
    for (const field of form.elements) typed.delete(field);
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
    else if (field.matches("input, textarea") && !typed.has(field) && !field.ariaInvalid)
      field.value = field.defaultValue;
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

// A new row is saved when the focus leaves it, like any other field.
document.addEventListener("focusout", ({ target, relatedTarget }) => {
  const form = target.form;
  if (form?.matches("[data-on-leaving]") && !form.contains(relatedTarget) && form.checkValidity()) submit(form);
});

// The folds stay open from task to task, so what was half typed in them must be cleared by hand.
const subject = () => workbench().querySelector(".drawer-body").id;
let shownSubject = subject();
document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => {
  if (!ctx.job || ctx.text.includes(`id="${shownSubject}"`)) return;
  for (const form of document.querySelectorAll("#drawer form")) {
    form.removeAttribute("hx-morph-skip");
    for (const field of form.elements) typed.delete(field);
    form.reset();
  }
});
events.addEventListener("shown", () => {
  shownSubject = subject();
});

addEventListener("beforeunload", (event) => {
  const field = document.activeElement;
  if (typed.has(field) && field.form?.matches("[data-auto]") && field.value !== field.defaultValue)
    event.preventDefault();
});

const NEW_TAB = { step: null, t: null, mode: null, edge: null, inside: null, iteration: null };
const KEEPS_GRAPH = ["task", "iteration", "edge"];

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-view], a[data-tab], a[data-carry], a[data-share]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.dataset.view) {
    event.preventDefault();
    const changes = JSON.parse(link.dataset.view);
    const whole = Object.keys(changes).some((name) => !KEEPS_GRAPH.includes(name));
    if (whole) look(changes, { whole });
    else events.dispatchEvent(new CustomEvent("choose", { detail: changes }));
  } else if (link.dataset.tab === "swap") {
    event.preventDefault();
    look(NEW_TAB, { whole: true, path: link.pathname });
  } else if (link.dataset.tab === "follow") {
    // A page that may have to wait for the checker is kept out of the queue.
    event.preventDefault();
    await whenIdle();
    location.assign(addressWith({ ...NEW_TAB, lens: null, against: null }, link.pathname));
  } else if ("share" in link.dataset) {
    event.preventDefault();
    await whenIdle();
    await htmx.ajax("GET", addressWith({}, link.pathname), { source: link, target: "#share-body", swap: "innerHTML" });
    document.getElementById("share").showModal();
  } else if ("carry" in link.dataset) {
    link.href = addressWith({}, link.pathname);
  } else if (!isIdle()) {
    event.preventDefault();
    await whenIdle();
    link.click();
  }
});
