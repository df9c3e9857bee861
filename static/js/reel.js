// The frames that the server made of a trace. They hold no rule, only which look follows which.

export function dress(element, [state, word, glyph, note]) {
  element.dataset.state = state;
  if (!glyph) return;
  element.querySelector(".glyph").setAttribute("href", `#i-${glyph}`);
  element.querySelector(".word").textContent = word;
  element.querySelector(".note").textContent = note;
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
