// Dragging from a card's handle: onto another card for an edge, onto empty space for a new task.

import { graph, isTopDown, pointInGraph } from "./canvas.js";
import { nameNewTask } from "./rename.js";
import { act } from "./requests.js";

const canvas = document.getElementById("canvas");
const DRAG_DISTANCE = 8;

let drag = null;

function cardUnder({ clientX, clientY }) {
  return document
    .elementsFromPoint(clientX, clientY)
    .map((each) => each.closest(".card"))
    .find(Boolean);
}

function end() {
  document.getElementById("pull")?.removeAttribute("d");
  graph().querySelector(".target")?.classList.remove("target");
  drag = null;
}

canvas.addEventListener("pointerdown", (event) => {
  const handle = event.target.closest(".handle");
  if (!handle || event.button) return;
  const { x, y, width, height } = handle.querySelector(".knob").getBoundingClientRect();
  const from = pointInGraph({ clientX: x + width / 2, clientY: y + height / 2 });
  drag = {
    parent: handle.closest(".card").dataset.task,
    outcome: handle.dataset.outcome,
    from,
    start: event,
    moved: false,
  };
});

document.addEventListener("pointermove", (event) => {
  if (!drag) return;
  drag.moved ||= Math.hypot(event.clientX - drag.start.clientX, event.clientY - drag.start.clientY) > DRAG_DISTANCE;
  const [[x0, y0], [x, y]] = [drag.from, pointInGraph(event)];
  const bend = isTopDown() ? `${x0} ${y0 + 40} ${x} ${y - 40}` : `${x0 + 40} ${y0} ${x - 40} ${y}`;
  document.getElementById("pull").setAttribute("d", `M${x0} ${y0}C${bend} ${x} ${y}`);
  const card = cardUnder(event);
  graph().querySelector(".target")?.classList.remove("target");
  if (card && card.dataset.task !== drag.parent) card.classList.add("target");
});

document.addEventListener("pointerup", (event) => {
  if (!drag) return;
  const { parent, outcome, moved } = drag;
  end();
  if (!moved) return;
  // A drag ends in a click on whatever holds both of its ends, which would clear the selection.
  const swallow = (click) => click.stopPropagation();
  addEventListener("click", swallow, true);
  setTimeout(() => removeEventListener("click", swallow, true));
  const child = cardUnder(event)?.dataset.task;
  if (child && child !== parent) {
    act({ do: "connect", parent, task: child, outcome });
  } else if (!child && canvas.contains(document.elementFromPoint(event.clientX, event.clientY))) {
    nameNewTask(act({ do: "add", task: parent, outcome }));
  }
});

document.addEventListener("pointercancel", end);
document.addEventListener("keydown", (event) => event.key === "Escape" && end());
