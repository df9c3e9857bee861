// Answers of several parts: painting states onto the graph, and putting things in order.

import { dress } from "./reel.js";

let form = null;
let fields = [];
let confirmation = null;

function showWhetherWhole(moveOn = true) {
  confirmation.disabled = fields.some((field) => !field.value);
  if (moveOn && !confirmation.disabled) confirmation.focus({ preventScroll: true });
}

function painting() {
  const brushes = [...form.querySelectorAll("[data-brush]")];
  const cards = [...form.querySelectorAll(".card")];
  const fieldOf = (card) => fields.find((field) => field.dataset.for === card.dataset.task);
  const bare = () => cards.filter((card) => !fieldOf(card).value && card.checkVisibility());
  let brush = brushes[0];

  function paint(chosen, moveOn) {
    for (const card of chosen) fieldOf(card).value = brush.dataset.brush;
    for (const card of cards.filter((each) => fieldOf(each).value)) {
      dress(card, JSON.parse(brushes[fieldOf(card).value].dataset.look));
    }
    showWhetherWhole(moveOn);
  }

  form.addEventListener("click", ({ target, isTrusted }) => {
    if (target.closest("[data-paint-rest]")) return paint(bare(), true);
    if (target.closest(".card")) return paint([target.closest(".card")], true);
    if (!target.closest("[data-brush]")) return;
    brush = target.closest("[data-brush]");
    for (const each of brushes) each.ariaPressed = String(each === brush);
    // A digit paints the task that the keyboard is on, and goes on to the next.
    const focused = document.querySelector(".card:focus-visible");
    if (isTrusted || !focused) return;
    paint([focused], true);
    bare()[0]?.focus();
  });
  paint([], false);
  if (matchMedia("(pointer: fine)").matches) bare()[0]?.focus({ preventScroll: true });
}

function ordering() {
  const items = [...form.querySelectorAll("[data-item]")];
  let order = fields.map((field) => field.value).filter(Boolean);

  function show(moveOn) {
    for (const [place, field] of fields.entries()) field.value = order[place] ?? "";
    for (const item of items) {
      const place = order.indexOf(item.dataset.item) + 1;
      item.ariaPressed = String(place > 0);
      item.querySelector(".place").textContent = ["", "1st", "2nd", "3rd"][place] ?? `${place}th`;
    }
    showWhetherWhole(moveOn);
  }

  form.addEventListener("click", ({ target }) => {
    const item = target.closest("[data-item]")?.dataset.item;
    if (!item) return;
    order = order.includes(item) ? order.filter((each) => each !== item) : [...order, item];
    show(true);
  });
  show(false);
}

/** Takes up the question on the page, unless it has already. */
export function startAnswering() {
  const found = document.querySelector("form.asking:not([hidden] *)");
  if (!found || found === form) return;
  form = found;
  fields = [...form.querySelectorAll("input[name=given]")];
  confirmation = form.querySelector("[data-confirms]");
  ({ paint: painting, order: ordering })[form.dataset.form]?.();
}

document.addEventListener("htmx:after:swap", startAnswering);
startAnswering();
