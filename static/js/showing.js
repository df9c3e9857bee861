// A run on a diagram: the look of any step, and the explanation of whichever task is picked.

import { changesBetween, clock, dress } from "./reel.js";

export class Showing {
  constructor(figure) {
    this.figure = figure;
    this.reel = JSON.parse(figure.querySelector("script").textContent);
    this.step = Number(figure.dataset.step);
    this.task = figure.dataset.task;
    this.parts = Map.groupBy(figure.querySelectorAll("[data-id]"), (element) => element.dataset.id);
    this.panels = [...figure.querySelectorAll("[data-about]")];
  }

  show(step) {
    for (const [id, look] of changesBetween(this.reel, this.step, step)) {
      for (const element of this.parts.get(id)) dress(element, look);
    }
    this.step = step;
    this.figure.querySelector(".clock").textContent = clock(this.reel.steps[step][0]);
    this.explain();
  }

  explain() {
    for (const panel of this.panels) panel.hidden = panel.dataset.about !== this.task;
    const panel = this.panels.find((each) => !each.hidden);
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
