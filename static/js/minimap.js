// A small map of the whole graph, shown while part of it is out of view.

import { boxOf, centreOn, sizeOfGraph, viewport } from "./canvas.js";
import { events, PHONE } from "./requests.js";
import { cards } from "./selection.js";

const map = document.getElementById("minimap");
const pen = map.getContext("2d");
const [WIDEST, TALLEST, SMALLEST] = innerWidth < PHONE ? [90, 80, 28] : [170, 120, 40];

let boxes = null;
let inks = {};
let due = 0;

/** The palette's colours depend on the theme, so the browser has to work them out. */
function ink(name, element = map) {
  if (!inks[name]) {
    element.style.color = name.startsWith("--") ? `var(${name})` : "var(--ink, var(--outline))";
    inks[name] = getComputedStyle(element).color;
    element.style.color = "";
  }
  return inks[name];
}

function draw() {
  due = 0;
  const [wide, tall] = sizeOfGraph();
  const view = viewport();
  const whole = view.left < 30 && view.top < 30 && view.right > wide - 30 && view.bottom > tall - 30;
  map.style.display = whole ? "none" : "block";
  if (whole) return;
  const fit = Math.min(WIDEST / wide, TALLEST / tall);
  const [width, height] = [wide, tall].map((size) => Math.max(SMALLEST, Math.round(size * fit)));
  Object.assign(map, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(map.style, { width: `${width}px`, height: `${height}px` });
  const [kx, ky] = [map.width / wide, map.height / tall];
  boxes ??= cards().map((card) => [card, boxOf(card)]);
  for (const [card, box] of boxes) {
    const state = card.dataset.state;
    pen.fillStyle = state && state !== "BLOCKED" ? ink(state, card) : ink("--outline");
    pen.fillRect(box.x * kx, box.y * ky, Math.max(1, box.width * kx), Math.max(1, box.height * ky));
  }
  const [left, top] = [Math.max(1, view.left * kx), Math.max(1, view.top * ky)];
  const [right, bottom] = [Math.min(map.width - 1, view.right * kx), Math.min(map.height - 1, view.bottom * ky)];
  const frame = [left, top, right - left, bottom - top];
  // Among many cards a frame alone is hard to find, so what lies outside it is faded.
  pen.rect(0, 0, map.width, map.height);
  pen.rect(...frame);
  Object.assign(pen, { fillStyle: ink("--card"), globalAlpha: 0.55 });
  pen.fill("evenodd");
  Object.assign(pen, { strokeStyle: ink("--accent"), globalAlpha: 1, lineWidth: 1.5 * devicePixelRatio });
  pen.strokeRect(...frame);
}

function redraw() {
  if (!due) due = requestAnimationFrame(draw);
}

function steer(event) {
  const { left, top, width, height } = map.getBoundingClientRect();
  const [wide, tall] = sizeOfGraph();
  centreOn(((event.clientX - left) / width) * wide, ((event.clientY - top) / height) * tall);
}

map.addEventListener("pointerdown", (event) => {
  map.setPointerCapture(event.pointerId);
  steer(event);
});
map.addEventListener("pointermove", (event) => map.hasPointerCapture(event.pointerId) && steer(event));

for (const name of ["moved", "stepped"]) events.addEventListener(name, redraw);
events.addEventListener("drawn", () => {
  boxes = null;
  redraw();
});

function recolour() {
  inks = {};
  redraw();
}
document.getElementById("theme").addEventListener("click", recolour);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);
redraw();
