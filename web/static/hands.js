// What the player to move would do with every hand, as a picture.

import { Awaited } from "./advice.js";
import { inTurn, useAnswer } from "./server.js";
import { classes, html, useState } from "./ui.js";
import { diceBid, namesIn, percent, sayMove, saySecret, usualMoves } from "./words.js";

const HUES = [50, 180, 280, 140, 25, 215]; // by face, or by seat
const NAMED_HUES = { challenge: 0, pass: 0, calza: 320, spot: 320, flower: 140, skull: 280, bid: 215 };
const IN_LEGEND = 14;

/** A hue for each kind of move, and within it a darker shade for a higher bid. */
function coloursOf(moves) {
  const hueOf = (move) => {
    const [verb, rest] = move.split(" ");
    return HUES[diceBid(move)?.[1] - 1] ?? NAMED_HUES[verb] ?? NAMED_HUES[rest] ?? HUES[rest];
  };
  const sizeOf = (move) => Number(move.match(/\d+/)?.[0] ?? 0);
  const sorted = [...moves].sort((a, b) => hueOf(a) - hueOf(b) || sizeOf(a) - sizeOf(b));
  return new Map(sorted.map((move) => {
    const kin = sorted.filter((other) => hueOf(other) === hueOf(move));
    const lightness = kin.length > 1 ? 78 - (46 * kin.indexOf(move)) / (kin.length - 1) : 60;
    return [move, `hsl(${hueOf(move)} 70% ${lightness}%)`];
  }));
}

export function EveryHand({ board, question, onHand }) {
  const { answer, error } = useAnswer("study/mixes", question, inTurn);
  const seat = board.your_turn ? "your seat" : `${board.seats[board.turn].name}'s seat`;
  return html`
    <section id="hands" class="panel">
      <h2>The advice for every hand, from ${seat}</h2>
      ${answer ? html`<${Picture} hands=${answer.hands} board=${board} onHand=${onHand} />` : html`<${Awaited} error=${error} />`}
    </section>`;
}

function Picture({ hands, board, onHand }) {
  const isDice = board.game === "dice";
  const names = namesIn(board);
  const [pointed, setPointed] = useState(null);
  const rows = Object.entries(hands).map(([hand, mix]) => [isDice ? hand.replace(/\D/g, "") : saySecret(hand), new Map(usualMoves(mix))]);
  const totals = new Map();
  for (const [move, chance] of rows.flatMap(([, mix]) => [...mix])) totals.set(move, (totals.get(move) ?? 0) + chance);
  const colours = coloursOf(totals.keys());
  const common = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a)).slice(0, IN_LEGEND);
  const own = isDice && board.your_turn && board.seats[board.you].hand.join("");
  const say = (mix) => [...mix].map(([move, chance]) => `${sayMove(move, names)} (${percent(chance)})`).join(", ");
  const stripes = (mix) => html`
    <span class="stripes">
      ${[...colours].filter(([move]) => mix.has(move)).map(([move, background]) => html`<span style=${{ background, flexGrow: 100 * mix.get(move) }} />`)}
    </span>`;
  const told = rows.find(([hand]) => hand === (pointed ?? own));

  return html`
    <ol class="legend" aria-label="Colours">
      ${[...colours].filter(([move]) => common.includes(move)).map(([move, background]) => html`<li><i style=${{ background }} />${sayMove(move, names)}</li>`)}
    </ol>
    ${isDice ? html`
      <p class="pointed">${told ? html`<b>${[...told[0]].join(" ")}:</b> ${say(told[1])}` : "Point at a hand to read its moves."}</p>
      <div class="grid" onMouseLeave=${() => setPointed(null)}>
        ${rows.map(([hand, mix]) => html`
          <button class=${classes(hand === own && "own")} aria-label="${hand}: ${say(mix)}" onMouseEnter=${() => setPointed(hand)}
            onFocus=${() => setPointed(hand)} onClick=${() => own && onHand(hand)}>${hand}${stripes(mix)}</button>`)}
      </div>` : html`
      <ol class="rows">${rows.map(([hand, mix]) => html`<li><b>${hand}</b>${stripes(mix)}<small>${say(mix)}</small></li>`)}</ol>`}`;
}
