// The kinds of slide. `move` says whether the slide had somewhere to go; `address` is what a reload restores.

import { Camera } from "./camera.js";
import { Hands } from "./hands.js";
import { Showing } from "./showing.js";

const MOST_CUES = 3;

class Slide {
  constructor(element) {
    this.element = element;
    this.cameras = [...element.querySelectorAll(".screen")].map((screen) => new Camera(screen));
  }

  move(by) {
    return this.hands?.move(by);
  }

  rewind(toEnd) {
    this.hands?.rewind(toEnd);
  }

  get address() {
    return this.hands?.address;
  }

  restore(address) {
    this.hands?.restore(address);
  }

  draw() {
    this.hands?.draw();
    for (const camera of this.cameras) camera.aim("", true);
  }
}

class QuestionSlide extends Slide {
  constructor(element) {
    super(element);
    this.hands = new Hands(element, element.querySelector(".hands"));
  }
}

export class RunSlide extends Slide {
  constructor(element) {
    super(element);
    this.showing = new Showing(element);
    this.cues = [...element.querySelector(".cues").children];
    this.moral = element.querySelector(".moral");
    this.first = this.step = this.showing.step;
    this.last = this.first + this.cues.length - 1;
    /** One past the last step is where a lesson draws its moral. */
    this.end = this.last + Boolean(this.moral);
    this.task = "";
    for (const card of element.querySelectorAll(".card")) card.tabIndex = 0;
    element.querySelector(".screen").addEventListener("click", ({ target }) => {
      const key = target.closest(".card")?.dataset.task ?? "";
      // An explanation could answer the question.
      if (!this.hands) this.task = key === this.task ? "" : key;
    });
  }

  isStop(step, pace) {
    if (step <= this.first || step >= this.last || pace === "step") return true;
    if (pace === "key") return !("routine" in this.cues[step - this.first].dataset);
    const { steps } = this.showing.reel;
    // The result of a run deserves a click of its own.
    const ofTheRun = [step, step + 1].some((each) => !this.cues[each - this.first].dataset.card);
    return ofTheRun || steps[step][0] !== steps[step + 1][0];
  }

  stopFrom(step, by, pace) {
    let next = step + by;
    while (!this.isStop(next, pace)) next += by;
    return next;
  }

  move(by, pace) {
    if (this.hands) {
      if (this.hands.move(by)) return true;
      this.dropQuestion();
      if (by < 0) return true;
    }
    const step = this.stopFrom(this.step, by, pace);
    if (step < this.first || step > this.end) return false;
    this.step = step;
    this.task = "";
    return true;
  }

  rewind(toEnd) {
    this.dropQuestion();
    this.step = toEnd ? this.end : this.first;
    this.task = "";
  }

  async questionAt(step) {
    const { questions } = this.element.dataset;
    if (!questions) {
      const packed = this.element.querySelector(`template[data-question="${step}"]`);
      if (!packed) throw new Error("This file has no question for this step.");
      return packed.content.firstElementChild.cloneNode(true);
    }
    const url = new URL(questions, location.href);
    url.searchParams.set("step", step);
    url.searchParams.set("task", this.task);
    const response = await fetch(url, { headers: { "HX-Request": "true" } }).catch(() => {
      throw new Error("Dagplay is not answering. Check that it is still running.");
    });
    const text = await response.text();
    if (!response.ok || response.headers.has("Dagplay-Refused")) throw new Error(text);
    return new DOMParser().parseFromString(text, "text/html").querySelector(".hands");
  }

  async ask() {
    if (this.hands) return this.dropQuestion();
    const { step } = this;
    const panel = await this.questionAt(Math.min(step, this.last));
    // The presenter may have gone on meanwhile.
    if (this.step !== step || this.hands || this.element.hidden) return;
    this.element.append(panel);
    this.hands = new Hands(this.element, panel);
  }

  dropQuestion() {
    this.hands?.panel.remove();
    this.hands = null;
  }

  get address() {
    return { step: this.step, ...(this.task && { task: this.task }), ...super.address };
  }

  async restore(address) {
    this.dropQuestion();
    this.step = Math.max(this.first, Math.min(Number.parseInt(address.step, 10) || 0, this.end));
    this.task = this.showing.panels.some((panel) => panel.dataset.about === address.task) ? address.task : "";
    if ("phase" in address) await this.ask();
    super.restore(address);
  }

  /** Words what the last click revealed, and returns the tasks that it is about. */
  tell(step, pace) {
    const since = Math.max(this.first - 1, this.stopFrom(step, -1, pace));
    const revealed = this.step > this.last ? [] : this.cues.slice(since + 1 - this.first, step + 1 - this.first);
    const notable = revealed.filter((cue) => !("routine" in cue.dataset));
    const wanted = pace === "key" || (revealed.length > MOST_CUES && notable.length) ? notable : revealed;
    const told = wanted.slice(0, MOST_CUES);
    for (const cue of this.told ?? []) cue.hidden = true;
    for (const cue of told) cue.hidden = false;
    this.told = told;
    const rest = revealed.length - told.length;
    const steps = rest === 1 ? "step" : "steps";
    const passed = pace === "key" ? `After ${rest} routine ${steps}.` : `And ${rest} more ${steps} at this instant.`;
    this.element.querySelector("[data-passed-over]").textContent = rest ? passed : "";
    if (this.moral) this.moral.hidden = this.step <= this.last;
    return [...told, ...(pace === "instant" ? revealed : [])].map((cue) => cue.dataset.card).filter(Boolean);
  }

  draw(settings) {
    const asked = this.hands?.panel.dataset;
    const step = Math.min(this.step, this.last);
    this.element.classList.toggle("asked", Boolean(asked));
    this.showing.task = asked ? "" : this.task;
    this.showing.show(asked ? Number(asked.shows) : step);
    const told = this.tell(step, settings.pace);
    const active = asked ? [asked.task] : this.task ? [this.task] : told;
    for (const card of this.element.querySelectorAll(".card")) {
      card.classList.toggle("selected", active.includes(card.dataset.task));
    }
    this.hands?.draw();
    const focused = this.element.querySelector(".card:focus-visible")?.dataset.task;
    this.cameras[0].aim(focused ?? active[0], settings.whole);
  }
}

export function slideOf(element) {
  return new ({ run: RunSlide, question: QuestionSlide }[element.dataset.kind] ?? Slide)(element);
}
