// What was read from each file, with lists to read it another way.

import { byId, counted, element, fill, hint, number, offer, write } from "./dom.js";
import { forPeople } from "./messages.js";

const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["utf-16", "UTF-16"],
  ["cp1252", "Western (Windows-1252)"],
  ["mac-roman", "Western (Mac Roman)"],
  ["cp1250", "Central European (Windows-1250)"],
  ["iso8859-2", "Central European (ISO 8859-2)"],
  ["cp1251", "Cyrillic (Windows-1251)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["cp1253", "Greek (Windows-1253)"],
  ["cp1254", "Turkish (Windows-1254)"],
  ["cp1255", "Hebrew (Windows-1255)"],
  ["cp1256", "Arabic (Windows-1256)"],
  ["cp1257", "Baltic (Windows-1257)"],
  ["cp874", "Thai (Windows-874)"],
  ["cp932", "Japanese (Shift JIS)"],
  ["gb18030", "Chinese (GB 18030)"],
  ["big5", "Chinese (Big5)"],
  ["cp949", "Korean (Windows-949)"],
];
const SEPARATORS = [[",", "Commas"], [";", "Semicolons"], ["|", "Bars"], ["/", "Slashes"]];

// `readAgain` gets the file's place in the list, and the chosen options.
export function showReading(files, readAgain) {
  const which = byId("which-file");
  offer(which, files.map(({ name }, at) => [at, name]), which.value in files ? which.value : 0);
  which.hidden = files.length < 2;
  which.onchange = () => drawFile(files[which.value]);
  byId("reading").onchange = ({ target }) => {
    const { chosen } = files[which.value].reading;
    // Another sheet has other columns.
    const kept = target.name === "sheet" ? { ...chosen, question_column: "", category_column: "" } : chosen;
    readAgain(Number(which.value), { ...kept, [target.name]: target.value });
  };
  drawFile(files[which.value]);
  byId("read").hidden = false;
}

export const queryOf = (options) =>
  new URLSearchParams(Object.entries(options).flatMap(([name, value]) => [value].flat().map((one) => [name, one])));

function drawFile({ name, rows, guess, reading, notes = [], passed_over: passed = [], n_passed_over: nPassed }) {
  write("found", rows ? `${name}: ${guess || counted(rows.length, "question")}.` : `${name} could not be read.`);
  byId("reading").replaceChildren(...lists(reading));
  fill(byId("notes"), notes.map((note) => element("p", { class: "note" }, forPeople(note))));
  const [summary, list] = byId("passed-over").children;
  byId("passed-over").hidden = !nPassed;
  fill(summary, [`Passed over: ${counted(nPassed ?? 0, "piece")} of text`]);
  const more = nPassed > passed.length ? [["", `and ${number(nPassed - passed.length)} more`]] : [];
  fill(list, [...passed, ...more].map(([place, text]) => element("li", {}, hint(place), " ", text)));
}

function lists({ chosen, found = {}, sheets = [], columns = [], speakers = [] }) {
  const plain = (names) => names.map((name) => [name, name]);
  const list = (name, title, options, absent = "Automatic") => {
    if (!options.length) return [];
    const value = [chosen[name] ?? []].flat().join(", ");
    const automatic = value ? "Automatic" : found[name] ? `${found[name]} (found)` : absent;
    const unlisted = value && !options.some(([offered]) => offered === value) ? [[value, value]] : [];
    const select = element("select", { name });
    offer(select, [["", automatic], ...unlisted, ...options], value);
    return element("label", {}, title, select);
  };
  const none = columns.length ? [["none", "No category column"]] : [];
  return [
    list("sheet", "Sheet", plain(sheets)),
    list("question_column", "Question column", columns),
    list("category_column", "Category column", [...none, ...columns], "None found"),
    list("label_separator", "Label separator", found.category_column ? SEPARATORS : [], "One label a cell"),
    list("encoding", "Encoding", found.encoding === null ? [] : ENCODINGS),
    list("interviewer", "Interviewer", plain(speakers)),
  ].flat();
}
