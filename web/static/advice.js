// What to do in a position, why, and what every move is worth.

import { Die } from "./pieces.js";
import { inTurn, useAnswer, useHasWaited } from "./server.js";
import { Bar, Problem, capital, classes, html, useState } from "./ui.js";
import { VERDICTS, namesIn, percent, points, sayChance, sayMove, saySecret, usualMoves } from "./words.js";

const LONG_THOUGHT_MS = 5000;
const MOVES_SHOWN = 8;

export function Thinking() {
  const isLong = useHasWaited(LONG_THOUGHT_MS);
  return html`<p class="dim thinking">${isLong ? "Getting ready, which can take a minute the first time on a machine…" : "Thinking…"}</p>`;
}

/** Stands in for an answer that has not come, or has been refused. */
export const Awaited = ({ error }) => (error ? html`<${Problem} error=${error} />` : html`<${Thinking} />`);

export const Verdict = ({ verdict }) => html`<span class="grade ${verdict}">${VERDICTS[verdict]}</span>`;

/** Whom the advice takes the rivals for. `rivals` is empty until one is picked. */
export function Rivals({ rivals, advice, onPick }) {
  const now = rivals || (advice && (advice.trust > 0 ? "people" : "solvers"));
  return html`
    <div class="switch" role="group" aria-label="Take the rivals for">
      ${["people", "solvers"].map((each) => html`
        <button class="quiet" aria-pressed=${each === now} onClick=${() => onPick(each)}>${capital(each)}</button>`)}
    </div>`;
}

/** In two parts, so that on a phone the short one fits above the controls. */
export function Hint({ id, view }) {
  const [rivals, setRivals] = useState("");
  const { answer: hint, error } = useAnswer(`matches/${id}/hint?rivals=${rivals}`, undefined, inTurn);
  return html`
    <section id="hint" class="panel" aria-label="Hint" aria-live="polite" tabindex="0">
      ${!hint ? html`<${Awaited} error=${error} />` : html`
        <h2>The advice is</h2>
        <ol>
          ${usualMoves(hint.moves).map(([move, chance]) => html`
            <li><span>${sayMove(move, namesIn(view))}</span><${Bar} share=${chance} /><span>${percent(chance)}</span></li>`)}
        </ol>
        <${Odds} advice=${hint} view=${view} />`}
    </section>
    <section id="more" class="panel" aria-label="The reasons" tabindex="0">
      <div class="heading"><h2>Why</h2><${Rivals} rivals=${rivals} advice=${hint} onPick=${setRivals} /></div>
      ${hint && html`<${Reasons} advice=${hint} /><${Values} advice=${hint} view=${view} />`}
    </section>`;
}

export const Reasons = ({ advice }) => html`<p id="why" class="odds">${advice.why.join(" ")}</p><p class="dim odds">${advice.assumed}</p>`;

export function Odds({ advice: { odds, odds_by_dice: alone, trust }, view }) {
  const differs = alone !== null && percent(alone) !== percent(odds);
  return odds !== null && html`
    <p class="dim odds">
      ${view.holding && `You hold ${view.holding}. `}If the others play like ${trust > 0 ? "most people" : "solvers"},
      ${" "}the bid holds with a chance of ${percent(odds)}${alone === null && ", should the bidding end now"}${differs && `, or ${percent(alone)} by your dice alone`}.
    </p>`;
}

/** The advised moves first, and then the rest from the best down. `playing` gives a move's action, if it has one. */
export function Values({ advice: { moves: mix, values, costs, verdicts, natural }, view, chosen, playing }) {
  const [showsAll, setShowsAll] = useState(false);
  const usual = new Map(usualMoves(mix));
  const ranked = Object.keys(values).sort((a, b) => (usual.get(b) ?? 0) - (usual.get(a) ?? 0) || values[b] - values[a]);
  const shown = ranked.filter((move, place) => showsAll || place < MOVES_SHOWN || usual.has(move) || move === chosen || natural.includes(move) || !/\d/.test(move));
  const row = (move) => {
    const [words, play] = [sayMove(move, namesIn(view)), playing?.(move)];
    return html`
      <tr key=${move} class=${classes(move === chosen && "chosen")}>
        <th scope="row">${play ? html`<button class="link" data-once onClick=${play}>${words}</button>` : words}</th>
        <td>${usual.has(move) ? html`<span class="share"><${Bar} share=${mix[move]} />${percent(mix[move])}</span>` : verdicts[move] === "sound" && "rarely"}</td>
        <td class="number">${sayChance(values[move])}</td>
        <td class="number ${verdicts[move]}">${verdicts[move] !== "sound" && points(costs[move])}</td>
      </tr>`;
  };
  return html`
    <table class="values">
      <thead><tr><th>Move</th><th>Play</th><th class="number">To win</th><th class="number">Cost</th></tr></thead>
      <tbody>${shown.map(row)}</tbody>
    </table>
    ${(showsAll || shown.length < ranked.length) && html`
      <button class="link" aria-expanded=${showsAll} onClick=${() => setShowsAll(!showsAll)}>
        ${showsAll ? "Show fewer" : `Show all ${ranked.length} moves`}
      </button>`}
    <p class="dim odds">“To win” is your chance of winning the whole match after the move. Its cost is how many points of that it gives up.</p>`;
}

export function LikelyHands({ hands, view }) {
  const isDice = view.game === "dice";
  return html`
    <section id="likely" class="panel">
      <h2>What the others may hold</h2>
      <p class="dim odds">${isDice ? "How many of each face to expect, going by their bids." : "Where their skulls are, going by their moves."}</p>
      ${hands.map(({ seat, words, chances, habits }) => html`
        <p><b>${view.seats[seat].name}:</b> ${isDice && words}${habits && html` <span class="dim">(${habits})</span>`}</p>
        ${isDice ? html`
          <ol class="faces">
            ${Object.entries(chances).map(([face, count]) => html`
              <li><${Die} face=${Number(face)} />${count.toFixed(1)}<${Bar} share=${count / Math.max(...Object.values(chances), 2)} /></li>`)}
          </ol>` : html`
          <ol class="secrets">
            ${usualMoves(chances).map(([secret, chance]) => html`<li><span>${saySecret(secret)}</span><${Bar} share=${chance} /><span>${percent(chance)}</span></li>`)}
          </ol>`}`)}
    </section>`;
}
