// Choosing a row's categories: by typing, by arrow keys or by pointer. It decides nothing itself.

import { byId, element, fill } from "./dom.js";
import { fold } from "./review.js";

const box = byId("label");

export class Picker {
  #picked = [];
  #cursor = null; // the category that typing or an arrow key has lit

  // `suggestion` is the label that Enter gives if nothing else is chosen.
  constructor(review, suggestion) {
    Object.assign(this, { review, suggestion });
    box.value = "";
  }

  get label() {
    const chosen = [...new Set([...this.#picked, this.#cursor ?? []].flat())];
    return chosen.length ? chosen : this.suggestion;
  }

  get hasPicks() {
    return this.#picked.length > 0;
  }

  // With text in the box: the categories that hold each word, best first, then the text itself.
  get choices() {
    const all = [...new Set([...this.review.categories, ...this.#picked])];
    const typed = fold(box.value);
    if (!typed) return all;
    const rank = (name) => (fold(name) === typed ? 0 : fold(name).startsWith(typed) ? 1 : 2);
    const matches = all.filter((name) => typed.split(" ").every((word) => fold(name).includes(word)));
    matches.sort((a, b) => rank(a) - rank(b));
    return matches.length && rank(matches[0]) === 0 ? matches : [...matches, box.value.trim().toWellFormed()];
  }

  readBox() {
    this.#cursor = fold(box.value) ? this.choices[0] : null;
  }

  step(by) {
    const { choices } = this;
    const from = choices.indexOf(this.#cursor ?? this.label?.at(-1));
    this.#cursor = choices.at(from < 0 ? Math.min(by, 0) : (from + by) % choices.length) ?? null;
  }

  toggle(name = this.#cursor ?? this.suggestion?.[0]) {
    if (name === undefined) return;
    const others = this.#picked.filter((picked) => picked !== name);
    this.#picked = others.length < this.#picked.length ? others : [...others, name];
    [box.value, this.#cursor] = ["", null];
  }

  draw() {
    const { choices } = this;
    const lit = this.#cursor ? [this.#cursor] : this.hasPicks ? [] : (this.suggestion ?? []);
    const known = new Set(this.review.categories);
    const options = choices.map((name, at) =>
      element(
        "div",
        {
          id: `choice-${at}`,
          role: "option",
          class: `${lit.includes(name) ? "lit" : ""} ${known.has(name) ? "" : "new"}`,
          "aria-selected": this.#picked.includes(name),
          "data-name": name,
        },
        known.has(name) ? "" : "New: ",
        element("bdi", {}, name),
      ),
    );
    fill(byId("choices"), options);
    const active = byId(`choice-${choices.indexOf(lit[0])}`);
    box.setAttribute("aria-activedescendant", active?.id ?? "");
    if (this.#cursor) active?.scrollIntoView({ block: "nearest" });
  }
}
