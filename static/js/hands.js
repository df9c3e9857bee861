// A question put to a show of hands: its count, and its three phases. The page says which part belongs to which.

const LAST_PHASE = 2;
const MOST_HANDS = 9999;

export class Hands {
  constructor(slide, panel) {
    this.slide = slide;
    this.panel = panel;
    this.choices = [...panel.querySelectorAll(".choice")];
    this.counts = this.choices.map(() => null);
    this.counting = null;
    this.phase = 0;
    panel.addEventListener("click", ({ target }) => {
      const place = this.choices.indexOf(target.closest(".choice"));
      if (place < 0 || this.phase) return;
      this.counting = place;
      this.counts[place] = Math.min(MOST_HANDS, this.counts[place] + 1);
    });
  }

  /** Whether there was a phase to go to. */
  move(by) {
    const phase = this.phase + by;
    if (phase < 0 || phase > LAST_PHASE) return false;
    this.phase = phase;
    return true;
  }

  rewind(toEnd) {
    this.phase = toEnd ? LAST_PHASE : 0;
  }

  /** Whether the key was one for counting. */
  type(key) {
    if (this.phase || !/^(\d|Enter|Backspace)$/.test(key)) return false;
    const place = this.counting ?? 0;
    const count = this.counts[place];
    this.counting = key === "Enter" ? (place + 1) % this.counts.length : place;
    if (key === "Enter") this.counts[place] ??= 0;
    else if (key === "Backspace") this.counts[place] = Math.floor(count / 10) || null;
    else if (count * 10 < MOST_HANDS) this.counts[place] = count * 10 + Number(key);
    return true;
  }

  get address() {
    const counted = this.counts.some((count) => count !== null);
    return { phase: this.phase, ...(counted && { hands: this.counts.join("-") }) };
  }

  restore({ phase, hands = "" }) {
    this.phase = [1, 2].includes(Number(phase)) ? Number(phase) : 0;
    const counts = hands.split("-");
    this.counts = this.counts.map((_, place) => (/^\d{1,4}$/.test(counts[place]) ? Number(counts[place]) : null));
  }

  draw() {
    this.panel.classList.toggle("revealed", this.phase > 0);
    for (const part of this.slide.querySelectorAll("[data-phases]")) {
      part.hidden = !part.dataset.phases.includes(this.phase);
    }
    const total = this.counts.reduce((sum, count) => sum + count, 0);
    for (const [place, choice] of this.choices.entries()) {
      choice.querySelector(".count").textContent = this.counts[place];
      choice.classList.toggle("counting", !this.phase && place === this.counting);
      choice.style.setProperty("--share", `${(100 * this.counts[place]) / (total || 1)}%`);
    }
  }
}
