// The count of findings on the Check tab. They are fetched beside the queue, so that no edit waits for the checker.

const PAUSE_MS = 350;
const NONE = { count: 0, tasks: {} };

export const checkTab = () => document.querySelector("[data-badges]");
const edition = () => `${checkTab().dataset.badges} ${checkTab().dataset.version}`;

export let findings = NONE;
let knownOf = null;
let fetching = false;
let pause = 0;

function show() {
  const label = findings.count ? `Check · ${findings.count}` : "Check";
  if (checkTab() && checkTab().textContent !== label) checkTab().textContent = label;
}

async function refresh() {
  if (!checkTab() || fetching || knownOf === edition()) return;
  fetching = true;
  const asked = edition();
  // A server that has gone away is reported by the next edit, which matters more.
  const response = await fetch(checkTab().dataset.badges).catch(() => null);
  findings = response?.ok ? await response.json() : NONE;
  [knownOf, fetching] = [asked, false];
  show();
  document.dispatchEvent(new Event("findings"));
  refresh();
}

document.addEventListener("htmx:after:swap", () => {
  show();
  clearTimeout(pause);
  pause = setTimeout(refresh, PAUSE_MS);
});
refresh();
