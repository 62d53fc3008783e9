// Dice and discs.

import { classes, html, times } from "./ui.js";
import { sayFace } from "./words.js";

const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const Piece = ({ kind, label, children }) => html`
  <svg class="piece ${kind}" viewBox="0 0 100 100" role="img" aria-label=${label}>${children}</svg>`;

export const Chip = ({ kind, children }) => html`<span class=${classes("chip", kind)}>${children}</span>`;

export function Die({ face, kind }) {
  const body = html`<rect x="3" y="3" width="94" height="94" rx="19" />`;
  if (!face) return html`<${Piece} kind="die unseen" label="hidden die">${body}<text x="50" y="69">?</text><//>`;
  const label = sayFace(face) + ({ counts: ", counts", "counts wild": ", wild, counts" }[kind] ?? "");
  return html`
    <${Piece} kind=${classes("die", kind)} label=${label}>
      ${body}
      ${PIPS[face - 1].map((place) => html`<circle cx=${27 + 23 * (place % 3)} cy=${27 + 23 * Math.floor(place / 3)} r="9" />`)}
    <//>`;
}

const Rim = () => html`<circle class="rim" cx="50" cy="50" r="46" />`;

const FRONTS = {
  flower: () => html`
    <g class="flower">
      <${Rim} />
      ${times(6, (turn) => html`<ellipse class="petal" cx="50" cy="30" rx="10" ry="15" transform="rotate(${60 * turn} 50 50)" />`)}
      <circle class="heart" cx="50" cy="50" r="9" />
    </g>`,
  skull: () => html`
    <g class="skull">
      <${Rim} />
      <path class="bone" d="M50 19c-17 0-27 11-27 25 0 9 4 15 11 19v13q0 4 4 4h24q4 0 4-4v-13c7-4 11-10 11-19 0-14-10-25-27-25z" />
      ${[39, 61].map((cx) => html`<circle class="socket" cx=${cx} cy="46" r="7.5" />`)}
      <path class="socket" d="M50 54l5 9h-10zM43 70h3v10h-3zM54 70h3v10h-3z" />
    </g>`,
};

/** Face up if `face` is given. Otherwise its back, with what its owner `knows` in a corner. */
export function Disc({ face, knows }) {
  if (face) return html`<${Piece} kind="disc face-up" label=${face}><${FRONTS[face]} /><//>`;
  return html`
    <${Piece} kind="disc face-down" label="face-down ${knows ?? "disc"}">
      <${Rim} />
      <path class="mark" d="M50 22l28 28-28 28-28-28zM50 38l12 12-12 12-12-12z" />
      ${knows && html`<g transform="translate(46 46) scale(.56)"><${FRONTS[knows]} /></g>`}
    <//>`;
}
