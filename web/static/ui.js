// Preact, with templates in place of a build step. What fills a template is text, never markup.

import htm from "./vendor/htm.js";
import { h } from "./vendor/preact.js";

export { render } from "./vendor/preact.js";
export { useEffect, useLayoutEffect, useRef, useState } from "./vendor/hooks.js";

export const html = htm.bind(h);
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const range = (first, last) => times(last - first + 1, (index) => first + index);
export const classes = (...names) => names.filter(Boolean).join(" ");
export const withAt = (list, place, value) => list.map((each, index) => (index === place ? value : each));
export const capital = (words) => words[0].toUpperCase() + words.slice(1);

export function Problem({ error }) {
  if (!error) return null;
  const { message, retry } = error;
  return html`<p id="error" role="alert">${capital(message)}. ${retry && html`<button type="button" class="link" onClick=${retry}>Try again</button>`}</p>`;
}

/** `options` holds values, or pairs of a value and its words. */
export function Select({ label, options, value, onPick, ...rest }) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const select = html`
    <select ...${rest} value=${value} onChange=${({ target }) => onPick(pairs[target.selectedIndex][0])}>
      ${pairs.map(([each, words]) => html`<option value=${each}>${words}</option>`)}
    </select>`;
  return label ? html`<label class="field"><span>${label}</span>${select}</label>` : select;
}

export const Bar = ({ share }) => html`
  <span class="bar" aria-hidden="true"><span style=${{ width: `${100 * share}%` }} /></span>`;
