// Notices and errors. No failed request is swallowed: each ends up beside its field or in the message region.

const region = document.getElementById("messages");
const FLEETING_MS = 5000;
export const TEXT_FIELD = "input:not([type=hidden], [type=file], [type=checkbox], [type=radio]), textarea";

export function showError(text) {
  const toast = document.getElementById("error-toast").content.firstElementChild.cloneNode(true);
  toast.querySelector("p").textContent = text;
  region.replaceChildren(toast);
  return toast;
}

export function showNotice(text) {
  const toast = showError(text);
  toast.classList.replace("error", "notice");
  toast.dataset.fleeting = "";
}

export function clearErrors(form) {
  for (const toast of region.querySelectorAll(".error")) toast.remove();
  form?.removeAttribute("hx-morph-skip");
  form?.querySelector("[data-error]")?.replaceChildren();
  for (const field of form?.querySelectorAll("[aria-invalid]") ?? []) field.removeAttribute("aria-invalid");
}

/** `typed` is what the field held when it was sent: by now it may be another task's. */
function refuse(text, form, typed) {
  const slot = form?.isConnected && form.checkVisibility() && form.querySelector("[data-error]");
  const field = form?.querySelector(TEXT_FIELD);
  if (slot) {
    slot.textContent = text;
    field?.setAttribute("aria-invalid", "true");
    // What was typed, and what is wrong with it, outlast the redrawing that other edits cause.
    if (field) form.setAttribute("hx-morph-skip", "");
  }
  // Someone who has moved on may never look at the field again.
  if (slot && (form.contains(document.activeElement) || !form.matches("[data-act]"))) return;
  const label = field?.labels[0]?.querySelector("span")?.textContent;
  const lost = label ? `${label} was not changed to “${typed}”.` : `“${typed}” was not saved.`;
  showError(typed ? `${lost} ${text}` : text);
}

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  region.querySelector("[data-passing]")?.remove();
  if (!ctx.response.headers.has("Dagplay-Refused") && ctx.response.status < 400) return;
  event.preventDefault();
  refuse(ctx.text, ctx.job ? ctx.job.form : ctx.sourceElement.closest("form"), ctx.job?.typed);
});

document.addEventListener("htmx:error", (event) => {
  const lost = event.detail.ctx?.request.method === "POST" ? ", so your last change may not have been saved" : "";
  showError(`Dagplay is not answering${lost}. Check that it is still running.`).toggleAttribute("data-passing", !lost);
});

region.addEventListener("click", (event) => event.target.closest("[data-dismiss]")?.closest(".toast").remove());

function expire() {
  for (const toast of region.querySelectorAll("[data-fleeting]")) {
    setTimeout(() => toast.remove(), FLEETING_MS + 30 * toast.textContent.length);
  }
}
new MutationObserver(expire).observe(region, { childList: true });
expire();
