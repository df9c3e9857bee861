// The player of a small run.

import { Showing } from "./showing.js";

const STEP_MS = 700;
const OPENING_MS = 4000;
const SEEN = 0.6;

class Exhibit extends Showing {
  constructor(figure) {
    super(figure);
    this.last = this.reel.steps.length - 1;
    this.slider = figure.querySelector("[type=range]");
    figure.addEventListener("click", ({ target }) => this.click(target));
    this.slider.addEventListener("input", () => this.seek(Number(this.slider.value)));
    this.show(this.step);
    const { playsFrom } = figure.dataset;
    if (playsFrom && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.playWhenSeen(Number(playsFrom));
  }

  /** On a phone the run is below the reasons, and would be over before anyone got to it. */
  playWhenSeen(from) {
    const until = this.step;
    const watcher = new IntersectionObserver(
      (entries) => {
        if (entries.at(-1).intersectionRatio < SEEN) return;
        watcher.disconnect();
        this.show(from);
        this.play(until, Math.min(STEP_MS, OPENING_MS / (until - from)));
      },
      { threshold: SEEN },
    );
    watcher.observe(this.figure.querySelector(".drawings"));
    for (const use of ["click", "input"]) this.figure.addEventListener(use, () => watcher.disconnect());
  }

  click(target) {
    const { move, play, pick } = target.closest("button")?.dataset ?? {};
    if (move) this.seek(this.step + Number(move));
    else if (play !== undefined) this.timer ? this.seek(this.step) : this.replay();
    else if (pick !== undefined || target.closest(".drawings")) {
      this.task = target.closest(".card")?.dataset.task ?? "";
      if (pick === undefined) this.explain();
      else this.seek(this.last);
    }
  }

  replay() {
    if (this.step === this.last) this.show(0);
    this.play(this.last, STEP_MS);
  }

  play(until, stepMs) {
    this.timer = setInterval(() => (this.step + 1 < until ? this.show(this.step + 1) : this.seek(until)), stepMs);
    this.showPlaying();
  }

  seek(step) {
    clearInterval(this.timer);
    this.timer = 0;
    this.showPlaying();
    this.show(Math.max(0, Math.min(step, this.last)));
  }

  showPlaying() {
    const button = this.figure.querySelector("[data-play]");
    button.ariaLabel = this.timer ? "Pause" : "Play";
    button.querySelector("use").setAttribute("href", this.timer ? "#i-pause" : "#i-play");
  }

  show(step) {
    const moved = step !== this.step;
    super.show(step);
    this.slider.value = step;
    const [, sentence, changes] = this.reel.steps[step];
    this.figure.querySelector(".narration").textContent = sentence;
    if (moved && changes.length) this.follow(this.parts.get(changes[0][0])[0]);
  }

  explain() {
    super.explain();
    // The run's own explanation is then the narration, word for word.
    this.figure.classList.toggle("summed-up", !this.task && this.step === this.last);
  }

  /** Only the diagram scrolls, and not the page that it may be framed in. */
  follow(card) {
    const pane = card.closest(".vast");
    if (!pane) return;
    const [box, view] = [card, pane].map((element) => element.getBoundingClientRect());
    if (box.left >= view.left && box.right <= view.right && box.top >= view.top && box.bottom <= view.bottom) return;
    pane.scrollBy(
      (box.left + box.right - view.left - view.right) / 2,
      (box.top + box.bottom - view.top - view.bottom) / 2,
    );
  }
}

const started = new WeakSet();

export function startExhibits() {
  for (const figure of document.querySelectorAll(".exhibit[data-step]")) {
    if (!started.has(figure)) new Exhibit(figure);
    started.add(figure);
  }
  document.querySelector(".vast .selected")?.scrollIntoView({ block: "nearest", inline: "center" });
  for (const card of document.querySelectorAll(".broad .narrow .selected")) {
    const pane = card.closest(".broad");
    pane.scrollLeft += card.getBoundingClientRect().right - pane.getBoundingClientRect().right + 12;
  }
}

document.addEventListener(
  "keydown",
  (event) => {
    if (!event.target.matches(".drawing .card") || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  },
  true,
);
document.addEventListener("htmx:after:swap", startExhibits);
startExhibits();
