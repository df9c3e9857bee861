// A list of options under a text field, walked with the arrow keys.

const MOST_SHOWN = 60;

export class Options {
  constructor(list, choose) {
    this.list = list;
    this.choose = choose;
    // A press must not take the focus from the field.
    list.addEventListener("mousedown", (event) => event.preventDefault());
    list.addEventListener("click", ({ target }) => target.closest("li") && choose(target.closest("li").textContent));
  }

  /** Show the texts that contain `typed`, an exact match first. Returns how many there are. */
  show(field, texts, typed) {
    const wanted = typed.toLowerCase();
    const found = texts.filter((text) => text.toLowerCase().includes(wanted));
    found.sort((a, b) => (b === typed) - (a === typed));
    this.field = field;
    this.list.replaceChildren(
      ...found.slice(0, MOST_SHOWN).map((text, index) =>
        Object.assign(document.createElement("li"), {
          id: `${this.list.id}-${index}`,
          role: "option",
          textContent: text,
        }),
      ),
    );
    this.list.hidden = !found.length;
    this.activate(this.list.firstElementChild);
    return found.length;
  }

  activate(option) {
    this.list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    if (!option) return this.field.removeAttribute("aria-activedescendant");
    option.setAttribute("aria-selected", "true");
    option.scrollIntoView({ block: "nearest" });
    this.field.setAttribute("aria-activedescendant", option.id);
  }

  onKey(event) {
    const active = this.list.querySelector("[aria-selected]");
    if (this.list.hidden || !active) return;
    if (event.key === "ArrowDown") this.activate(active.nextElementSibling ?? this.list.firstElementChild);
    else if (event.key === "ArrowUp") this.activate(active.previousElementSibling ?? this.list.lastElementChild);
    else if (event.key === "Enter") this.choose(active.textContent);
    else return;
    event.preventDefault();
  }
}
