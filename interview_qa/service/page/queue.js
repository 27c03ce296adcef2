// The rows that pass the filters, in the order in which to review them, and the place among them.

import { fold } from "./review.js";

export const PAGE = 10;

export class Queue {
  rows = [];
  position = 0;
  #isBegun = false;
  #passes;

  constructor(review) {
    this.review = review;
    this.filter({});
  }

  get current() {
    return this.rows[this.position];
  }

  get pageStart() {
    return this.position - (this.position % PAGE);
  }

  // A row stays in the list when its new label no longer passes, so that it can be seen and undone.
  filter({ search = "", category = "", state = "", disputed = false }) {
    const { review } = this;
    const words = fold(search).split(" ").filter(Boolean);
    const shown = (row) => review.label(row) ?? review.guess(row);
    const isInState = {
      "": () => true,
      open: (row) => !row.decided,
      unlabelled: (row) => !review.label(row),
      file: (row) => !row.decided && row.own?.length,
      reviewed: (row) => row.decided,
      "left out": (row) => review.label(row)?.length === 0,
    }[state];
    const hasWords = review.rows.map(({ text }) => words.every((word) => text.includes(word)));
    this.#passes = (row) =>
      hasWords[row.id] &&
      isInState(row) &&
      (!category || shown(row).includes(category)) &&
      (!disputed || review.isDisputed(row));
    this.isFiltered = Boolean(words.length || category || state || disputed);
    this.#isBegun = false;
    this.reorder();
  }

  // The rows that pass the filters now, in the file's order.
  matching() {
    return this.review.rows.filter(this.#passes);
  }

  // Follow the model's latest order. Once work has begun, only from the next page on.
  reorder({ keepFirst = false } = {}) {
    const { rows, opinions } = this.review;
    const open = this.rows.slice(0, this.#isBegun ? this.pageStart + PAGE : Number(keepFirst));
    const done = [];
    // Looking at many rows is several times quicker in the file's order than in the model's.
    const lists = rows.map((row) => this.#passes(row) && (row.decided ? done : open));
    for (const { id } of open) lists[id] = false;
    for (const id of opinions.order ?? rows.keys()) if (lists[id]) lists[id].push(rows[id]);
    this.rows = open.concat(done);
    if (!this.#isBegun) this.position = 0;
  }

  // From now on, the rows in sight stay where they are.
  begin() {
    this.#isBegun = true;
  }

  moveTo(position) {
    this.position = Math.max(0, Math.min(position, this.rows.length - 1));
    this.begin();
  }

  // To the next row that is still to review; failing that, an earlier one, or simply the next.
  advance() {
    const later = this.rows.findIndex((row, at) => at > this.position && !row.decided);
    const open = later < 0 ? this.rows.findIndex((row) => !row.decided) : later;
    this.moveTo(open < 0 ? this.position + 1 : open);
  }

  // Even if the filters have since hidden it.
  show(row) {
    if (!this.rows.includes(row)) this.rows.splice(this.position, 0, row);
    this.moveTo(this.rows.indexOf(row));
  }
}
