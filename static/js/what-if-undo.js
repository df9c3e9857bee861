// In a replay or on the calendar, undo and redo first step through the what-ifs made since the job was last edited.

import { events, lookInstead, workbench } from "./requests.js";

const stacks = { undo: [], redo: [] };
const NAMES = workbench().matches(".schedule") ? ["plan", "since", "until"] : ["scenario"];
const whatIfs = (search = location.search) =>
  JSON.stringify(Object.fromEntries(NAMES.map((name) => [name, new URLSearchParams(search).get(name)])));
const edition = () => `${location.pathname} ${workbench().dataset.version}`;
const formOf = (name) => workbench().querySelector(`.job-bar form:has([value="${name}"])`);

let seen = edition();

events.addEventListener("drawn", ({ detail: job }) => {
  if (edition() !== seen) {
    Object.assign(stacks, { undo: [], redo: [] });
  } else if (job.method === "POST" && whatIfs(job.search) !== whatIfs()) {
    Object.assign(stacks, { undo: [...stacks.undo, whatIfs(job.search)], redo: [] });
  }
  seen = edition();
  for (const [name, stack] of Object.entries(stacks)) {
    const title = `${name === "undo" ? "Undo" : "Redo"} the what-if`;
    if (stack.length) Object.assign(formOf(name).querySelector("button"), { ariaDisabled: null, title });
  }
});

// Decided only when the request is due, because a what-if ahead of it in the queue is the one to take back.
events.addEventListener("due", ({ detail: job }) => {
  const name = job.values.do;
  if (!stacks[name]?.length) return;
  stacks[name === "undo" ? "redo" : "undo"].push(whatIfs());
  lookInstead(job, { ...JSON.parse(stacks[name].pop()), step: null, t: null, pick: null });
});
