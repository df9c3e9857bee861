// The frames that the server made of a trace. They hold no rule, only which look follows which.

/** Setting what is already so would still have it laid out and painted again. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function dress(element, [state, word, glyph, note]) {
  if ((element.getAttribute("data-state") ?? "") !== state) element.setAttribute("data-state", state);
  if (!glyph) return;
  const icon = element.querySelector(".glyph");
  if (icon.getAttribute("href") !== `#i-${glyph}`) icon.setAttribute("href", `#i-${glyph}`);
  write(element.querySelector(".word"), word);
  write(element.querySelector(".note"), note);
}

/** Gives every card and edge its look at a step, whatever it showed before. */
export function dressAll(graph, reel, step) {
  const looks = changesBetween(reel, -1, step);
  for (const card of graph.querySelectorAll(".card")) dress(card, looks.get(card.id) ?? reel.opening);
  for (const edge of graph.querySelectorAll(".edge")) dress(edge, looks.get(edge.id) ?? [""]);
}

/** The look, by id, of each card and edge that changes between two steps. */
export function changesBetween(reel, from, to) {
  const looks = new Map();
  let step = from;
  while (step < to) for (const [id, , after] of reel.steps[++step][2]) looks.set(id, reel.looks[after]);
  while (step > to) for (const [id, before] of reel.steps[step--][2]) looks.set(id, reel.looks[before]);
  return looks;
}

export function clock(seconds) {
  const [h, m, s] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (n) => String(n).padStart(2, "0");
  return h ? `${h}:${two(m)}:${two(s)}` : `${m}:${two(s)}`;
}
