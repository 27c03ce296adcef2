// Reviewing a file, least certain rows first. Only one page of rows is ever in the document.

import { byId, call, element, percent, showProblem } from "./api.js";

const PAGE = 10;
const MOST_CHOICES = 14;
const categories = new Set();
let file, name, header, rows = [], position = 0, choice = 0, history = [], unsaved = false;

export const addCategories = (names) => names.forEach((name) => name && categories.add(name));

// A row's `label` is the reviewer's; an empty one leaves the row out of training.
const shownLabel = (row) => row.label ?? (row.category || row.predicted_category || "");

async function read(chosen) {
  if (!chosen || (unsaved && !confirm("Your corrections are not downloaded. Discard them?"))) return;
  if (chosen !== file) byId("reading").reset();
  file = chosen;
  const options = [...new FormData(byId("reading"))].filter(([, value]) => value);
  try {
    if (file.size > 10_000_000) throw new Error(`${file.name} is over the limit of 10 MB.`);
    const answer = await call(`review?${new URLSearchParams([["name", file.name], ...options])}`, file);
    const certainty = (row) => (row.predicted_category === null ? 2 : row.confidence - Boolean(row.abstain_reason));
    rows = answer.rows.map((row, order) => ({ ...row, order })).sort((a, b) => certainty(a) - certainty(b));
    [name, header, history, unsaved] = [file.name, answer.header, [], false];
    addCategories(rows.map((row) => row.category));
    byId("notes").textContent = answer.notes.join(" ");
    byId("reading").hidden = true;
    byId("review").hidden = false;
    moveTo(0);
    byId("review").scrollIntoView({ block: "nearest" });
  } catch (error) {
    byId("reading").hidden = false;
    showProblem(error);
  }
}

function choices() {
  const typed = byId("label").value.trim();
  if (!typed) return [...new Set([shownLabel(rows[position]), ...categories])].filter(Boolean);
  const wanted = typed.toLowerCase();
  const rank = (name) => (name.toLowerCase() === wanted ? -1 : name.toLowerCase().indexOf(wanted));
  const matches = [...categories].filter((name) => name.toLowerCase().includes(wanted));
  matches.sort((a, b) => rank(a) - rank(b));
  return matches.length && rank(matches[0]) < 0 ? matches : [...matches, typed];
}

function moveTo(target) {
  position = Math.max(0, Math.min(target, rows.length - 1));
  choice = 0;
  byId("label").value = "";
  byId("label").focus({ preventScroll: true });
  draw();
}

function setLabel(label) {
  history.push([position, rows[position].label]);
  rows[position].label = label;
  addCategories([label]);
  unsaved = true;
  moveTo(position + 1);
}

function undo() {
  if (!history.length) return;
  const [target, label] = history.pop();
  rows[target].label = label;
  unsaved = true;
  moveTo(target);
}

function drawRow(row, at) {
  const reviewed = row.label !== undefined;
  const state = reviewed ? "done" : row.abstain_reason && !row.category ? "unsure" : "";
  const source = reviewed ? "reviewed" : row.category ? "from file" : percent(row.confidence);
  const item = element(
    "li",
    at === position ? "current" : "",
    element("span", "text", row.question),
    element("span", `badge ${state}`, shownLabel(row) || "left out"),
    element("span", "hint source", source),
  );
  item.onclick = () => moveTo(at);
  return item;
}

function draw() {
  const start = position - (position % PAGE);
  const page = rows.slice(start, start + PAGE);
  const reviewed = rows.filter((row) => row.label !== undefined).length;
  byId("rows").replaceChildren(...page.map((row, offset) => drawRow(row, start + offset)));
  byId("progress").textContent = `${name}: ${reviewed.toLocaleString()} of ${rows.length.toLocaleString()} reviewed`;
  byId("place").textContent = `${start + 1} to ${start + page.length}, least certain first`;
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE >= rows.length;
  byId("current").replaceChildren(element("span", "hint", `Row ${rows[position].row} `), rows[position].question);

  const first = choice - (choice % MOST_CHOICES);
  const buttons = choices().slice(first, first + MOST_CHOICES).map((label, offset) => {
    const text = categories.has(label) ? label : `New: ${label}`;
    const button = element("button", first + offset === choice ? "primary" : "", text);
    return Object.assign(button, { tabIndex: -1, onclick: () => setLabel(label) });
  });
  byId("choices").replaceChildren(...buttons);
}

// Made here, so that corrections can be saved even if the service has stopped.
function download() {
  const cell = (text) => `"${text.replace(/^(?!'*[+-]?\d[\d.,]*$)(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  const labelled = (row) => {
    if (row.label !== undefined) return [row.label, "reviewer"];
    if (row.category) return [row.category, "file"];
    return byId("trust").checked && !row.abstain_reason ? [row.predicted_category, "model"] : ["", ""];
  };
  let origin = "labelled_by";
  while (header.includes(origin)) origin += "_new";
  const lines = rows.toSorted((a, b) => a.order - b.order).map((row) => {
    const [label, source] = labelled(row);
    return [row.question, label, ...row.cells, source];
  });
  const csv = [["question", "category", ...header, origin], ...lines].map((line) => `${line.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...csv], { type: "text/csv" }));
  Object.assign(element("a", ""), { href, download: `${name.split(".")[0]}-reviewed.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  unsaved = false;
}

function stepChoice(step) {
  choice = (choice + step + choices().length) % choices().length;
  draw();
}

byId("label").addEventListener("keydown", (event) => {
  const empty = !event.target.value;
  const action = {
    Enter: () => setLabel(choices()[choice]),
    Escape: () => moveTo(position),
    ArrowDown: () => moveTo(position + 1),
    ArrowUp: () => moveTo(position - 1),
    PageDown: () => moveTo(position + PAGE),
    PageUp: () => moveTo(position - PAGE),
    ArrowRight: () => stepChoice(1),
    ArrowLeft: () => stepChoice(-1),
    Delete: empty && (() => setLabel("")),
    z: empty && (event.ctrlKey || event.metaKey) && undo,
  }[event.key];
  if (!action || event.isComposing) return;
  event.preventDefault();
  action();
});
byId("label").oninput = () => stepChoice(-choice);
byId("previous").onclick = () => moveTo(position - (position % PAGE) - PAGE);
byId("next").onclick = () => moveTo(position - (position % PAGE) + PAGE);
byId("download").onclick = download;
byId("file").onchange = ({ target }) => read(target.files[0]).then(() => (target.value = ""));
byId("reading").onsubmit = (event) => (event.preventDefault(), read(file));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => (event.preventDefault(), read(event.dataTransfer.files[0])));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
