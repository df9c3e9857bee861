// Typing a task's key on its card.

import { screenBoxOf } from "./canvas.js";
import { clearErrors } from "./messages.js";
import { act, events } from "./requests.js";
import { selectedCard } from "./selection.js";

const form = document.getElementById("rename");
const input = form.querySelector("input");

/** What has been sent and not yet answered, or was refused. */
let sent = null;
/** Grows with each opening, so that a late answer does not close a newer box. */
let opening = 0;

function place() {
  const card = selectedCard();
  if (form.hidden || !card) return;
  const box = screenBoxOf(card);
  const width = Math.max(180, box.width - 8);
  form.style.left = `${Math.max(4, Math.min(box.left + box.width / 2 - width / 2, innerWidth - width - 4))}px`;
  form.style.top = `${box.top + 2}px`;
  form.style.width = `${width}px`;
  input.placeholder = card.dataset.task;
}

function open(value) {
  opening += 1;
  sent = null;
  clearErrors(form);
  form.hidden = false;
  input.value = value;
  place();
  input.focus({ preventScroll: true });
  input.select();
}

function close() {
  const hadFocus = document.activeElement === input;
  form.hidden = true;
  if (hadFocus) (selectedCard() ?? document.body).focus({ preventScroll: true });
}

/** The box opens before the new card exists, so that no letter typed meanwhile is taken for a shortcut. */
export async function nameNewTask(added) {
  if (matchMedia("(pointer: coarse)").matches) return;
  open("");
  const own = opening;
  form.style.opacity = 0;
  const accepted = await added;
  if (own !== opening) return;
  form.style.opacity = "";
  if (!accepted) close();
}

events.addEventListener("adding", ({ detail: answer }) => nameNewTask(answer));

async function commit() {
  const value = input.value.trim();
  if (form.hidden || value === sent) return;
  if (!value) return close();
  const own = opening;
  sent = value;
  const answer = act({ do: "rename", value }, form);
  // The keys that follow Enter are for the card; if the name is refused, the box takes the focus back.
  if (document.activeElement === input) input.blur();
  const accepted = await answer;
  if (own !== opening) return;
  if (!accepted) return input.focus();
  close();
  if (document.activeElement === document.body) selectedCard()?.focus({ preventScroll: true });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  commit();
});
input.addEventListener("blur", () => (input.ariaInvalid && input.value.trim() === sent ? close() : commit()));
input.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.preventDefault();
  input.value = "";
  close();
});

function renameSelected() {
  const card = selectedCard();
  if (card) open(card.querySelector("[data-nested]") && nestedIsSelected(card) ? nestedKey(card) : card.dataset.task);
  form.style.opacity = "";
}

const nestedKey = (card) => card.querySelector("[data-nested]").dataset.nested;
const nestedIsSelected = (card) => new URLSearchParams(location.search).get("task") === nestedKey(card);

document.addEventListener("click", ({ target }) => target.closest("#start-rename") && renameSelected());
document.addEventListener("dblclick", ({ target }) => target.closest(".design .card") && renameSelected());
for (const name of ["moved", "drawn"]) events.addEventListener(name, place);
