// Habits: a rival's in this match, and the user's own over the matches that this browser has reviewed.

import { Awaited } from "./advice.js";
import { familyOf } from "./games.js";
import { useAnswer } from "./server.js";
import { everyTab } from "./storage.js";
import { html, useState } from "./ui.js";
import { plural, points } from "./words.js";

const MATCHES_KEPT = 50;
const HABITS_SHOWN = 4;

export const Traits = ({ habits }) => html`<ul class="traits">${habits.map((habit) => html`<li>${habit}</li>`)}</ul>`;

export function RivalHabits({ id, view, seat, onClose }) {
  const { answer, error } = useAnswer(`matches/${id}/habits?round=${view.round}`);
  const habits = answer?.habits[seat];
  return html`
    <section id="hint" class="panel" aria-label="Habits" aria-live="polite" tabindex="0">
      <div class="heading"><h2>${view.seats[seat].name} so far</h2><button class="link" onClick=${onClose}>Close</button></div>
      ${!habits ? html`<${Awaited} error=${error} />` : habits.length ? html`<${Traits} habits=${habits} />`
        : html`<p class="dim">Nothing stands out yet. Habits show as rounds are played out.</p>`}
    </section>`;
}

const hashOf = (text) => [...text].reduce((hash, letter) => (Math.imul(hash, 31) + letter.codePointAt(0)) | 0, 0);

/** A match counts once, however often it is opened, and whether or not more rounds have come since. */
export function rememberHabits(text, { moves, habits, names }) {
  if (moves.length === 0) return;
  const rounds = JSON.stringify([names, JSON.parse(text.trim()).rounds]).slice(0, -2);
  const isEarlierPart = ({ hash, length }) => hashOf(rounds.slice(0, length)) === hash;
  const game = new URLSearchParams(moves[0].study).get("game");
  const kept = (everyTab.get("habits") ?? []).filter((each) => !isEarlierPart(each));
  everyTab.set("habits", [...kept, { hash: hashOf(rounds), length: rounds.length, game, habits }].slice(-MATCHES_KEPT));
}

export function OwnHabits() {
  const [, redraw] = useState();
  const kept = everyTab.get("habits") ?? [];
  const forget = () => redraw([everyTab.set("habits", [])]);
  return kept.length > 0 && html`
    <div class="heading"><h3>Your habits, over your matches</h3><button class="link" onClick=${forget}>Forget these matches</button></div>
    ${["dice", "skull"].map((family) => kept.filter(({ game }) => familyOf(game) === family)).filter((all) => all.length)
      .map((matches) => html`<${Costs} matches=${matches} />`)}`;
}

function Costs({ matches }) {
  const { game } = matches.at(-1);
  const totals = new Map();
  for (const { habit, times, cost } of matches.flatMap((match) => match.habits)) {
    const before = totals.get(habit) ?? { times: 0, cost: 0 };
    totals.set(habit, { times: before.times + times, cost: before.cost + cost / matches.length });
  }
  const costliest = [...totals].sort((a, b) => b[1].cost - a[1].cost).slice(0, HABITS_SHOWN);
  const among = `In ${plural(matches.length, "match", "matches")} of ${familyOf(game) === "skull" ? "Skull" : "dice"}`;
  if (costliest.length === 0) return html`<p>${among}, no habit has cost you anything.</p>`;
  return html`
    <table class="habits">
      <thead><tr><th>${among}, you</th><th class="number">Times</th><th class="number">Points a match</th><td /></tr></thead>
      <tbody>
        ${costliest.map(([habit, { times, cost }]) => html`
          <tr>
            <th scope="row">${habit}</th><td class="number">${times}</td><td class="number">${points(cost)}</td>
            <td class="number"><a href="#drill?${new URLSearchParams({ game, habit })}" aria-label="Drill: ${habit}">Drill</a></td>
          </tr>`)}
      </tbody>
    </table>`;
}
