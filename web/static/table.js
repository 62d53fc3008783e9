// The table, for a match or for any other position: its seats, and what lies between them.

import * as dice from "./dice.js";
import * as skull from "./skull.js";
import { classes, html, useLayoutEffect, useRef } from "./ui.js";

const ROOMY = 3; // opponents

export const gameOf = (view) => ({ dice, skull })[view.game];

export function Table({ view }) {
  const { Centre } = gameOf(view);
  const count = view.seats.length;
  const rivals = view.seats.map((_, after) => (view.you + after) % count).slice(1);
  return html`
    <div class=${classes("felt", rivals.length > ROOMY && "crowded")}>
      <ol id="rivals" aria-label="Opponents">
        ${rivals.map((number) => html`<${Seat} tag="li" view=${view} number=${number} />`)}
      </ol>
      <div id="centre" aria-live="polite"><${Centre} view=${view} /></div>
      <div id="own"><${Seat} tag="div" view=${view} number=${view.you} /></div>
    </div>`;
}

function Seat({ tag, view, number }) {
  const game = gameOf(view);
  const seat = view.seats[number];
  const [, name, twin] = seat.name.match(/^(.*?)( \d)?$/); // a long name is cut, but never its number
  const isToMove = view.turn === number;
  const kind = classes("seat", isToMove && "to-move", game.loser(view) === number && "loser", game.isOut(seat) && "out");
  return html`
    <${tag} class=${kind} title=${seat.style} aria-current=${isToMove ? "step" : null}>
      <div class="name">
        ${game.numbersSeats && number !== view.you && html`<kbd title="Seat ${number}">${number}</kbd>`}
        <h2><span>${name}</span>${twin}</h2>
      </div>
      ${seat.style && html`<small class="style">${seat.style}</small>`}
      <${game.Holdings} view=${view} seat=${seat} number=${number} />
    <//>`;
}

/** Every line of every round. It follows the newest, unless the reader has gone back. */
export function Log({ rounds }) {
  const box = useRef();
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current.scrollTop = box.current.scrollHeight;
  });
  const onScroll = ({ target }) => {
    isAtEnd.current = target.scrollHeight - target.scrollTop - target.clientHeight < 24;
  };
  return html`
    <section id="log" class="panel" aria-label="The moves so far" tabindex="0" ref=${box} onScroll=${onScroll}>
      ${rounds.flat().length === 0 && html`<p class="dim">No moves yet.</p>`}
      ${rounds.map((lines, index) => lines.length > 0 && html`
        <h2>${rounds.length > 1 ? `Round ${index + 1}` : "This round"}</h2>
        <ol>${lines.map((line) => html`<li>${line}</li>`)}</ol>`)}
    </section>`;
}
