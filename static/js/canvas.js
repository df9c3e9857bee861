// Pan, zoom and fit. The zoom lives outside the <svg>, so redrawing the graph keeps it.

import { events, workbench } from "./requests.js";

const canvas = document.getElementById("canvas");
const world = document.getElementById("world");
export const graph = () => document.getElementById("graph");

const GLIDE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 200;
const FOOT = 44;
const LARGEST_FIT = 1.1;
const READABLE = 0.8;

/** Until the user pans or zooms, the whole graph is kept in view. */
let fitted = true;

const zoom = d3
  .zoom()
  .scaleExtent([0.01, 3])
  .clickDistance(5)
  .filter((event) => event.type === "wheel" || !(event.button || event.target.closest(".handle")))
  .on("zoom", ({ transform, sourceEvent }) => {
    if (sourceEvent) fitted = false;
    world.style.transform = `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})`;
    world.style.setProperty("--zoom", transform.k < 0.3 ? "far" : transform.k < 0.55 ? "middle" : "near");
    events.dispatchEvent(new Event("moved"));
  });
const surface = d3.select(canvas).call(zoom).on("dblclick.zoom", null);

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

export function fit(smooth = true) {
  const { top, width, height } = room();
  const [wide, tall] = ["width", "height"].map((name) => Number(graph().getAttribute(name)));
  const k = Math.min(LARGEST_FIT, width / wide, height / tall);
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
    fit();
  } else if (factor) {
    fitted = false;
    glide().call(zoom.scaleBy, Number(factor));
  }
});

const lie = () => `${workbench().dataset.direction === "down"} ${graph().dataset.scope ?? "[]"}`;
let lay = lie();
events.addEventListener("drawn", () => {
  if (fitted || lay !== lie()) fit();
  lay = lie();
});
new ResizeObserver(() => (fitted ? fit(false) : events.dispatchEvent(new Event("moved")))).observe(canvas);
fit(false);
