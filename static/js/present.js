// A presentation: its slides, the presenter's controls, and the address that remembers where it stands.

import "./keys.js";
import { RunSlide, slideOf } from "./slides.js";

const PACES = { step: "Every step", key: "Key steps", instant: "By instants" };
const SMALLEST_TYPE = 0.5;
const REMARK_MS = 7000;

const root = document.querySelector(".presentation");
const slides = [...root.querySelectorAll(".slide")].map(slideOf);
const blank = root.querySelector(".blank");
const remark = root.querySelector(".remark");
const control = (name) => root.querySelector(`[data-do="${name}"]`);
const opener = document.querySelector("[data-present]");
const usualPace = slides.find((slide) => slide instanceof RunSlide)?.element.dataset.pace ?? "step";
const settings = { pace: usualPace, injected: false, whole: false };
let slide = slides[0];
let hasFilledScreen = false;
let remarkTimer;

function say(text) {
  remark.textContent = text;
  clearTimeout(remarkTimer);
  remarkTimer = setTimeout(() => remark.replaceChildren(), REMARK_MS);
}

/** Nobody can scroll from across a room, so long text is set smaller. */
function fit(box) {
  for (let size = Number(box.dataset.fit) || 1; size >= SMALLEST_TYPE; size -= 0.04) {
    box.style.setProperty("--fit", size);
    if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) return;
  }
}

function draw() {
  if (root.hidden) return;
  for (const each of slides) each.element.hidden = each !== slide;
  root.classList.toggle("shows-injected", settings.injected);
  slide.draw(settings);
  for (const box of slide.element.querySelectorAll("[data-fit]")) fit(box);

  const isRun = slide instanceof RunSlide;
  const number = slides.indexOf(slide) + 1;
  root.querySelector(".place").textContent = slides.length > 1 ? `${number} of ${slides.length}` : "";
  control("ask").hidden = control("pace").hidden = !isRun;
  control("injected").hidden = !slide.element.querySelector(".injected");
  control("whole").hidden = !isRun || !slide.cameras[0].isTooLarge;
  control("pace").querySelector("span").textContent = PACES[settings.pace];
  control("ask").ariaPressed = String(Boolean(slide.hands));
  const shown = ["injected", "whole"].filter((name) => settings[name]);
  for (const name of ["injected", "whole"]) control(name).ariaPressed = String(settings[name]);

  const address = new URLSearchParams({ slide: number, ...slide.address });
  if (settings.pace !== usualPace) address.set("pace", settings.pace);
  if (shown.length) address.set("show", shown.join("-"));
  history.replaceState(null, "", `#${address}`);
}

function turn(by) {
  const next = slides[slides.indexOf(slide) + by];
  if (!next) return;
  slide = next;
  slide.rewind(by < 0);
}

function move(by) {
  if (!slide.move(by, settings.pace)) turn(by);
}

function fillScreen() {
  hasFilledScreen = true;
  // A browser may refuse, and the presentation works as well in a window.
  if (!document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
}

/** In a file, the presentation shares its page with a player. */
function open(isOpen) {
  const player = opener.closest(".alone");
  root.hidden = root.inert = !isOpen;
  player.hidden = player.inert = isOpen;
}

const ACTIONS = {
  back: () => move(-1),
  forward: () => move(1),
  start: () => slide.rewind(false),
  skip: () => turn(1),
  ask: () => slide.ask?.(),
  pace() {
    const paces = Object.keys(PACES);
    settings.pace = paces[(paces.indexOf(settings.pace) + 1) % paces.length];
  },
  injected() {
    settings.injected = !settings.injected;
  },
  whole() {
    settings.whole = !settings.whole;
  },
  unpick() {
    if (!slide.hands) slide.task = "";
  },
  blank() {
    blank.hidden = false;
  },
  // A clicker's start button sends F5 and Escape by turns, so neither may reload or leave.
  fill: fillScreen,
  screen: () => (document.fullscreenElement ? document.exitFullscreen() : fillScreen()),
  leave() {
    open(false);
    history.replaceState(null, "", "#");
    if (document.fullscreenElement) document.exitFullscreen();
  },
};

async function attempt(action) {
  remark.replaceChildren();
  const pending = action?.();
  if (pending instanceof Promise) {
    root.ariaBusy = "true";
    await pending.catch((error) => say(error.message));
    root.ariaBusy = null;
  }
  draw();
}

function restore() {
  const address = Object.fromEntries(new URLSearchParams(location.hash.slice(1) || root.dataset.start));
  if (opener) open("slide" in address);
  slide = slides[address.slide - 1] ?? slides[0];
  slide.element.hidden = false;
  settings.pace = Object.hasOwn(PACES, address.pace) ? address.pace : usualPace;
  for (const name of ["injected", "whole"]) settings[name] = Boolean(address.show?.includes(name));
  attempt(() => slide.restore(address));
}

root.addEventListener("click", ({ target, detail }) => {
  if (target.closest("a")) return;
  const name = target.closest("[data-do]")?.dataset.do;
  // A page may go full screen only in answer to a key or a click.
  if (!hasFilledScreen && !["screen", "unpick", "leave"].includes(name)) fillScreen();
  // Or Space, from a clicker, would press again whatever was last clicked.
  if (detail) document.activeElement.blur();
  if (target === blank) blank.hidden = true;
  attempt(ACTIONS[name]);
});

document.addEventListener(
  "keydown",
  (event) => {
    const { key, target } = event;
    if (root.hidden || event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
    if (!blank.hidden) blank.hidden = true;
    else if (key === "Enter" && target.matches(".card")) target.dispatchEvent(new Event("click", { bubbles: true }));
    else if (key === "Enter" && target.matches("a, button")) return;
    else if (slide.hands?.type(key)) draw();
    else return;
    event.preventDefault();
  },
  true,
);

root.addEventListener("focusin", ({ target }) => target.matches(".card:focus-visible") && draw());
opener?.addEventListener("click", () => {
  open(true);
  fillScreen();
  draw();
});
addEventListener("resize", draw);
addEventListener("hashchange", restore);
document.fonts.ready.then(() => root.ariaBusy || draw());
restore();
