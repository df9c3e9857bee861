// The selected task or edge, by pointer and by arrow keys.

import { boxOf, graph, pan, reveal, zoomTo } from "./canvas.js";
import { isTyping } from "./keys.js";
import { clearErrors } from "./messages.js";
import { act, events, look, workbench } from "./requests.js";

const canvas = document.getElementById("canvas");
let known = null;
export const cards = () => (known ??= [...graph().querySelectorAll(".card")]);
export const selectedCard = () => graph().querySelector(".card.selected");
export const cardOf = (key) => graph().querySelector(`.card[data-task="${CSS.escape(key)}"]`);

/** Unlike `scrollIntoView`, this never scrolls the page away from the graph. */
export function scrollWithin(row) {
  const panel = row.closest(".panel");
  const [box, frame] = [row.getBoundingClientRect(), panel.getBoundingClientRect()];
  panel.scrollTop += Math.min(box.top - frame.top - 26, Math.max(0, box.bottom - frame.bottom + 4));
}

function mark(card, edge) {
  for (const each of workbench().querySelectorAll("#graph .selected, #graph .near, .lane.selected")) {
    each.classList.remove("selected", "near");
  }
  edge?.classList.add("selected");
  // The graph is one stop for the Tab key.
  const stops = [...graph().querySelectorAll('[tabindex="0"]')];
  for (const each of stops) each.setAttribute("tabindex", "-1");
  (card ?? stops[0] ?? cards()[0]).setAttribute("tabindex", "0");
  if (card) {
    const key = CSS.escape(card.dataset.task);
    card.classList.add("selected");
    const lane = workbench().querySelector(`[data-lane="${key}"]`);
    lane?.classList.add("selected");
    if (lane && !lane.hidden) scrollWithin(lane);
    for (const each of graph().querySelectorAll(`[data-parent="${key}"], [data-child="${key}"]`))
      each.classList.add("near");
  }
  events.dispatchEvent(new Event("moved"));
}

/** A loop's nested task has no card of its own, and keeps its loop's marked. */
export function select(key, more = {}) {
  const card = key
    ? (cardOf(key) ??
      graph()
        .querySelector(`[data-nested="${CSS.escape(key)}"]`)
        ?.closest(".card"))
    : null;
  mark(card);
  if (card) reveal(card);
  const answer = look({ task: key ?? null, iteration: null, edge: null, ...more });
  // A task outside the part that is shown has no card until the answer brings one.
  if (key && !card) answer.then(() => selectedCard() && approach(selectedCard()));
  return answer;
}

function approach(card) {
  card.focus({ preventScroll: true });
  zoomTo(card);
}

export function goTo(card) {
  select(card.dataset.task);
  approach(card);
}

const picking = () => workbench().dataset.mode === "pick";

canvas.addEventListener("click", (event) => {
  // If the graph was redrawn between press and release, the click goes to whatever held both cards.
  const redrawn = event.detail && event.target.matches(".cards, #graph");
  const target = redrawn ? document.elementFromPoint(event.clientX, event.clientY) : event.target;
  const card = target.closest(".card");
  const edge = target.closest(".design .edge");
  if (card && picking()) {
    act({ do: "deselect", task: card.dataset.task });
  } else if (card) {
    select(target.closest("[data-nested]")?.dataset.nested ?? card.dataset.task);
  } else if (edge) {
    mark(null, edge);
    look({ task: null, edge: edge.id });
  } else {
    select(null);
  }
});

// The zoom swallows the press that would have moved the focus, and so ended any typing.
canvas.addEventListener(
  "pointerdown",
  ({ target }) => {
    const card = target.closest(".card");
    if (card) card.focus({ preventScroll: true });
    else document.activeElement.blur();
  },
  true,
);

function focusOn(selector) {
  const field = document.querySelector(selector);
  field?.focus();
  field?.select?.();
}

