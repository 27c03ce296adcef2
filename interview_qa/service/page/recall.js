// Each category's labels and held-out recall, and how the recall has moved since the page opened.

import { byId, element, fill, number, percent, write } from "./dom.js";

const first = new Map();

export function drawRecall({ categories, counts, opinions }, { learning, problem }) {
  const measured = new Map(opinions.recall?.map(([name, found, tested]) => [name, found / tested]));
  for (const [name, recall] of measured) if (!first.has(name)) first.set(name, recall);
  const used = categories.filter((name) => counts.has(name));
  fill(byId("recall"), used.map((name) => line(name, counts.get(name), measured.get(name))));

  const whose = opinions.retrained ? "It now makes the guesses." : "The starting model makes the guesses.";
  const state = measured.size
    ? `Of a model trained on the labels, on held-out rows. ${whose}`
    : "Label a few questions each of two categories or more.";
  write("lesson", problem || `${state}${learning ? " Learning…" : ""}`);
  byId("learning").hidden = false;
}

function line(name, count, recall) {
  const bar = element("span", { class: "bar" });
  bar.style.setProperty("--share", percent(recall ?? 0));
  const gain = Math.round(100 * (recall - first.get(name)));
  const moved = gain ? element("small", { class: gain > 0 ? "good" : "bad" }, gain > 0 ? `+${gain}` : `−${-gain}`) : "";
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, element("bdi", {}, name)),
    element("td", { class: "number" }, number(count)),
    element("td", {}, element("div", { class: "track" }, bar)),
    element("td", { class: "number" }, recall === undefined ? "n/a" : percent(recall)),
    element("td", { class: "number" }, moved),
  );
}
