// The Schedule tab's entry point: putting events on the time axis, moving them, and selecting.

import "./forms.js";
import "./what-if-undo.js";
import { clearErrors } from "./messages.js";
import { act, events, look, workbench } from "./requests.js";

const DRAG_PIXELS = 5;

const track = () => document.getElementById("event-track");
const cursor = () => document.getElementById("event-cursor");

function axis() {
  const { start, length, snap } = track().dataset;
  return { start: Number(start), length: Number(length), snap: Number(snap) };
}

function snapped(moment) {
  const { start, length, snap } = axis();
  return Math.min(Math.max(Math.round(moment / snap) * snap, start), start + length - snap);
}

function momentAt(clientX) {
  const box = track().getBoundingClientRect();
  const { start, length } = axis();
  return snapped(start + (length * (clientX - box.left)) / box.width);
}

/** Where the next event would go. */
let pointed = null;

function point(moment) {
  pointed = moment;
  cursor().classList.toggle("shown", moment !== null);
  if (moment === null) return;
  const { start, length, snap } = axis();
  const share = (moment - start) / length;
  const parts = { weekday: "short", hour: "2-digit", minute: "2-digit", second: snap < 60 ? "2-digit" : undefined };
  const text = new Date(moment * 1000).toLocaleString("en-GB", { timeZone: track().dataset.zone, ...parts });
  cursor().setAttribute("x", `${100 * share}%`);
  cursor().classList.toggle("late", share > 0.75);
  cursor().querySelector("text").textContent = text;
  Object.assign(document.getElementById("event-strip"), { ariaValueNow: moment, ariaValueText: text });
}

function add(moment) {
  act({ do: "add-event", at: moment, what: workbench().querySelector("[name=what]:checked").value });
}

let drag = null;
let dragged = false;

document.addEventListener("pointerdown", (event) => {
  const mark = event.target.closest("#event-track [data-event]");
  drag = mark && event.button === 0 ? { mark, from: event.clientX } : null;
  dragged = false;
});

document.addEventListener("pointermove", (event) => {
  if (drag && (dragged || Math.abs(event.clientX - drag.from) > DRAG_PIXELS)) {
    dragged = true;
    point(momentAt(event.clientX));
    drag.mark.querySelector("svg").setAttribute("x", cursor().getAttribute("x"));
  } else if (track()) {
    const free = event.target.closest("#event-track") && !event.target.closest("[data-event]");
    if (free && event.pointerType !== "touch") point(momentAt(event.clientX));
    else if (pointed !== null && document.activeElement.id !== "event-strip") point(null);
  }
});

document.addEventListener("pointerup", () => {
  if (drag && dragged) act({ do: "move-event", event: drag.mark.dataset.event, at: pointed });
  drag = null;
});

document.addEventListener("pointercancel", () => {
  if (drag && dragged) look({}, { whole: true });
  drag = null;
});

// A link would otherwise be dragged as one.
document.addEventListener("dragstart", (event) => drag && event.preventDefault());

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-pick]");
  if (link && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
  if (link) event.preventDefault();
  if (dragged) dragged = false;
  else if (link) look({ pick: link.dataset.pick || null }).then(revealDrawer);
  else if (event.target.closest("#event-track")) add(momentAt(event.clientX));
});

/** In one column the drawer is below the calendar, and may be out of sight. */
function revealDrawer() {
  const drawer = document.getElementById("drawer");
  if (drawer.getBoundingClientRect().top > innerHeight - 160) drawer.scrollIntoView({ block: "nearest" });
}

document.addEventListener("focusin", ({ target }) => {
  if (target.id === "event-strip" && target.matches(":focus-visible")) {
    point(snapped(axis().start + axis().length / 2));
  }
});
document.addEventListener("focusout", ({ target }) => target.id === "event-strip" && point(null));

function onKey(event) {
  const { target, key } = event;
  const steps = ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0) * (event.shiftKey ? 10 : 1);
  const number = target.dataset?.event;
  if (target.id === "event-strip" && (steps || key === "Enter" || key === " ")) {
    point(snapped((pointed ?? axis().start) + steps * axis().snap));
    if (!steps) add(pointed);
  } else if (number && steps) {
    act({ do: "move-event", event: number, by: steps * axis().snap });
  } else if (number && (key === "Delete" || key === "Backspace")) {
    act({ do: "remove-event", event: number }).then(() => document.getElementById("event-strip").focus());
  } else {
    return;
  }
  event.preventDefault();
}

// Ahead of the shortcuts, where Delete is for the selected event and not the focused one.
document.addEventListener("keydown", onKey, true);

// A morph hides the cursor, though the pointer or the focus has not left.
events.addEventListener("shown", () => track() && point(document.activeElement.id === "event-strip" ? pointed : null));

// Another trigger has other kinds of event, and the chosen one may be gone or folded away.
let chosenTool = null;
document.addEventListener("change", ({ target }) => {
  if (target.name === "what") chosenTool = target.value;
});
events.addEventListener("shown", () => {
  const tools = [...workbench().querySelectorAll("[name=what]")];
  const tool = tools.find((each) => each.value === chosenTool && each.checkVisibility()) ?? tools[0];
  if (tool) tool.checked = true;
});

const TYPING_MS = 200;
let typing = 0;

/** Says what a cron expression means while it is typed. It asks beside the queue, as it changes nothing. */
document.addEventListener("input", ({ target }) => {
  const address = target.dataset.reading;
  if (!address) return;
  clearErrors(target.form);
  clearTimeout(typing);
  typing = setTimeout(async () => {
    const { value } = target;
    const response = await fetch(`${address}&${new URLSearchParams({ cron: value })}`).catch(() => null);
    const reading = response?.ok && (await response.text());
    const slot = target.closest("section")?.querySelector(".trigger-reading");
    if (reading && slot && target.value === value) slot.innerHTML = reading;
  }, TYPING_MS);
});

// A common schedule takes the place of an expression that was refused.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-presets]")) clearErrors(target.form.nextElementSibling);
});
