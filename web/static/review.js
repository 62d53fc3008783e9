// The review of a match: what each choice cost, and how much was luck.

import { Thinking, Verdict } from "./advice.js";
import { Chart } from "./chart.js";
import { ask, askText, inTurn } from "./server.js";
import { thisTab } from "./storage.js";
import { Problem, html, useLayoutEffect, useState } from "./ui.js";
import { percent, plural, points, sayChance, sayMove, signedPoints, usualMoves } from "./words.js";

const LARGEST_FILE = 200_000; // bytes; the server would hang up on a larger one

export function MatchReview({ id }) {
  return html`
    <${Review} key=${id} fetchMatch=${() => askText(`matches/${id}/saved`)}>
      <a class="button" href="/api/matches/${id}/saved" download="match.json">Save this match</a>
    <//>`;
}

/** The screen for a saved match, which this tab keeps until another is opened. */
export function FileReview() {
  const [text, setText] = useState(() => thisTab.get("file"));
  const open = html`<${OpenMatch} onOpen=${setText} />`;
  if (text !== null) return html`<${Review} key=${text} fetchMatch=${async () => text}>${open}<//>`;
  return html`
    <section id="review" class="panel">
      <h2>Review a saved match</h2>
      <p>Every match that you finish is reviewed beneath its table, where you can save it. Open one here to see its review again.</p>
      ${open}
    </section>`;
}

function OpenMatch({ onOpen }) {
  const [error, setError] = useState(null);
  const onChange = ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    if (file.size > LARGEST_FILE) return setError(new Error("that file is too large to be a saved match"));
    const reader = new FileReader(); // unlike file.text(), it knows UTF-16 by its mark
    reader.onerror = () => setError(new Error("that file cannot be read"));
    reader.onload = () => {
      thisTab.set("file", reader.result);
      onOpen(reader.result);
    };
    reader.readAsText(file);
    setError(null);
    target.value = "";
  };
  return html`
    <label class="button">Open a saved match<input type="file" class="unseen" accept=".json,application/json" onChange=${onChange} /></label>
    <${Problem} error=${error} />`;
}

/** The server works for a moment at a time, so leaving the screen stops it. */
function useReview(fetchMatch) {
  const [state, setState] = useState({ done: 0 });
  useLayoutEffect(() => {
    let isWanted = true;
    fetchMatch().then(async (text) => {
      while (isWanted) {
        const answer = await inTurn(() => ask("review", text));
        setState(answer);
        if (answer.review) return;
      }
    }).catch((error) => setState({ error }));
    return () => { isWanted = false; };
  }, []);
  return state;
}

function Review({ fetchMatch, children }) {
  const { done, review, error } = useReview(fetchMatch);
  return html`
    <section id="review" class="panel" tabindex="-1" aria-labelledby="review-title">
      <div class="heading"><h2 id="review-title">Your review</h2>${children}</div>
      <${Problem} error=${error} />
      ${review ? html`<${Findings} review=${review} />` : !error && html`
        <${Thinking} key=${done} />
        <progress aria-label="Choices priced so far" value=${done} />`}
    </section>`;
}

function Findings({ review }) {
  const { moves, worst, names } = review;
  if (moves.length === 0) return html`<p>There was no choice of yours in this match.</p>`;
  const sound = moves.filter((made) => made.verdict === "sound").length;
  return html`
    <p>
      The advice would also make ${sound} of your ${plural(moves.length, "choice")}. Each is judged by what you could know
      at the time. A point is one chance in a hundred of winning the match.
    </p>
    <${Account} review=${review} />
    <h3>${worst.length ? "What cost you most" : "No mistakes"}</h3>
    ${worst.length === 0 && html`<p>Every move was one that the advice makes, or close enough.</p>`}
    <ol class="worst">${worst.map((place) => html`<${Mistake} made=${moves[place]} names=${names} />`)}</ol>
    <h3>Your chance of winning</h3>
    <${Chart} review=${review} />
    <h3>Every choice</h3>
    <table class="choices">
      <thead><tr><th>Round</th><th>Position</th><th>You chose</th><th>The advice</th><th>Cost</th></tr></thead>
      <tbody>${moves.map((made) => html`<${Choice} made=${made} names=${names} />`)}</tbody>
    </table>`;
}

function Account({ review: { start, skill, luck, winner } }) {
  const entry = (words, figure, kind) => html`<div><dt>${words}</dt><dd class=${kind}>${figure}</dd></div>`;
  return html`
    <dl class="account">
      ${entry("An even start", sayChance(start))}
      ${entry("Skill: your mistakes", signedPoints(skill).replace("+", ""), skill < 0 ? "mistake" : "sound")}
      ${luck !== null && entry("Luck, and others' play", signedPoints(luck))}
      ${winner === null ? entry("The match", "unfinished") : entry(winner ? "You lost" : "You won", winner ? "0%" : "100%")}
    </dl>`;
}

function Mistake({ made: { round, scene, move, best, values, cost, verdict, study }, names }) {
  return html`
    <li>
      <p><${Verdict} verdict=${verdict} /> <b>${points(cost)} points</b>, round ${round}</p>
      <p class="dim">${scene}</p>
      <p>You chose <b>${sayMove(move, names)}</b>, with ${sayChance(values[move])} to win.</p>
      <p>Best was <b>${sayMove(best, names)}</b>, with ${sayChance(values[best])}.</p>
      <a href="#study?${study}">Study this position</a>
    </li>`;
}

function Choice({ made: { round, scene, move, mix, cost, verdict, study }, names }) {
  return html`
    <tr>
      <td>${round}</td>
      <td><a href="#study?${study}">${scene}</a></td>
      <td>${sayMove(move, names)}</td>
      <td class="dim">${usualMoves(mix).slice(0, 3).map(([each, chance]) => `${sayMove(each, names)} (${percent(chance)})`).join(", ")}</td>
      <td><${Verdict} verdict=${verdict} /> ${verdict !== "sound" && points(cost)}</td>
    </tr>`;
}
