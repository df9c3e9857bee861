// A small map of the whole graph, shown while part of it is out of view.

import { boxOf, centreOn, sizeOfGraph, viewport } from "./canvas.js";
import { events, PHONE } from "./requests.js";
import { cards } from "./selection.js";

const map = document.getElementById("minimap");
const pen = map.getContext("2d");
const [WIDEST, TALLEST, SMALLEST] = innerWidth < PHONE ? [90, 80, 28] : [170, 120, 40];

/** The cards are drawn here once, and after that only as they change. */
const base = document.createElement("canvas");
const ALARMS = ':is([data-state="FAILED"], [data-state="TIMEDOUT"], .faulty)';

let stale = true;
const changed = new Set();
const alarms = new Set();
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

function drawCards(some, kx, ky) {
  const brush = base.getContext("2d");
  for (const card of some) {
    const { x, y, width, height } = boxOf(card);
    const state = card.dataset.state;
    const dimmed = card.matches(".sifted .card:not(.match)");
    brush.fillStyle = dimmed ? ink("--line") : state && state !== "BLOCKED" ? ink(state, card) : ink("--outline");
    // In whole pixels, so that a new colour covers the old one.
    brush.fillRect(...[x * kx, y * ky, Math.max(1, width * kx), Math.max(1, height * ky)].map(Math.floor));
    if (card.matches(ALARMS) && !dimmed) alarms.add(card);
    else alarms.delete(card);
  }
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
  if (stale) {
    for (const each of [map, base])
      Object.assign(each, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(map.style, { width: `${width}px`, height: `${height}px` });
    alarms.clear();
  }
  const [kx, ky] = [map.width / wide, map.height / tall];
  drawCards(stale ? cards() : changed, kx, ky);
  stale = false;
  changed.clear();
  pen.reset();
  pen.drawImage(base, 0, 0);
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
  Object.assign(pen, { fillStyle: ink("--failed"), strokeStyle: ink("--card"), lineWidth: 2 * devicePixelRatio });
  pen.beginPath();
  for (const box of [...alarms].map(boxOf)) {
    const [x, y, radius] = [(box.x + box.width / 2) * kx, (box.y + box.height / 2) * ky, 3 * devicePixelRatio];
    pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius);
  }
  pen.stroke();
  pen.fill();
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

function startAgain() {
  stale = true;
  redraw();
}

events.addEventListener("moved", redraw);
events.addEventListener("stepped", ({ detail: elements }) => {
  for (const each of elements) if (each.matches(".card")) changed.add(each);
  redraw();
});
for (const name of ["patched", "sifted"]) events.addEventListener(name, startAgain);

function recolour() {
  inks = {};
  startAgain();
}
document.getElementById("theme").addEventListener("click", recolour);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);
redraw();
