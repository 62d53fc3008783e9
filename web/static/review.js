// The person's moves beside the solver's.

import { useAnswer } from "./server.js";
import { html } from "./ui.js";
import { namesIn, percent, sayMove, usualMoves } from "./words.js";

export function MatchReview({ id, view }) {
  const { answer } = useAnswer(`matches/${id}/review`);
  const say = (move) => sayMove(move, namesIn(view));
  return html`
    <section id="review" class="panel" tabindex="-1">
      <h2>Your moves</h2>
      <p><a href="/api/matches/${id}/saved" download="match.json">Save this match</a></p>
      <table>
        <tr><th>Round</th><th>Position</th><th>You</th><th>The solver</th></tr>
        ${answer?.moves.map((made) => html`
          <tr>
            <td>${made.round}</td><td>${made.situation}</td><td>${say(made.move)}</td>
            <td>${usualMoves(made.mix).slice(0, 3).map(([move, chance]) => `${say(move)} (${percent(chance)})`).join(", ")}</td>
          </tr>`)}
      </table>
    </section>`;
}
