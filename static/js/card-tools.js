// Keeps the selected card's toolbar beside it, where it hides no other card, or else among the buttons at the foot.

import { graph, scale, screenBoxOf } from "./canvas.js";
import { events } from "./requests.js";
import { cards, selectedCard } from "./selection.js";

const GAP = 8;
const BADGE = 10;
const FOOT = 52;
const MOST_CHECKED = 150;
const SQUEEZES = ["tight", "crowded"];

const labels = () => [...graph().querySelectorAll(".outcome")].map((label) => label.getBoundingClientRect());

/** Between the foot's two groups of buttons. Those give way, a few at a time, until there is room. */
function dock(foot, width, height) {
  const views = foot.lastElementChild;
  const gap = () => {
    const start = views.getBoundingClientRect().left;
    const shown = [...views.querySelectorAll(".button")].find((button) => button.checkVisibility());
    return [start, (shown?.getBoundingClientRect().left ?? views.getBoundingClientRect().right) - start - width];
  };
  for (const squeeze of SQUEEZES) if (gap()[1] < GAP) foot.classList.add(squeeze);
  const [start, spare] = gap();
  const { y, height: tall } = views.getBoundingClientRect();
  return [start + Math.max(0, spare - GAP) / 2, y + (tall - height) / 2];
}

function place() {
  const tools = document.getElementById("card-tools");
  const card = selectedCard();
  tools.style.display = card && tools.childElementCount ? "flex" : "none";
  const foot = tools.parentElement.querySelector(".stage-foot");
  foot.classList.remove(...SQUEEZES);
  if (!card || !tools.childElementCount) return;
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
  const others = all.length > MOST_CHECKED ? null : [...all.map(screenBoxOf), ...labels()];
  const isFree = ([left, up]) =>
    left >= stage.left &&
    left + width <= stage.right &&
    up >= top &&
    up + height <= bottom &&
    others?.every(
      (other) => other.left >= left + width || other.right <= left || other.top >= up + height || other.bottom <= up,
    );
  const inView = box.right > stage.left && box.left < stage.right;
  const [left, up] = (inView && beside.find(isFree)) || dock(foot, width, height);
  tools.style.left = `${left - stage.left}px`;
  tools.style.top = `${up - stage.top}px`;
}

for (const name of ["moved", "shown"]) events.addEventListener(name, place);
place();
