// Notices and errors. No failed request is swallowed: each ends up beside its field or in the message region.

const region = document.getElementById("messages");
const FLEETING_MS = 5000;

export function showError(text) {
  const toast = document.getElementById("error-toast").content.firstElementChild.cloneNode(true);
  toast.querySelector("p").textContent = text;
  region.replaceChildren(toast);
}

export function clearErrors(form) {
  for (const toast of region.querySelectorAll(".error")) toast.remove();
  form?.querySelector("[data-error]")?.replaceChildren();
  for (const field of form?.querySelectorAll("[aria-invalid]") ?? []) field.removeAttribute("aria-invalid");
}

function refuse(text, form, leaving) {
  const slot = form?.isConnected && form.checkVisibility() && form.querySelector("[data-error]");
  if (slot) {
    slot.textContent = text;
    form.querySelector("input:not([type=hidden], [type=file]), textarea")?.setAttribute("aria-invalid", "true");
  }
  if (!slot || leaving) showError(text);
}

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (!ctx.response.headers.has("Dagplay-Refused") && ctx.response.status < 400) return;
  event.preventDefault();
  const form = ctx.job ? ctx.job.form : ctx.sourceElement.closest("form");
  // A request that waits behind this one will redraw the field, and the error with it.
  refuse(ctx.text, form, ctx.job?.isFollowed());
});

document.addEventListener("htmx:error", (event) => {
  const lost = event.detail.ctx?.request.method === "POST" ? ", so your last change may not have been saved" : "";
  showError(`Dagplay is not answering${lost}. Check that it is still running.`);
});

region.addEventListener("click", (event) => event.target.closest("[data-dismiss]")?.closest(".toast").remove());

function expire() {
  for (const toast of region.querySelectorAll("[data-fleeting]")) {
    setTimeout(() => toast.remove(), FLEETING_MS + 30 * toast.textContent.length);
  }
}
new MutationObserver(expire).observe(region, { childList: true });
expire();
