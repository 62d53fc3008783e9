// The table, for a match or for any other position: its seats, and what lies between them.

import * as dice from "./dice.js";
import * as skull from "./skull.js";
import { classes, html, useLayoutEffect, useRef } from "./ui.js";

const ROOMY = 3; // opponents

export const gameOf = (view) => ({ dice, skull })[view.game];

/** With `onSeat` a rival can be tapped, and with `onMove` whatever a move is made by. */
export function Table({ view, onSeat, onMove }) {
  const { Centre } = gameOf(view);
  const count = view.seats.length;
  const rivals = view.seats.map((_, after) => (view.you + after) % count).slice(1);
  return html`
    <div class=${classes("felt", rivals.length > ROOMY && "crowded")}>
      <ol id="rivals" aria-label="Opponents">
        ${rivals.map((number) => html`<${Seat} tag="li" view=${view} number=${number} onSeat=${onSeat} onMove=${onMove} />`)}
      </ol>
      <div id="centre" aria-live="polite"><${Centre} view=${view} /></div>
      <div id="own"><${Seat} tag="div" view=${view} number=${view.you} /></div>
    </div>`;
}

function Seat({ tag, view, number, onSeat, onMove }) {
  const game = gameOf(view);
  const seat = view.seats[number];
  const isToMove = view.turn === number;
  const kind = classes("seat", isToMove && "to-move", game.losers(view).includes(number) && "loser", game.isOut(seat) && "out");
  return html`
    <${tag} class=${kind} title=${seat.style} aria-current=${isToMove ? "step" : null}>
      <div class="name">
        ${game.numbersSeats && number !== view.you && html`<kbd title="Seat ${number}">${number}</kbd>`}
        <h2>${onSeat ? html`<button title="See their habits" onClick=${() => onSeat(number)}>${seat.name}</button>` : seat.name}</h2>
      </div>
      ${seat.style && html`<small class="style">${seat.style}</small>`}
      <${game.Holdings} view=${view} seat=${seat} number=${number} onMove=${onMove} />
    <//>`;
}

/** Every line of every round. It follows the newest, unless the reader has gone back. */
export function Log({ view: { rounds, round } }) {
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
      ${rounds.map((lines, index) => html`
        <h2>${round ? `Round ${index + 1}` : "This round"}</h2>
        ${lines.length ? html`<ol>${lines.map((line) => html`<li>${line}</li>`)}</ol>` : html`<p>No moves yet.</p>`}`)}
    </section>`;
}
