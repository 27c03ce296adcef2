// Drawing the desk. Only one page of rows is ever in the document.

import { badge, byId, counted, element, fill, hint, number, offer, term, write } from "./dom.js";
import { PAGE } from "./queue.js";

export function draw(desk) {
  const { review, queue, picker } = desk;
  drawProgress(review, queue);
  drawList(review, queue);
  offer(byId("category-filter"), [["", "Any category"], ...review.categories.map((name) => [name, name])]);
  byId("undo").disabled = !review.history.length;
  byId("editing").hidden = !queue.current;
  if (!queue.current) return;
  drawRow(review, queue.current, desk.opinion);
  drawScopes(review, queue);
  picker.draw();
  byId("accept").disabled = !picker.label;
  byId("clear").disabled = !queue.current.decided && !byId("matching").checked;
}

function drawProgress({ files, rows, nDecided }, queue) {
  const name = files.length > 1 ? counted(files.length, "file") : files[0].name;
  write("progress", `${name}: ${number(nDecided)} of ${number(rows.length)} reviewed`);
  byId("share").style.setProperty("--share", `${(100 * nDecided) / rows.length}%`);
  let finished = "";
  if (!queue.current) finished = "No row matches.";
  else if (nDecided === rows.length) finished = "Every row is reviewed. Download the rows to use them.";
  else if (queue.rows.every((row) => row.decided)) finished = "Every row that matches is reviewed.";
  write("finished", finished);
}

const badges = (label, kind) => (label.length ? label.map((name) => badge(name, kind)) : [badge("left out", "plain")]);

function drawRow(review, row, { guess, isSure, percent }) {
  write("origin", `${review.files.length > 1 ? `${row.file.name}, row` : "Row"} ${row.number}`);
  write("current", row.question || "(no question)");
  const verdicts = [];
  if (row.decided) verdicts.push(hint("You"), ...badges(row.decided, "good"));
  if (row.own) verdicts.push(hint("File"), ...badges(row.own, "plain"));
  if (guess.length) {
    const how = isSure ? `Model, ${percent}%` : `Model, unsure, ${percent}%`;
    verdicts.push(hint(how), ...badges(guess, isSure ? "guess" : "guess unsure"));
  } else verdicts.push(hint(review.opinions.order ? "The model has no guess." : "The model is reading the rows…"));
  fill(byId("verdicts"), verdicts);
  const cells = row.cells.flatMap((cell, at) => (cell ? element("div", {}, ...term(row.file.header[at], cell)) : []));
  fill(byId("cells"), cells);
}

function drawScopes(review, queue) {
  const offerScope = (id, count, text) => {
    byId(id).hidden = !count;
    byId(id).lastElementChild.textContent = text;
  };
  const nAlike = review.alike(queue.current).length - 1;
  const nMatching = queue.isFiltered ? queue.matching().length : 0;
  offerScope("alike-option", nAlike, `Also its ${counted(nAlike, "near-duplicate")}`);
  offerScope("matching-option", nMatching, `All ${number(nMatching)} that match`);
}

function drawList(review, { rows, position, pageStart: start, isFiltered }) {
  const page = rows.slice(start, start + PAGE);
  const item = (row, at) => {
    const attributes = { "aria-current": at === position, "data-position": at };
    const text = element("span", { class: "text", dir: "auto" }, row.question);
    return element("li", {}, element("button", attributes, text, ...standing(review, row)));
  };
  fill(byId("rows"), page.map((row, offset) => item(row, start + offset)));
  const total = `${number(rows.length)}${isFiltered ? " found" : ""}`;
  write("place", page.length ? `${number(start + 1)} to ${number(start + page.length)} of ${total}` : "None found");
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE >= rows.length;
}

function standing(review, row) {
  const source = (text) => element("span", { class: "hint source" }, text);
  const [label, guess] = [review.label(row), review.guess(row)];
  const guessed = guess.map((name) => badge(name, review.isSure(row) ? "guess" : "guess unsure"));
  if (row.decided) return [...badges(label, "good"), source("reviewed")];
  if (label) return [...(review.isDisputed(row) ? guessed : []), ...badges(label, "plain"), source("file")];
  return [...guessed, source(guess.length ? `${review.opinions.percents[row.id]}%` : "")];
}