document.addEventListener("click", async ({ target }) => {
  const control = target.closest("[data-select], [data-focus], [data-click]");
  if (!control) return;
  const { select: key, iteration, focus, click } = control.dataset;
  if (click) document.querySelector(click).click();
  if (key || focus) await (key ? select(key, { iteration }) : look({}));
  if (focus) focusOn(focus);
});

events.addEventListener("choose", ({ detail }) => select(detail.task));

const HEADINGS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The nearest card in a direction; straying sideways counts double. */
function neighbour(card, [dx, dy]) {
  const centre = (each) => {
    const { x, y, width, height } = boxOf(each);
    return [x + width / 2, y + height / 2];
  };
  const [x0, y0] = centre(card);
  const scored = cards().map((each) => {
    const [x, y] = centre(each);
    const ahead = (x - x0) * dx + (y - y0) * dy;
    return [ahead > 5 ? ahead + 2 * Math.abs((x - x0) * dy + (y - y0) * dx) : Infinity, each];
  });
  const [distance, nearest] = scored.reduce((best, each) => (each[0] < best[0] ? each : best));
  return distance < Infinity ? nearest : card;
}

document.addEventListener("keydown", async (event) => {
  if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
  const focused = event.target.closest(".card");
  const heading = HEADINGS[event.key];
  if (heading && !isTyping(event) && !event.target.matches("input, #panel, #panel *")) {
    event.preventDefault();
    if (event.shiftKey) return pan(-80 * heading[0], -80 * heading[1]);
    const from = selectedCard() ?? (picking() ? focused : null);
    const card = from ? neighbour(from, heading) : (focused ?? cards()[0]);
    card.focus({ preventScroll: true });
    if (picking()) reveal(card);
    else select(card.dataset.task);
  } else if (event.key === "Enter" && focused) {
    event.preventDefault();
    if (picking()) return act({ do: "deselect", task: focused.dataset.task });
    await (focused === selectedCard() ? look({}) : select(focused.dataset.task));
    focusOn("#drawer :is(input:not([type=hidden]), select, button, summary)");
  } else if (event.key === "Escape") {
    const card = selectedCard();
    if (isTyping(event) && "defaultValue" in event.target) {
      event.target.value = event.target.defaultValue;
      clearErrors(event.target.form);
    }
    if (card && !focused) card.focus({ preventScroll: true });
    else if (!isTyping(event)) select(null);
    else event.target.blur();
  }
});

let focusWasInside = false;
document.addEventListener("htmx:before:swap", () => {
  focusWasInside = workbench().contains(document.activeElement);
});

function showMarks() {
  const marks = document.querySelector("[data-marks]")?.dataset.marks;
  if (!marks) return;
  for (const each of graph().querySelectorAll(".lit, .again, .kept")) {
    each.classList.remove("lit", "calm", "again", "kept");
  }
  for (const [id, classes] of Object.entries(JSON.parse(marks))) {
    document.getElementById(id)?.classList.add(...classes.split(" ").filter(Boolean));
  }
}

events.addEventListener("patched", () => {
  known = null;
  const { selectedTask, selectedEdge } = graph().dataset;
  for (const each of graph().querySelectorAll(".selected")) each.classList.remove("selected");
  cardOf(selectedTask)?.classList.add("selected");
  document.getElementById(selectedEdge)?.closest(".edge")?.classList.add("selected");
});

events.addEventListener("drawn", ({ detail: job }) => {
  const card = selectedCard();
  mark(card, graph().querySelector(".edge.selected"));
  if (card && job.method === "POST") reveal(card);
  if (card && document.activeElement.closest(".card")) card.focus({ preventScroll: true });
});

events.addEventListener("shown", () => {
  // What had the focus is gone, as a renamed or deleted card is.
  if (focusWasInside && document.activeElement === document.body) selectedCard()?.focus({ preventScroll: true });
  showMarks();
});

mark(selectedCard(), graph().querySelector(".edge.selected"));
