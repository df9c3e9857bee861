// Findings on the designer's cards. They are fetched beside the queue, so that no edit waits for the checker.

import { boxOf } from "./canvas.js";
import { addressWith, events, workbench } from "./requests.js";
import { cardOf } from "./selection.js";

const PAUSE_MS = 350;

const tab = () => document.querySelector("[data-badges]");
const edition = () => `${tab().dataset.badges} ${workbench().dataset.version}`;

let known = { count: 0, tasks: {} };
let knownOf = null;
let fetching = false;
let pause = 0;

function show() {
  for (const badge of document.querySelectorAll("#graph .badge")) badge.remove();
  if (!tab()) return;
  tab().textContent = known.count ? `Check · ${known.count}` : "Check";
  if (!workbench().matches(".design")) return;
  for (const [key, { severity, title }] of Object.entries(known.tasks)) {
    const card = cardOf(key);
    if (!card) continue;
    const badge = document.getElementById("badge").content.querySelector("g").cloneNode(true);
    badge.dataset.state = severity;
    badge.setAttribute("transform", `translate(${boxOf(card).width - 3} 2)`);
    badge.querySelector("title").textContent = `${title}. Click to see it.`;
    card.append(badge);
  }
}

async function refresh() {
  if (!tab() || fetching || knownOf === edition()) return;
  fetching = true;
  const asked = edition();
  // A server that has gone away is reported by the next edit, which matters more.
  const response = await fetch(tab().dataset.badges).catch(() => null);
  known = response?.ok ? await response.json() : { count: 0, tasks: {} };
  [knownOf, fetching] = [asked, false];
  show();
  refresh();
}

document.addEventListener("click", ({ target }) => {
  const card = target.closest(".badge")?.closest(".card");
  if (card) location.assign(addressWith({ task: card.dataset.task, code: null }, tab().pathname));
});

events.addEventListener("drawn", () => {
  show();
  clearTimeout(pause);
  pause = setTimeout(refresh, PAUSE_MS);
});
refresh();
