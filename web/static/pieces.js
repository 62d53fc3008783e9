// The page's building blocks. Text goes in only as text nodes, so a name can never be markup.

const SVG = "http://www.w3.org/2000/svg";
const FACES = ["one", "two", "three", "four", "five", "six"];
const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

export const el = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);
const piece = (kind, label, ...parts) =>
  shape("svg", { class: `piece ${kind}`, viewBox: "0 0 100 100", role: "img", "aria-label": label }, ...parts);

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const row = (kind, ...children) => el("div", { class: `row ${kind}` }, ...children);
export const chip = (kind, ...children) => el("span", { class: `chip ${kind}` }, ...children);
export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
export const sayBid = (quantity, face) => plural(quantity, FACES[face - 1], face === 6 ? "sixes" : undefined);

/** A button that the key, if any, also presses. */
export const button = (kind, key, onclick, ...label) =>
  el("button", { class: kind, "data-key": key, "aria-keyshortcuts": key, onclick }, ...label);

/** "Sailor loses", or "You lose". */
export function does(view, seat, verb) {
  const { name } = view.seats[seat];
  return `${name} ${seat === 0 && name === "You" ? verb : `${verb}s`}`;
}

export function die(face, kind = "") {
  const body = shape("rect", { x: 3, y: 3, width: 94, height: 94, rx: 19 });
  if (!face) return piece("die unseen", "hidden die", body, shape("text", { x: 50, y: 69 }, "?"));
  const pips = PIPS[face - 1].map((place) =>
    shape("circle", { cx: 27 + 23 * (place % 3), cy: 27 + 23 * Math.floor(place / 3), r: 9 }));
  return piece(`die ${kind}`, FACES[face - 1] + (kind === "counts" ? ", counts" : ""), body, pips);
}

export function disc(face, kind = "") {
  const rim = shape("circle", { class: "rim", cx: 50, cy: 50, r: 46 });
  if (face === "flower") {
    const petals = times(6, (turn) =>
      shape("ellipse", { class: "petal", cx: 50, cy: 30, rx: 10, ry: 15, transform: `rotate(${60 * turn} 50 50)` }));
    return piece(`disc flower ${kind}`, face, rim, petals, shape("circle", { class: "heart", cx: 50, cy: 50, r: 9 }));
  }
  if (face === "skull") {
    return piece(`disc skull ${kind}`, face, rim,
      shape("path", { class: "bone", d: "M50 19c-17 0-27 11-27 25 0 9 4 15 11 19v13q0 4 4 4h24q4 0 4-4v-13c7-4 11-10 11-19 0-14-10-25-27-25z" }),
      [39, 61].map((cx) => shape("circle", { class: "socket", cx, cy: 46, r: 7.5 })),
      shape("path", { class: "socket", d: "M50 54l5 9h-10zM43 70h3v10h-3zM54 70h3v10h-3z" }));
  }
  return piece(`disc ${kind}`, "face-down disc", rim,
    shape("path", { class: "mark", d: "M50 22l28 28-28 28-28-28zM50 38l12 12-12 12-12-12z" }));
}
