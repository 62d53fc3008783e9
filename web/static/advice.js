// What the solver would do in a position.

import { inTurn, useAnswer, useHasWaited } from "./server.js";
import { Bar, Problem, html } from "./ui.js";
import { namesIn, percent, sayMove, usualMoves } from "./words.js";

const LONG_THOUGHT_MS = 5000;

export function Thinking() {
  const isLong = useHasWaited(LONG_THOUGHT_MS);
  return html`<p class="dim thinking">${isLong ? "Getting ready, which takes about a minute the first time on a machine…" : "Thinking…"}</p>`;
}

export function Hint({ id, view }) {
  const { answer: hint, error } = useAnswer(`matches/${id}/hint`, undefined, inTurn);
  return html`
    <section id="hint" class="panel" aria-label="Hint" aria-live="polite" tabindex="0">
      <${Problem} error=${error} />
      ${!hint && !error && html`<${Thinking} />`}
      ${hint && html`
        <h2>${hint.fallback ? "As a rough guide" : "The solver would"}</h2>
        <ol>
          ${usualMoves(hint.moves).map(([move, chance]) => html`
            <li><span>${sayMove(move, namesIn(view))}</span><${Bar} share=${chance} /><span>${percent(chance)}</span></li>`)}
        </ol>
        <${Odds} advice=${hint} view=${view} />`}
    </section>`;
}

export function Odds({ advice: { odds, odds_by_dice: alone }, view }) {
  return odds !== null && html`
    <p class="dim odds">
      ${view.holding && `You hold ${view.holding}. `}The chance that the bid holds is ${percent(odds)}
      ${alone === null ? "" : `, or ${percent(alone)} by your dice alone`}.
    </p>`;
}
