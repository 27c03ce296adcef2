const $ = (selector) => document.querySelector(selector);
const lists = JSON.parse($("#lists").textContent);
const TITLES = { broken: "Broken", fixed: "Fixed", mistakes: "Mistakes" };
const AT_A_TIME = 200;
const ON_PAPER = 1000;

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

// Each name is isolated, so that one written from right to left cannot turn the arrow round.
const names = (list) =>
  list.length ? list.flatMap((name) => [", ", make("bdi", name)]).slice(1) : ["(none)"];
const counted = (n) => `${n.toLocaleString("en")} question${n === 1 ? "" : "s"}`;
const legendOf = (list) =>
  list === "mistakes"
    ? "True → predicted, the most confident first. Marked words pulled towards the wrong category."
    : "The earlier model's answer → this one's.";

function entry({ row, pieces, from, to, category, detail }) {
  const text = pieces.map((piece, at) => (at % 2 ? make("mark", piece) : piece));
  const about = category === undefined ? [detail] : ["in ", make("bdi", category)];
  const change = [...names(from), " → ", make("b", ...names(to))];
  const line = make("small", "Row ", make("bdi", row), " · ", ...change, " · ", ...about);
  return make("li", make("bdi", ...text), line);
}

// Whether `name` is among `these` but not `those`. The empty name asks that none be.
function lacking(name, these, those) {
  const lacked = these.filter((one) => !those.includes(one));
  return name === undefined || (name ? lacked.includes(name) : !lacked.length);
}

function titleOf({ list, category, true: truth, predicted }) {
  const named = (name) => names(name ? [name] : []);
  if (list) return category === undefined ? [TITLES[list]] : [`${TITLES[list]} in `, ...named(category)];
  if (predicted === undefined) return ["Missed in ", ...named(truth)];
  return [...(truth === undefined ? ["Wrongly"] : named(truth)), " taken for ", ...named(predicted)];
}

let waiting = [];

function showMore() {
  $("#panel ol").append(...waiting.splice(0, AT_A_TIME).map(entry));
  $("#more").hidden = !waiting.length;
}

function open(choice) {
  const { list = "mistakes", category, true: truth, predicted } = choice;
  waiting = lists[list].filter(
    (item) =>
      (category ?? item.category) === item.category &&
      lacking(truth, item.from, item.to) &&
      lacking(predicted, item.to, item.from),
  );
  $("#panel-title").replaceChildren(...titleOf(choice));
  $("#count").textContent = `${counted(waiting.length)}.`;
  $("#legend").textContent = legendOf(list);
  $("#panel ol").replaceChildren();
  showMore();
  $("#panel").showModal();
}

addEventListener("click", ({ target }) => {
  const chosen = target.closest("[data-list], [data-true], [data-predicted]");
  if (chosen) open(chosen.dataset);
  else if (target.matches("#close, #panel")) $("#panel").close(); // #panel is the backdrop
  else if (target.matches("#more")) {
    showMore();
    $("#panel ol").focus();
  }
});

// The matrix is one stop for Tab. Inside it, the arrow keys go to the nearest count or name.
$("#matrix").addEventListener("keydown", (event) => {
  const from = event.target;
  const row = from.closest("tr");
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  if (!step || !row) return;
  event.preventDefault();
  const buttons = [...(row.closest("table").rows[row.rowIndex + step[0]]?.querySelectorAll("button") ?? [])];
  const distance = (button) => Math.abs(button.parentNode.offsetLeft - from.parentNode.offsetLeft);
  const to = step[1]
    ? buttons[buttons.indexOf(from) + step[1]]
    : buttons.sort((a, b) => distance(a) - distance(b))[0];
  if (!to) return;
  $("#matrix [tabindex='0']").tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
});

// Light up the names of the cell under the pointer or in focus.
for (const type of ["mouseover", "focusin"]) {
  $("#matrix").addEventListener(type, ({ target }) => {
    const { true: truth, predicted = truth } = target.closest(".cell")?.dataset ?? {};
    for (const label of $("#matrix").querySelectorAll("th")) {
      const name = label.dataset.true ?? label.dataset.predicted;
      label.classList.toggle("lit", name === (label.scope === "row" ? truth : predicted));
    }
  });
}

// Paper has no panel, so the lists follow at the end.
for (const [list, title] of Object.entries(TITLES)) {
  const items = lists[list] ?? [];
  if (!items.length) continue;
  const cut = items.length > ON_PAPER ? `, of which the first ${ON_PAPER.toLocaleString("en")}` : "";
  const hint = Object.assign(make("p", legendOf(list)), { className: "hint" });
  const entries = Object.assign(make("ol", ...items.slice(0, ON_PAPER).map(entry)), { className: "questions" });
  const section = make("section", make("h2", `${title}: ${counted(items.length)}${cut}`), hint, entries);
  $("#appendix").append(Object.assign(section, { className: "card" }));
}
