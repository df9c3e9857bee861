// A puzzle's panel: replaying the counter-example, and the next hint.

import { look } from "./requests.js";

const FROM_THE_START = { play: "", step: 0, t: null, mode: null, edge: null, inside: null, iteration: null };

document.addEventListener("click", async (event) => {
  const watch = event.target.closest("a[data-watch]");
  if (watch && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    await look({ ...FROM_THE_START, ...JSON.parse(watch.dataset.watch) }, { whole: true, path: watch.pathname });
    // On a phone the graph and its clock are below the need.
    document.getElementById("transport")?.scrollIntoView({ block: "nearest" });
  } else if (event.target.closest("#next-hint")) {
    const hint = document.querySelector(".puzzle-hints details:not([open])");
    hint?.setAttribute("open", "");
    hint?.scrollIntoView({ block: "nearest" });
  } else if (event.target.closest("#puzzle-score")) {
    document.getElementById("puzzle-verdict").scrollIntoView({ block: "center" });
  }
});
