// Offers {{...}} references while one is being typed.

import { Options } from "./options.js";

const list = document.getElementById("completions");
const UNFINISHED = /\{\{[^{}\s]*$/;

const options = new Options(list, (reference) => {
  const { field } = options;
  const before = field.value.slice(0, field.selectionStart);
  const tail = field.value.slice(before.length).match(/^[^{}\s]*\}\}/)?.[0] ?? "";
  field.setSelectionRange(before.search(UNFINISHED), before.length + tail.length);
  // Unlike setting the value, this counts as typing: the field will fire `change`, and can undo it.
  document.execCommand("insertText", false, reference);
  // A reference that ends in a dot still needs the name that only the user knows.
  if (reference.endsWith(".}}")) field.setSelectionRange(field.selectionStart - 2, field.selectionStart - 2);
  list.hidden = true;
});

document.addEventListener("input", ({ target: field }) => {
  if (!field.matches("[data-references]")) return;
  const typed = field.value.slice(0, field.selectionStart).match(UNFINISHED)?.[0];
  list.hidden = true;
  if (!typed) return;
  const known = JSON.parse(field.closest("[data-completions]").dataset.completions);
  if (!options.show(field, known, typed.slice(2))) return;
  const box = field.getBoundingClientRect();
  const below = box.bottom + list.offsetHeight + 8 < innerHeight;
  list.style.top = `${below ? box.bottom + 4 : box.top - list.offsetHeight - 4}px`;
  list.style.left = `${Math.max(4, Math.min(box.left, innerWidth - list.offsetWidth - 8))}px`;
});

document.addEventListener(
  "keydown",
  (event) => {
    if (list.hidden) return;
    if (event.key !== "Escape") return options.onKey(event);
    event.preventDefault();
    list.hidden = true;
  },
  true,
);
document.addEventListener("focusout", () => {
  list.hidden = true;
});
