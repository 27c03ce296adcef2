// What the reviewer can do. Keys and buttons both come here, and each action ends by drawing.

import { byId } from "./dom.js";
import { Picker } from "./picker.js";
import { Queue } from "./queue.js";
import { draw } from "./drawing.js";

export class Desk {
  constructor(review) {
    this.review = review;
    this.queue = new Queue(review);
    byId("filters").reset();
    byId("several").checked = review.model.multi_label || review.rows.some((row) => review.label(row)?.length > 1);
    this.#arrive();
  }

  // Give the label that is chosen or suggested. With neither, only go on.
  accept({ withAlike = false } = {}) {
    const { label } = this.picker;
    if (withAlike) byId("alike").checked = true;
    label ? this.#decide(label) : this.move(1);
  }

  choose(name, { keepOpen }) {
    if (keepOpen || byId("several").checked || this.picker.hasPicks) this.pick((picker) => picker.toggle(name));
    else this.#decide([name]);
  }

  pick(change) {
    this.queue.begin();
    change(this.picker);
    this.draw();
  }

  leaveOut() {
    this.#decide([]);
  }

  clear() {
    if (!this.queue.current) return;
    this.review.decide(this.#targets(), null);
    this.move(0);
  }

  undo() {
    if (!this.review.history.length) return;
    this.queue.show(this.review.undo());
    this.#arrive();
  }

  move(by) {
    this.queue.moveTo(this.queue.position + by);
    this.#arrive();
  }

  filter() {
    this.queue.filter(Object.fromEntries(new FormData(byId("filters"))));
    this.#arrive();
  }

  // The row in hand keeps the guess that it was shown with, so Enter gives what the reviewer saw.
  hear(opinions) {
    const { queue, review } = this;
    const [row, keepFirst] = [queue.current, Boolean(review.opinions.order)];
    review.hear(opinions);
    queue.reorder({ keepFirst });
    if (queue.current !== row) return this.#arrive();
    if (row && !this.opinion.guess.length) this.#consult();
    this.draw();
  }

  restore(decisions) {
    this.review.restore(decisions);
    if (this.queue.current) this.#consult();
    this.draw();
  }

  draw() {
    draw(this);
  }

  #decide(label) {
    if (!this.queue.current) return;
    this.review.decide(this.#targets(), label);
    this.queue.advance();
    this.#arrive();
  }

  #targets() {
    const { queue, review } = this;
    const matching = byId("matching").checked ? queue.matching() : [];
    const alike = byId("alike").checked ? review.alike(queue.current) : [];
    return [...new Set([queue.current, ...matching, ...alike])];
  }

  #arrive() {
    byId("alike").checked = byId("matching").checked = false;
    byId("about").scrollTop = 0;
    this.picker = new Picker(this.review, null);
    if (this.queue.current) this.#consult();
    this.draw();
  }

  #consult() {
    const { review, queue: { current: row } } = this;
    const guess = review.guess(row);
    this.opinion = { guess, isSure: review.isSure(row), percent: review.opinions.percents?.[row.id] };
    this.picker.suggestion = review.label(row) ?? (guess.length ? guess : null);
  }
}
