// Small helpers for drawing. Text goes in only as text, never as markup.

export const byId = (id) => document.getElementById(id);
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const hint = (text) => element("span", { class: "hint" }, text);
export const badge = (text, kind = "") => element("bdi", { class: `badge ${kind}` }, text);
export const term = (name, text) => [element("dt", {}, name), element("dd", { dir: "auto" }, text)];

// Leaves alone what has not changed, so that a redraw takes away no click, focus or selection.
export function fill(parent, children) {
  const old = [...parent.childNodes];
  children.forEach((given, at) => {
    const child = given instanceof Node ? given : new Text(given);
    if (!old[at]) parent.append(child);
    else if (!old[at].isEqualNode(child)) old[at].replaceWith(child);
  });
  for (const spare of old.slice(children.length)) spare.remove();
}

export const write = (id, text) => fill(byId(id), text ? [text] : []);

// `options` holds pairs of a value and its title.
export function offer(select, options, value = select.value) {
  fill(select, options.map(([value, title]) => element("option", { value }, title)));
  select.value = value;
}
