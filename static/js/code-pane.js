// The code pane: typing changes the job, and the job's changes show in the text.

import { clearErrors } from "./messages.js";
import { act, events, workbench } from "./requests.js";

const PAUSE_MS = 600;
const MOST_COLOURED_LINES = 2500;
const TOKEN = /((?<=^|\s)#.*)|((?<=^[ \t-]*|[{,] *)"?[\w.<-]+"?(?=:(?:\s|$)))|(\$\{[^}\n]*\}|\{\{[^}\n]*\}\})/gm;
const KINDS = ["comment", "key", "reference"];
const OVERTAKEN = "This file was changed while you were typing. Try again saves your text in place of that change.";

const part = (selector) => document.querySelector(`#code-editor ${selector}`);
const given = (id) => JSON.parse(document.getElementById(id).textContent);

/** The file as the server has it, and the text that is on its way there. */
let saved = null;
let sending = null;
let pause = 0;
/** The file changed beneath the typed text, which is then saved only when the user says so. */
let overtaken = false;

const isUnsaved = () => Boolean(saved && part("textarea")) && part("textarea").value !== saved.text;

function coloured(text) {
  const nodes = [];
  let reached = 0;
  for (const found of text.matchAll(TOKEN)) {
    const kind = KINDS[found.slice(1).findIndex(Boolean)];
    nodes.push(text.slice(reached, found.index));
    nodes.push(Object.assign(document.createElement("span"), { className: `code-${kind}`, textContent: found[0] }));
    reached = found.index + found[0].length;
  }
  return [...nodes, text.slice(reached)];
}

/** The textarea's own text is transparent: what shows is a coloured copy behind it, which also gives it its size. */
function paint() {
  const text = `${part("textarea").value}\n`;
  const count = text.split("\n").length - 1;
  part(".code-sheet pre").replaceChildren(...(count > MOST_COLOURED_LINES ? [text] : coloured(text)));
  if (part(".code-numbers").dataset.count === String(count)) return;
  part(".code-numbers").dataset.count = count;
  part(".code-numbers").textContent = Array.from({ length: count }, (_, n) => n + 1).join("\n");
}

function showPlace() {
  const sheet = part(".code-sheet");
  const [, first, last] = given("code-places").find(([path]) => path === saved.path) ?? [null, 1, 0];
  sheet.style.setProperty("--first", first - 1);
  sheet.style.setProperty("--lines", last - first + 1);
  if (last < first || document.activeElement === part("textarea")) return;
  const scroller = part(".code-scroller");
  const height = Number.parseFloat(getComputedStyle(sheet).lineHeight);
  const [top, bottom] = [(first - 2) * height, (last + 2) * height - scroller.clientHeight];
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, bottom));
}

/** While the text cannot be saved, an edit on the canvas would be undone by it later. */
function hold(held) {
  part(".code-fault").hidden = !held;
  for (const each of workbench().querySelectorAll(".job-bar, .stage, #drawer, .code-files")) each.inert = held;
  if (held) return;
  overtaken = false;
  clearErrors(part("form"));
}

async function send() {
  clearTimeout(pause);
  pause = 0;
  if (!isUnsaved()) return hold(false);
  const text = part("textarea").value;
  if (overtaken || text === sending) return;
  sending = text;
  part(".code-fault").hidden = false;
  part(".code-fault").classList.add("pending");
  const accepted = await act({ do: "code", path: saved.path, text }, part("form"));
  if (sending !== text) return;
  sending = null;
  part(".code-fault")?.classList.remove("pending");
  if (part("form")) hold(!accepted);
}

function load({ discard = false, isOwn = false } = {}) {
  if (!part("textarea")) {
    saved = null;
    overtaken = false;
    return;
  }
  const file = given("code-file");
  const keepsTyping = !discard && file.path === saved?.path && (isUnsaved() || sending !== null);
  overtaken = keepsTyping && !isOwn && (overtaken || file.text !== saved.text);
  saved = file;
  if (overtaken) {
    part("[data-error]").textContent = OVERTAKEN;
    hold(true);
  }
  if (!keepsTyping && part("textarea").value !== file.text) {
    part("textarea").value = file.text;
    paint();
  }
  showPlace();
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("#code-editor textarea")) return;
  paint();
  clearTimeout(pause);
  pause = setTimeout(send, PAUSE_MS);
});
document.addEventListener("focusout", ({ target }) => target.matches("#code-editor textarea") && pause && send());

// Captured, so that the workbench's own Escape does not reset the text.
document.addEventListener(
  "keydown",
  (event) => {
    const field = event.target;
    if (!field.matches("#code-editor textarea") || event.isComposing) return;
    if (event.key === "Escape") field.blur();
    else if (event.key === "Enter") {
      const line = field.value.slice(0, field.selectionStart).split("\n").at(-1);
      // Unlike setting the value, this keeps the field's own undo.
      document.execCommand("insertText", false, `\n${line.match(/^[ \t]*(- )?/)[0].replace("-", " ")}`);
    } else return;
    event.preventDefault();
  },
  true,
);

document.addEventListener("submit", (event) => {
  if (!event.target.matches("#code-editor form")) return;
  event.preventDefault();
  overtaken = false;
  send();
});
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-discard]")) return;
  load({ discard: true });
  hold(false);
});
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

events.addEventListener("shown", ({ detail: job }) => load({ isOwn: job.accepted && job.values.do === "code" }));
load();
