// Shortcuts. A control names its own keys in `data-key`, and the key clicks it.

export function isTyping(event) {
  return event.target.matches("input:not([type=checkbox], [type=radio], [type=range]), textarea, select");
}

function nameOf(event) {
  const key = event.key === " " ? "space" : event.key.toLowerCase();
  // Shift is part of the name only where it does not already change the character.
  const shift = event.shiftKey && /^[a-z]/.test(key) ? "shift+" : "";
  return (event.ctrlKey || event.metaKey ? "mod+" : "") + shift + key;
}

document.addEventListener("keydown", (event) => {
  if (!event.key || event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
  const name = nameOf(event);
  // While a field holds unsaved typing, undo is the field's own.
  const field = event.target;
  const settled = field.matches("select") || field.value === field.defaultValue;
  if (isTyping(event) && !(name.startsWith("mod+") && settled)) return;
  if (name === "space" && field.matches("button, summary, input:not([type=range])")) return;
  if (name === "enter" && field.matches("a, button, summary")) return;
  const control = [...document.querySelectorAll("[data-key]:not([inert] *)")].find((each) =>
    each.dataset.key.split(" ").includes(name),
  );
  if (control) {
    event.preventDefault();
    control.click();
  }
});
