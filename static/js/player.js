// The transport of a replay: one playhead for the graph, the timeline and the drawer.

import { graph } from "./canvas.js";
import { changesBetween, clock, dress, dressAll, write } from "./reel.js";
import { events, follow, workbench, writeAddress } from "./requests.js";
import { scrollWithin } from "./selection.js";

const STEP_MS = 750;
const LONGEST_PLAY_MS = 90_000;
const DRAWER_MS = 200;
/** Long enough for the frame of a large graph to reach the screen. */
const FRAME_MS = 50;

const byId = (id) => document.getElementById(id);

let reel = null;
let step = 0;
let time = 0;
let playing = null;
let followedAt = 0;
let settling = 0;

const timeOf = (index) => reel.steps[index][0];
const last = () => reel.steps.length - 1;

function showTime(seconds) {
  time = seconds;
  // Most steps share their time with the one before, and setting what is already so would still repaint it.
  const [playhead, x] = [byId("playhead"), `${(100 * time) / byId("transport").dataset.length}%`];
  write(byId("clock"), clock(time));
  if (playhead && playhead.getAttribute("x") !== x) playhead.setAttribute("x", x);
}

function showStep(target) {
  const looks = changesBetween(reel, step, target);
  step = target;
  for (const [id, look] of looks) dress(byId(id), look);
  events.dispatchEvent(new CustomEvent("stepped", { detail: [...looks.keys()].map(byId) }));
  byId("scrub").value = step;
  byId("scrub").style.setProperty("--played", `${(100 * step) / last()}%`);
  const sentence = reel.steps[step][1];
  if (sentence) byId("narration").textContent = sentence;
  showTime(timeOf(step));
}

/** The moment as the address has it. Only whole seconds lie between steps. */
function moment() {
  const between = step < last() && Math.floor(time) > timeOf(step);
  return { step: step === last() ? null : step, t: between ? Math.floor(time) : null };
}

/** Browsers limit how often the address may change, so a drag or a held key updates it only now and then. */
function settle() {
  clearTimeout(settling);
  settling = 0;
  followedAt = performance.now();
  if (!playing) writeAddress(moment());
  follow(moment);
}

function moved() {
  // The graph is painted first, so that it does not wait for the drawer's request to be made.
  settling ||= setTimeout(settle, Math.max(FRAME_MS, followedAt + DRAWER_MS - performance.now()));
  document.body.classList.add("seeking");
}

function showPlaying() {
  const button = byId("play");
  button.ariaLabel = playing ? "Pause" : "Play";
  button.querySelector("use").setAttribute("href", playing ? "#i-pause" : "#i-play");
  // Nobody can listen to a sentence a second.
  byId("narration").ariaLive = playing ? "off" : "polite";
}

function stop() {
  if (!playing) return;
  cancelAnimationFrame(playing);
  playing = null;
  showPlaying();
  showTime(moment().t ?? timeOf(step));
  moved();
}

function play() {
  if (step === last()) showStep(0);
  // Each step gets its time on screen, however long it took in the run; the clock glides in between.
  const gap = () => timeOf(step + 1) - timeOf(step);
  let progress = gap() ? (time - timeOf(step)) / gap() : 0;
  let before = performance.now();
  const tick = (now) => {
    const stepMs = Math.min(STEP_MS, LONGEST_PLAY_MS / last()) * (gap() ? 1.6 : 1);
    progress += (Math.max(0, Math.min(now - before, 100)) * byId("speed").value) / stepMs;
    before = now;
    if (progress >= 1) {
      showStep(Math.min(last(), step + Math.floor(progress)));
      progress = 0;
      if (step === last()) return stop();
      moved();
    }
    showTime(timeOf(step) + progress * gap());
    playing = requestAnimationFrame(tick);
  };
  playing = requestAnimationFrame(tick);
  showPlaying();
  moved();
}

function seek(target, seconds) {
  stop();
  showStep(Math.max(0, Math.min(target, last())));
  if (seconds !== undefined && step < last()) showTime(Math.max(time, Math.floor(seconds)));
  moved();
}

function readReel() {
  reel = byId("reel") && JSON.parse(byId("reel").textContent);
}

function load(job) {
  const shown = { step, time };
  if (!reel) return;
  step = Number(byId("transport").dataset.step);
  showStep(step);
  showTime(Number(byId("transport").dataset.time));
  // The graph was redrawn for a later pass while the playhead moved on.
  if (job?.moment && shown.step <= last()) showStep(shown.step);
  if (playing && step === last()) stop();
  if ("play" in workbench().dataset && !playing) play();
  showPlaying();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-seek], #play, #panel [data-step]");
  if (!control) return;
  event.preventDefault();
  if (control.id === "play") return playing ? stop() : play();
  const targets = { start: 0, back: step - (moment().t === null || playing ? 1 : 0), forward: step + 1, end: last() };
  seek(targets[control.dataset.seek] ?? Number(control.dataset.step));
});

document.addEventListener("input", ({ target }) => target.id === "scrub" && seek(Number(target.value)));

function seekTo({ clientX }) {
  const { left, width } = byId("track").getBoundingClientRect();
  const seconds = ((clientX - left) / width) * byId("transport").dataset.length;
  seek(
    reel.steps.findLastIndex(([at]) => at <= seconds),
    seconds,
  );
}

document.addEventListener("pointerdown", (event) => {
  const track = event.target.closest(".lane svg");
  if (!track || event.button) return;
  track.setPointerCapture(event.pointerId);
  if (event.pointerType === "mouse") seekTo(event);
});
for (const name of ["pointermove", "pointerup"]) {
  document.addEventListener(name, (event) => {
    if (event.target.matches?.(".lane svg") && event.target.hasPointerCapture(event.pointerId)) seekTo(event);
  });
}

// Whatever is sent is about the moment on screen, so the address must have it first.
events.addEventListener("sending", () => {
  if (!reel || !(playing || settling)) return;
  stop();
  settle();
  document.body.classList.remove("seeking");
});
events.addEventListener("patched", () => {
  readReel();
  if (reel) dressAll(graph(), reel, Number(byId("transport").dataset.step));
});
events.addEventListener("drawn", ({ detail: job }) => load(job));
events.addEventListener("shown", () => {
  document.body.classList.toggle("seeking", Boolean(settling));
  const row = byId("panel")?.querySelector("[aria-current]");
  if (row) scrollWithin(row);
});
readReel();
load();
