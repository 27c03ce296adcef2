// The rows under review, the reviewer's decisions and the model's opinions. It draws nothing.
//
// A label is a list of categories. An empty one leaves the row out, and null is no label.

// Equal for "System Design" and "system_design".
export const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/[\s_-]+/g, " ").trim();

const alphabetical = new Intl.Collator(undefined, { numeric: true }).compare;

export class Review {
  opinions = {};
  counts = new Map(); // the rows labelled with each category in use
  nDecided = 0;
  history = [];
  #guesses = [];
  #groups;

  // `onChange` hears of each change, as pairs of a row's id and its decision.
  constructor(files, model, onChange) {
    Object.assign(this, { files, model, onChange });
    let id = 0;
    this.rows = files.flatMap((file) =>
      file.rows.map(({ row, question, categories, cells }) => {
        const text = fold([question, ...cells].join(" "));
        return { id: id++, file, number: row, question, cells, text, own: categories, decided: null };
      }),
    );
    for (const row of this.rows) this.#count(row, 1);
    this.#spell();
  }

  label = (row) => row.decided ?? row.own;
  guess = (row) => this.#guesses[this.opinions.guesses?.[row.id]] ?? [];
  isSure = (row) => this.opinions.abstained?.[row.id] === 0;

  isDisputed(row) {
    const [label, guess] = [this.label(row), this.guess(row)];
    if (!label?.length || !guess.length) return false;
    return label.length !== guess.length || guess.some((name) => !label.includes(name));
  }

  // The row and its near-duplicates.
  alike(row) {
    return this.#groups?.get(this.opinions.duplicates?.[row.id]) ?? [row];
  }

  decisions() {
    return this.rows.filter((row) => row.decided).map((row) => [row.id, row.decided]);
  }

  // The model's answers for the rows that have no label.
  guesses() {
    const open = this.rows.filter((row) => !this.label(row) && this.isSure(row));
    return open.map((row) => [row.id, this.guess(row)]);
  }

  decide(rows, label) {
    this.history.push(rows.map((row) => [row.id, row.decided]));
    this.#change(rows.map((row) => [row.id, label]));
  }

  // Returns the first row of the change that it took back.
  undo() {
    const earlier = this.history.pop();
    this.#change(earlier);
    return this.rows[earlier[0][0]];
  }

  // Take the decisions that were saved, in place of those in hand.
  restore(decisions) {
    const saved = new Map(decisions);
    this.#set(this.rows.map(({ id }) => [id, saved.get(id) ?? null]));
  }

  hear(opinions) {
    this.opinions = opinions;
    this.#groups ??= opinions.duplicates && Map.groupBy(this.rows, ({ id }) => opinions.duplicates[id]);
    this.#spell();
  }

  #change(changes) {
    this.#set(changes);
    this.onChange(changes);
  }

  #set(changes) {
    for (const [id, label] of changes) {
      const row = this.rows[id];
      this.#count(row, -1);
      row.decided = label;
      this.#count(row, 1);
    }
    this.#spell();
  }

  #count(row, step) {
    if (row.decided) this.nDecided += step;
    for (const name of this.label(row) ?? []) {
      const count = (this.counts.get(name) ?? 0) + step;
      count ? this.counts.set(name, count) : this.counts.delete(name);
    }
  }

  // A category exists while a label or the starting model has it, and a label's spelling wins.
  #spell() {
    const used = [...this.counts.keys()];
    const spellings = new Map([...this.model.categories, ...used].map((name) => [fold(name), name]));
    const known = new Set(this.model.categories.map(fold));
    const own = used.filter((name) => !known.has(fold(name)));
    const theirs = [...known].map((key) => spellings.get(key));
    this.categories = [...own.sort(alphabetical), ...theirs.sort(alphabetical)];
    // A model may have learnt a typo that has since been undone.
    const spelt = (names) => names.flatMap((name) => spellings.get(fold(name)) ?? []);
    this.#guesses = (this.opinions.answers ?? []).map(spelt);
  }
}
