// A practice pack: asks, marks and replays with no server. It knows no rule, and only compares answers.

import { startAnswering } from "./answering.js";
import { startExhibits } from "./exhibit.js";
import "./keys.js";

const stage = document.getElementById("stage");
const rounds = [...document.querySelectorAll("[data-round]")].map((round) => [...round.children]);
let questions = rounds[0];
let answers = [];

const copyOf = (template) => template.content.cloneNode(true);
const part = (question, name) => copyOf(question.querySelector(`[data-part=${name}]`));
const rightAnswer = (question) => JSON.parse(question.dataset.answer);
const same = (one, other) => String(one) === String(other);

/** As on the server: a painting shows a misconception if it has all of that one's errors. */
function verdictOn(question, given) {
  const right = rightAnswer(question);
  const verdicts = [...question.querySelectorAll("[data-given]")].map((template) => {
    const answer = JSON.parse(template.dataset.given);
    return { template, answer, errors: [...(answer ?? []).keys()].filter((n) => answer[n] !== right[n]) };
  });
  const partial = verdicts
    .filter(({ answer, errors }) => errors.length && errors.every((n) => given[n] === answer[n]))
    .sort((one, other) => other.errors.length - one.errors.length);
  const exact = verdicts.find(({ answer }) => same(answer, given));
  return copyOf((exact ?? (question.dataset.form === "paint" ? partial[0] : null) ?? verdicts.at(-1)).template);
}

function show(content, place) {
  stage.replaceChildren(content);
  document.getElementById("place").textContent = place;
  document.querySelector("progress").value = answers.length;
  stage.focus({ preventScroll: true });
  scrollTo(0, 0);
}

const placeOf = (position) => `Question ${position + 1} of ${questions.length}`;

function showMarked(position) {
  const question = questions[position];
  const given = answers[position];
  const right = rightAnswer(question);
  const marked = part(question, "marked");
  const options = question.querySelectorAll("[data-option]");
  for (const [n, cell] of marked.querySelectorAll("[data-yours]").entries()) {
    cell.append(copyOf(options[given[n]]));
    cell.classList.toggle("amiss", given[n] !== right[n]);
    cell.parentElement.hidden = question.dataset.form === "paint" && given[n] === right[n];
  }
  if (question.dataset.form === "paint" && same(given, right)) marked.querySelector(".beside").remove();
  marked.querySelector(".answering").prepend(verdictOn(question, given));
  if (answers.length === questions.length) marked.querySelector("[data-goes-on]").firstChild.data = "See your result";
  show(marked, placeOf(position));
  startExhibits();
}

function showEnding() {
  const ending = copyOf(document.getElementById("ending"));
  const marks = questions.map((question, n) => same(answers[n], rightAnswer(question)));
  ending.querySelector("h1").textContent = `${marks.filter(Boolean).length} of ${marks.length} right`;
  for (const [n, question] of questions.entries()) {
    const line = copyOf(document.getElementById(marks[n] ? "line-succeeded" : "line-failed"));
    const belief = verdictOn(question, answers[n]).getElementById("belief")?.textContent;
    line.querySelector("button").textContent = part(question, "asked").querySelector("h1").textContent;
    line.querySelector("button").addEventListener("click", () => showMarked(n));
    line.querySelector(".hint").textContent = belief ? `The mistake: “${belief}”` : "";
    ending.querySelector("ol").append(line);
  }
  show(ending, "Your result");
}

function goOn() {
  if (answers.length === questions.length) return showEnding();
  show(part(questions[answers.length], "asked"), placeOf(answers.length));
  startAnswering();
}

stage.addEventListener("submit", (event) => {
  event.preventDefault();
  answers.push(new FormData(event.target, event.submitter).getAll("given").map(Number));
  showMarked(answers.length - 1);
});

stage.addEventListener("click", ({ target }) => {
  if (target.closest("[data-again]")) {
    questions = rounds[(rounds.indexOf(questions) + 1) % rounds.length];
    answers = [];
  }
  if (target.closest("[data-goes-on], [data-again]")) goOn();
});

goOn();
