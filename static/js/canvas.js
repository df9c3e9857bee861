// Pan, zoom and fit. The zoom lives outside the <svg>, so redrawing the graph keeps it.

import { events, PHONE, workbench } from "./requests.js";

const canvas = document.getElementById("canvas");
const world = document.getElementById("world");
export const graph = () => document.getElementById("graph");

const GLIDE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 200;
const FOOT = 44;
const LARGEST_FIT = 1.1;
const READABLE = 0.8;
const SMALLEST_READABLE = 0.55;
/** Past this many tasks nobody reads the names at first, and the whole shape says more. */
const OVERVIEW_TASKS = 120;

/** Until the user pans or zooms, the whole graph is kept in view. */
let fitted = true;
/** The user asked for the whole graph, however small that makes it. */
let insisted = false;

const zoom = d3
  .zoom()
  .scaleExtent([0.01, 3])
  .clickDistance(5)
  .filter((event) => event.type === "wheel" || !(event.button || event.target.closest(".handle")))
  .on("zoom", ({ transform, sourceEvent }) => {
    if (sourceEvent) fitted = false;
    world.style.transform = `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})`;
    events.dispatchEvent(new Event("moved"));
  });
const surface = d3.select(canvas).call(zoom).on("dblclick.zoom", null);

export const isTopDown = () => ["down", "narrow"].includes(workbench().dataset.direction);
export const sizeOfGraph = () => ["width", "height"].map((name) => Number(graph().dataset[name]));
export const scale = () => d3.zoomTransform(canvas).k;
const glide = (smooth = true) => (smooth && GLIDE_MS ? surface.transition().duration(GLIDE_MS) : surface.interrupt());

/** Where a card is, or will be once it has glided there, in the graph's own units. */
export function boxOf(card) {
  const [x, y] = card
    .getAttribute("transform")
    .match(/-?[\d.]+/g)
    .map(Number);
  const body = card.querySelector(".body");
  return { x, y, width: Number(body.getAttribute("width")), height: Number(body.getAttribute("height")) };
}

/** The same, in the window's pixels. */
export function screenBoxOf(card) {
  const { x, y, width, height } = boxOf(card);
  const transform = d3.zoomTransform(canvas);
  const { left, top } = canvas.getBoundingClientRect();
  return new DOMRect(left + transform.applyX(x), top + transform.applyY(y), width * transform.k, height * transform.k);
}

export function pointInGraph({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return d3.zoomTransform(canvas).invert([clientX - left, clientY - top]);
}

/** The part of the canvas that no bar covers. */
function room() {
  const top = workbench().querySelector(".stage-top").offsetHeight;
  return { top, width: canvas.clientWidth, height: Math.max(60, canvas.clientHeight - top - FOOT) };
}

export function scaleToFit(wide, tall) {
  const { width, height } = room();
  // A large graph's own margin shrinks to nothing.
  const margins = graph().classList.contains("large") ? 28 : 0;
  return Math.min(LARGEST_FIT, (width - margins) / wide, height / tall);
}

/** Show the whole graph if its names can be read that way, and else the part around the selection or the start. */
function arrive(smooth = true) {
  const [wide, tall] = sizeOfGraph();
  const all = graph().querySelectorAll(".card");
  if (scaleToFit(wide, tall) >= SMALLEST_READABLE || all.length > OVERVIEW_TASKS) return fit(smooth);
  const box = boxOf(graph().querySelector(".card.selected") ?? graph().querySelector(".bolt")?.parentElement ?? all[0]);
  const { top, width, height } = room();
  const k = innerWidth < PHONE ? (SMALLEST_READABLE + READABLE) / 2 : READABLE;
  const offset = (centre, size, space) =>
    k * size < space ? (space - k * size) / 2 : Math.max(space - k * size, Math.min(0, space / 2 - k * centre));
  const [x, y] = [offset(box.x + box.width / 2, wide, width), offset(box.y + box.height / 2, tall, height)];
  zoom.scaleExtent([Math.min(scaleToFit(wide, tall), 0.2), 3]);
  fitted = false;
  glide(smooth).call(zoom.transform, d3.zoomIdentity.translate(x, top + y).scale(k));
}

/** The part of the graph that the canvas shows. */
export function viewport() {
  const { x, y, k } = d3.zoomTransform(canvas);
  return new DOMRect(-x / k, -y / k, canvas.clientWidth / k, canvas.clientHeight / k);
}

export function centreOn(x, y) {
  fitted = false;
  glide(false).call(zoom.translateTo, x, y);
}

function fit(smooth = true) {
  const { top, width, height } = room();
  const [wide, tall] = sizeOfGraph();
  const k = scaleToFit(wide, tall);
  zoom.scaleExtent([Math.min(k, 0.2), 3]);
  fitted = true;
  glide(smooth).call(
    zoom.transform,
    d3.zoomIdentity.translate((width - k * wide) / 2, top + (height - k * tall) / 2).scale(k),
  );
}

/** Pan just enough to show a card. */
export function reveal(card) {
  if (fitted) return;
  const box = boxOf(card);
  const { top, width, height } = room();
  const { x, y, k } = d3.zoomTransform(canvas);
  const shift = (start, size, low, high) => Math.max(low + 24 - start, Math.min(0, high - 24 - start - size));
  const dx = shift(x + k * box.x, k * box.width, 0, width);
  const dy = shift(y + k * box.y, k * box.height, top, top + height);
  if (dx || dy) glide().call(zoom.translateBy, dx / k, dy / k);
}

export function zoomTo(card) {
  if (scale() >= READABLE) return reveal(card);
  const box = boxOf(card);
  const { top, width, height } = room();
  fitted = false;
  const centred = d3.zoomIdentity.translate(
    width / 2 - box.x - box.width / 2,
    top + height / 2 - box.y - box.height / 2,
  );
  glide().call(zoom.transform, centred);
}

export function pan(dx, dy) {
  fitted = false;
  glide(false).call(zoom.translateBy, dx / scale(), dy / scale());
}

document.addEventListener("click", ({ target }) => {
  const factor = target.closest("[data-zoom]")?.dataset.zoom;
  if (factor === "fit") {
    insisted = true;
    fit();
  } else if (factor) {
    fitted = false;
    glide().call(zoom.scaleBy, Number(factor));
  }
});

function lie() {
  const address = new URLSearchParams(location.search);
  return [
    workbench().dataset.direction,
    graph().dataset.scope,
    address.has("around"),
    address.get("side"),
    address.get("levels"),
  ].join();
}
let lay = lie();
events.addEventListener("drawn", ({ detail: job }) => {
  // The task that a part lies around can be renamed, which is no reason to move.
  if (lay !== lie() || job.values.do === "show-part" || (fitted && !insisted)) arrive();
  else if (fitted) fit();
  lay = lie();
});
new ResizeObserver(() =>
  fitted ? (insisted ? fit : arrive)(false) : events.dispatchEvent(new Event("moved")),
).observe(canvas);
arrive(false);
