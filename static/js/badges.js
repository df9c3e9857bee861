// Findings on the designer's cards.

import { boxOf } from "./canvas.js";
import { checkTab, findings } from "./findings.js";
import { addressWith, events, workbench } from "./requests.js";
import { cardOf } from "./selection.js";

function show() {
  for (const badge of document.querySelectorAll("#graph .badge")) badge.remove();
  if (!checkTab() || !workbench().matches(".design")) return;
  for (const [key, { severity, title }] of Object.entries(findings.tasks)) {
    const card = cardOf(key);
    if (!card) continue;
    const badge = document.getElementById("badge").content.querySelector("g").cloneNode(true);
    badge.dataset.state = severity;
    badge.setAttribute("transform", `translate(${boxOf(card).width - 3} 2)`);
    badge.querySelector("title").textContent = `${title}. Click to see it.`;
    card.append(badge);
  }
}

document.addEventListener("click", ({ target }) => {
  const card = target.closest(".badge")?.closest(".card");
  if (card) location.assign(addressWith({ task: card.dataset.task, code: null }, checkTab().pathname));
});

events.addEventListener("drawn", show);
document.addEventListener("findings", show);
show();
