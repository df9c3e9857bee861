// Opening jobs from any page: by choosing, dropping or pasting files, or a bundle's folder.

import { clearErrors } from "./messages.js";

const form = document.getElementById("open-form");
const { file: chosen, text: pasted } = form.elements;

const isWanted = (path) => /\.(ya?ml|json|sql|dagplay-dismissed)$/i.test(path);
const isHidden = (name) => name.startsWith(".") && name !== ".dagplay-dismissed";
const isNoise = (name) => isHidden(name) || ["node_modules", "venv", "__pycache__"].includes(name);

function open(fill) {
  form.closest("dialog").showModal();
  clearErrors(form);
  fill();
  form.requestSubmit();
}

/** A folder may hold thousands of queries, which are not worth sending. */
async function isQuery(path, file) {
  if (!/\/.*\.sql$/i.test(path)) return false;
  return !/\stask\s/i.test((await file.text().catch(() => "")).replaceAll("\0", ""));
}

/** Each file is given with its path, which the server gets as its name. */
async function openFiles(found) {
  const list = new DataTransfer();
  for (const [path, file] of found) if (!(await isQuery(path, file))) list.items.add(new File([file], path));
  open(() => {
    chosen.files = list.files;
    pasted.value = "";
  });
}

async function filesIn(entry, top = true) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return top || isWanted(path) ? [[path, await new Promise(entry.file.bind(entry))]] : [];
  if (!top && isNoise(entry.name)) return [];
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const batch = await new Promise(reader.readEntries.bind(reader));
    if (!batch.length) return found;
    for (const inner of batch) found.push(...(await filesIn(inner, false)));
  }
}

chosen.addEventListener("change", () => open(() => {}));
document.getElementById("open-folder").addEventListener("change", ({ target }) => {
  const found = [...target.files].map((file) => [file.webkitRelativePath, file]);
  openFiles(found.filter(([path]) => isWanted(path) && !path.split("/").slice(1).some(isNoise)));
  target.value = "";
});
// A file that was refused must not hide the text pasted after it, and may be chosen again once mended.
form.addEventListener("htmx:finally:request", () => {
  chosen.value = "";
});

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
document.addEventListener("drop", async (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  // A file that is not on disk, such as one dragged out of a mail, has no entry.
  const found = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  openFiles((await Promise.all(found.map(([entry, file]) => (entry ? filesIn(entry) : [[file.name, file]])))).flat());
});

document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!document.querySelector("[data-paste-opens]") || event.target.matches("input, textarea") || !text) return;
  open(() => {
    pasted.value = text;
  });
});
