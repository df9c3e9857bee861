// Keeps the selected card's toolbar beside it, where it hides no other card.

import { scale, screenBoxOf } from "./canvas.js";
import { events } from "./requests.js";
import { cards, selectedCard } from "./selection.js";

const GAP = 8;
const BADGE = 10;
const FOOT = 52;
const MOST_CHECKED = 150;

function place() {
  const tools = document.getElementById("card-tools");
  const card = selectedCard();
  tools.style.display = card && tools.childElementCount ? "flex" : "none";
  if (!card) return;
  const stage = tools.parentElement.getBoundingClientRect();
  const top = stage.top + tools.parentElement.querySelector(".stage-top").offsetHeight - GAP;
  const bottom = stage.bottom - FOOT;
  const [width, height] = [tools.offsetWidth, tools.offsetHeight];
  const box = screenBoxOf(card);
  const gap = GAP + BADGE * scale();
  const x = Math.max(stage.left + GAP, Math.min(box.x + (box.width - width) / 2, stage.right - width - GAP));
  const y = box.y + (box.height - height) / 2;
  const beside = [
    [x, box.top - height - gap],
    [x, box.bottom + gap],
    [box.right + 2 * gap, y],
    [box.left - width - 2 * gap, y],
  ];
  const all = cards();
  const others = all.length > MOST_CHECKED ? null : all.map(screenBoxOf);
  const isFree = ([left, up]) =>
    left >= stage.left &&
    left + width <= stage.right &&
    up >= top &&
    up + height <= bottom &&
    others?.every(
      (other) => other.left >= left + width || other.right <= left || other.top >= up + height || other.bottom <= up,
    );
  const inView = box.right > stage.left && box.left < stage.right;
  const docked = [stage.x + (stage.width - width) / 2, bottom - height + (stage.width > 720 ? 42 : 0)];
  const [left, up] = (inView && beside.find(isFree)) || docked;
  tools.style.left = `${left - stage.left}px`;
  tools.style.top = `${up - stage.top}px`;
}

for (const name of ["moved", "shown"]) events.addEventListener(name, place);
place();
