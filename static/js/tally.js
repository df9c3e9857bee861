// How many tasks are in each state at the moment on screen, and the filter that picks out one state.

import { graph } from "./canvas.js";
import { write } from "./reel.js";
import { events, look, workbench } from "./requests.js";
import { cards, goTo, selectedCard } from "./selection.js";

const byId = (id) => document.getElementById(id);
const pills = () => [...byId("tally").querySelectorAll(".pill")];
const inAddress = () => new URLSearchParams(location.search).get("state");

let wanted = inAddress();
let matches = [];

function count() {
  if (!byId("tally")) return;
  const byState = Object.groupBy(cards(), (card) => card.getAttribute("data-state"));
  // An address can name a state that this run never has.
  const state = pills().find((pill) => pill.dataset.state === wanted)?.dataset.state;
  for (const pill of pills()) {
    const [number, pressed] = [byState[pill.dataset.state]?.length ?? 0, pill.dataset.state === state];
    pill.toggleAttribute("hidden", !number && !pressed);
    if (pill.ariaPressed !== String(pressed)) pill.ariaPressed = pressed;
    write(pill.lastElementChild, String(number));
  }
  byId("matches").toggleAttribute("hidden", !state);
  matches = (state && byState[state]) || [];
  if (state || graph().classList.contains("sifted")) sift(Boolean(state));
}

function sift(on) {
  const keys = new Set(matches.map((card) => card.dataset.task));
  for (const each of [graph(), byId("panel")]) each.classList.toggle("sifted", on);
  for (const card of cards()) card.classList.toggle("match", keys.has(card.dataset.task));
  for (const name of workbench().querySelectorAll(".lane > [data-select]")) {
    name.parentElement.toggleAttribute("hidden", on && !keys.has(name.dataset.select));
  }
  showPlace();
}

function showPlace() {
  const place = matches.indexOf(selectedCard()) + 1;
  if (byId("match")) write(byId("match"), `${place || "–"} of ${matches.length}`);
}

function pick(state) {
  wanted = state ?? null;
  count();
  byId("tally").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  events.dispatchEvent(new Event("sifted"));
  look({ state: wanted });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#tally button");
  if (!button) return;
  const { state, match } = button.dataset;
  if (match) {
    const from = matches.indexOf(selectedCard());
    const next = matches.at(from < 0 ? Math.min(0, match) : (from + Number(match)) % matches.length);
    if (next) goTo(next);
  } else if (button.id === "next-state") {
    const states = pills().flatMap((pill) => (pill.hidden ? [] : pill.dataset.state));
    pick(states[states.indexOf(wanted) + 1]);
  } else {
    pick(state === wanted ? null : state);
  }
});

for (const name of ["drawn", "stepped"]) events.addEventListener(name, count);
events.addEventListener("shown", showPlace);
count();
