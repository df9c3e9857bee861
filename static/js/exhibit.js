// Plays a small run, and shows the explanation of whichever task is picked.

import { changesBetween, clock, dress } from "./reel.js";

const STEP_MS = 700;
const OPENING_MS = 4000;

class Exhibit {
  constructor(figure) {
    this.figure = figure;
    this.reel = JSON.parse(figure.querySelector("script").textContent);
    this.last = this.reel.steps.length - 1;
    this.step = Number(figure.dataset.step);
    this.task = figure.dataset.task;
    this.parts = Map.groupBy(figure.querySelectorAll("[data-id]"), (element) => element.dataset.id);
    this.slider = figure.querySelector("[type=range]");
    figure.addEventListener("click", ({ target }) => this.click(target));
    this.slider.addEventListener("input", () => this.seek(Number(this.slider.value)));
    this.show(this.step);
    const { playsFrom } = figure.dataset;
    if (playsFrom && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      const until = this.step;
      this.show(Number(playsFrom));
      this.play(until, Math.min(STEP_MS, OPENING_MS / (until - this.step)));
    }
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
    for (const [id, look] of changesBetween(this.reel, this.step, step)) {
      for (const element of this.parts.get(id)) dress(element, look);
    }
    this.step = this.slider.value = step;
    const [time, sentence] = this.reel.steps[step];
    this.figure.querySelector(".clock").textContent = clock(time);
    this.figure.querySelector(".narration").textContent = sentence;
    this.explain();
  }

  explain() {
    const panels = [...this.figure.querySelectorAll("[data-about]")];
    for (const panel of panels) panel.hidden = panel.dataset.about !== this.task;
    const panel = panels.find((each) => !each.hidden);
    const tellings = [...panel.querySelectorAll(".telling")];
    const current = tellings.findLast((telling) => Number(telling.dataset.from) <= this.step);
    for (const telling of tellings) telling.hidden = telling !== current;
    for (const line of panel.querySelectorAll("[data-after]")) line.hidden = Number(line.dataset.after) > this.step;
    const marks = JSON.parse(current?.dataset.marks ?? "{}");
    for (const [id, elements] of this.parts) {
      for (const { classList, dataset } of elements) {
        for (const mark of ["lit", "calm"]) classList.toggle(mark, Boolean(marks[id]?.includes(mark)));
        classList.toggle("selected", dataset.task === this.task);
      }
    }
  }
}

const started = new WeakSet();

function start() {
  for (const figure of document.querySelectorAll(".exhibit[data-step]")) {
    if (!started.has(figure)) new Exhibit(figure);
    started.add(figure);
  }
  document.querySelector(".vast .selected")?.scrollIntoView({ block: "nearest", inline: "center" });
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
document.addEventListener("htmx:after:swap", start);
start();
