// Keys and pointers, turned into the desk's actions.

import { byId } from "./dom.js";
import { PAGE } from "./queue.js";

const ERASING_PAUSE = 700; // a Backspace this soon after erasing text is one too many
const box = byId("label");
let desk = null;
let erasedAt = -Infinity;
let isPointing = false;

export function control(opened) {
  desk = opened;
  for (const id of ["summary", "review", "keys"]) byId(id).hidden = false;
  returnKeys();
}

// On a touch screen, the focus would bring up the keyboard.
function returnKeys() {
  if (matchMedia("(hover: none)").matches) document.activeElement?.blur();
  else box.focus({ preventScroll: true });
}

function actionFor({ key, shiftKey, ctrlKey, metaKey, repeat, timeStamp }) {
  const command = ctrlKey || metaKey;
  const once = (action) => () => repeat || action(); // a held key must not decide unseen rows
  const step = (by) => () => desk.pick((picker) => picker.step(by));
  const always = {
    Enter: once(() => (shiftKey ? desk.pick((picker) => picker.toggle()) : desk.accept({ withAlike: command }))),
    Escape: () => desk.move(0),
    PageDown: () => desk.move(PAGE),
    PageUp: () => desk.move(-PAGE),
  };
  const whileTyping = { ArrowDown: step(1), ArrowUp: step(-1) };
  const leaveOut = once(() => (timeStamp - erasedAt < ERASING_PAUSE ? (erasedAt = timeStamp) : desk.leaveOut()));
  const otherwise = {
    ArrowDown: () => desk.move(1),
    ArrowUp: () => desk.move(-1),
    ArrowRight: step(1),
    ArrowLeft: step(-1),
    Delete: leaveOut,
    Backspace: leaveOut,
    z: command && (() => desk.undo()),
    "/": () => byId("search").focus(),
  };
  return always[key] ?? (box.value ? whileTyping : otherwise)[key];
}

addEventListener("pointerdown", () => (isPointing = true));
addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isReading = !isPointing && target.matches("[tabindex]"); // tabbed to something that scrolls
  if (key === "Tab") isPointing = false;
  if (!desk || event.isComposing || event.altKey || key === "Tab") return;
  if (target === byId("search") && key === "Enter") return event.preventDefault(), returnKeys();
  if (target !== box && (isReading || target.matches("input, textarea, select, button, summary"))) return;
  const action = actionFor(event);
  if (action) event.preventDefault(), action();
  else if (key.length === 1 && !event.ctrlKey && !event.metaKey) box.focus();
});

box.addEventListener("input", (event) => {
  erasedAt = event.inputType?.startsWith("delete") ? event.timeStamp : -Infinity;
  desk.pick((picker) => picker.readBox());
});

// The second click of a double click would decide the next row, unseen.
const onClick = (id, action) => byId(id).addEventListener("click", (event) => event.detail > 1 || action(event));
const turnPage = (by) => desk.move(desk.queue.pageStart + by * PAGE - desk.queue.position);

onClick("accept", () => desk.accept());
onClick("leave-out", () => desk.leaveOut());
onClick("clear", () => desk.clear());
onClick("choices", ({ target, shiftKey }) => {
  const name = target.closest("[data-name]")?.dataset.name;
  if (name) desk.choose(name, { keepOpen: shiftKey });
});
onClick("rows", ({ target }) => {
  const position = target.closest("[data-position]")?.dataset.position;
  if (position === undefined) return;
  desk.move(position - desk.queue.position);
  byId("editor").scrollIntoView({ block: "nearest" });
  returnKeys();
});
byId("undo").onclick = () => desk.undo();
byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);
byId("modes").onchange = () => desk.pick(() => {});
byId("filters").oninput = () => desk.filter();
byId("filters").onsubmit = (event) => event.preventDefault();

// A control that was used by pointer would otherwise keep the keys.
addEventListener("click", ({ detail, target }) => {
  const isControl = target.closest("button, summary, [role=option], label:has([type=checkbox])");
  if (desk && detail && isControl && !target.closest("#service, #sign-in")) setTimeout(returnKeys);
});
addEventListener("change", ({ target }) => desk && isPointing && target.matches("select") && returnKeys());
