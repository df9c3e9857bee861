// How much of each card is drawn: less from further away, and in a large graph only what is near the view.

import { boxOf, graph, scale, viewport } from "./canvas.js";
import { events } from "./requests.js";
import { cards } from "./selection.js";

/** The scale below which each class holds. They go on the body, which no morph touches. */
const DISTANCES = { distant: 0.5, far: 0.27, remote: 0.1 };
const BEYOND_VIEW = 120;

const canvas = document.getElementById("canvas");
const tip = document.getElementById("card-tip");

let boxes = null;

function adjust() {
  for (const [name, below] of Object.entries(DISTANCES)) document.body.classList.toggle(name, scale() < below);
  if (!graph().classList.contains("large")) return;
  const { left, right, top, bottom } = viewport();
  const legible = scale() >= DISTANCES.far;
  boxes ??= cards().map((card) => [card, boxOf(card)]);
  for (const [card, { x, y, width, height }] of boxes) {
    const gap = Math.max(left - x - width, x - right, top - y - height, y - bottom);
    card.toggleAttribute("data-close", legible && gap < BEYOND_VIEW);
  }
}

canvas.addEventListener("pointermove", ({ target, clientX, clientY, buttons }) => {
  const card = scale() < DISTANCES.distant && !buttons && target.closest(".card");
  tip.hidden = !card;
  if (!card) return;
  tip.firstElementChild.textContent = card.dataset.task;
  tip.lastElementChild.textContent = card.querySelector(".word").textContent;
  tip.style.left = `${Math.max(4, Math.min(clientX + 12, innerWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${clientY + 16}px`;
});
for (const name of ["pointerleave", "wheel"]) {
  canvas.addEventListener(name, () => tip.toggleAttribute("hidden", true), { capture: true, passive: true });
}

events.addEventListener("patched", () => {
  boxes = null;
});
for (const name of ["moved", "drawn"]) events.addEventListener(name, adjust);
adjust();
document.body.classList.add("placed");
