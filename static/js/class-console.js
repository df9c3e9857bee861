// The teacher's screen in a live class. It changes in place, since leaving the page would end full screen.

import "./exhibit.js";

const POLL_MS = 1000;

const board = () => document.getElementById("console");
let sending = 0;

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-command]")) return;
  event.preventDefault();
  const values = Object.fromEntries(new FormData(form, event.submitter));
  // Steps add up, but a second press of anything else was meant for the screen as it was.
  if (sending && values.do !== "step") return;
  sending += 1;
  document.body.classList.add("busy");
  // The address may name a set that waits to be asked, until something is.
  if (values.do.startsWith("ask")) history.replaceState(null, "", location.pathname);
  await htmx.ajax("POST", form.action + location.search, {
    source: document.body,
    target: "main",
    select: "#console",
    swap: "innerHTML",
    values,
  });
  sending -= 1;
  document.body.classList.toggle("busy", sending > 0);
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-full-screen]")) {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  }
  const [about, key] = [document.getElementById("about"), target.closest(".card")?.dataset.task];
  if (about && key) about.value = [...about.options].some((each) => each.value === key) ? key : "";
});

async function poll() {
  const source = document.querySelector("main");
  if (!document.hidden && !sending) await htmx.ajax("GET", board().dataset.people, { source, swap: "none" });
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS);
