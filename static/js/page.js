// What every page has: the theme, dialogs and menus.

import "./findings.js";
import "./keys.js";
import "./opening.js";
import { showNotice } from "./messages.js";

const root = document.documentElement;

document.getElementById("theme").addEventListener("click", () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  // biome-ignore lint/suspicious/noDocumentCookie: the server reads it, so that no page flashes the wrong theme
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  const stays = !target.closest(".sheet a, .sheet button") || target.closest(".remove, .saving");
  closeMenus(stays ? target.closest("details.menu") : null);
  const opener = target.closest("[data-dialog]");
  if (opener) document.getElementById(opener.dataset.dialog).showModal();
  // A dialog is itself the target only of a click on its backdrop or its rim.
  if (target.matches("dialog")) target.close();
});

document.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape" || !document.querySelector("details.menu[open]")) return;
    event.preventDefault();
    closeMenus();
  },
  true,
);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-copy]");
  if (!link) return;
  event.preventDefault();
  // A page served over plain HTTP to the room has no `navigator.clipboard`.
  const copy = (copying) => {
    copying.preventDefault();
    copying.clipboardData.setData("text/plain", link.href);
  };
  document.addEventListener("copy", copy);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", copy);
  if (!copied) return prompt("Copy this link:", link.href);
  link.closest("dialog")?.close();
  showNotice("The link is on the clipboard.");
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.querySelector("[data-pick-two]")?.addEventListener("change", ({ target, currentTarget }) => {
  const others = [...currentTarget.querySelectorAll(":checked")].filter((box) => box !== target);
  if (others.length > 1) others.at(-1).checked = false;
});
