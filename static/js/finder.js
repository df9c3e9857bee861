// Picking a task by name: to go to it, or to depend on it.

import { Options } from "./options.js";
import { act, events } from "./requests.js";
import { cardOf, cards, goTo, select, selectedCard } from "./selection.js";

const dialog = document.getElementById("finder");
const input = dialog.querySelector("input");

let purpose = null;

const options = new Options(dialog.querySelector("ul"), (key) => {
  dialog.close();
  purpose.choose(key);
});

function refresh() {
  dialog.querySelector("p").hidden = options.show(input, purpose.keys(), input.value.trim()) > 0;
}

function open(placeholder, keys, choose) {
  purpose = { keys, choose };
  Object.assign(input, { placeholder, value: "" });
  dialog.showModal();
  refresh();
}

/** Those that are drawn, and then those that a partial view hides. */
const keys = () => [
  ...cards().map((card) => card.dataset.task),
  ...JSON.parse(document.getElementById("part")?.dataset.hidden ?? "[]"),
];

document.addEventListener("click", ({ target }) => {
  if (target.closest("#find")) {
    open("Find a task", keys, (key) => (cardOf(key) ? goTo(cardOf(key)) : select(key)));
  } else if (target.closest("#add-parent")) {
    const others = () => keys().filter((key) => key !== selectedCard()?.dataset.task);
    open("Depend on…", others, (parent) => act({ do: "connect", parent }));
  }
});

input.addEventListener("input", refresh);
input.addEventListener("keydown", (event) => options.onKey(event));
events.addEventListener("drawn", () => dialog.open && refresh());
