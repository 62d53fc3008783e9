// The review of a match: what each choice cost, and how much was luck.

import { Thinking, Verdict } from "./advice.js";
import { Chart } from "./chart.js";
import { OwnHabits, Traits, rememberHabits } from "./habits.js";
import { ask, askText, inTurn, offering } from "./server.js";
import { thisTab } from "./storage.js";
import { Problem, html, useLayoutEffect, useState } from "./ui.js";
import { percent, plural, points, sayChance, sayMove, signedPoints, usualMoves } from "./words.js";

const LARGEST_FILE = 200_000; // bytes; the server would hang up on a larger one

export const MatchReview = ({ id }) => html`<${Review} key=${id} fetchMatches=${async () => [await askText(`matches/${id}/saved`)]} canSave />`;

/** The screen for saved matches, which this tab keeps until others are opened. */
export function FileReview() {
  const [texts, setTexts] = useState(() => thisTab.get("files"));
  const open = html`<${OpenMatches} onOpen=${setTexts} />`;
  if (texts) return html`<${Review} key=${texts.join()} fetchMatches=${async () => texts}>${open}<//>`;
  return html`
    <section id="review" class="panel">
      <h2>Review a saved match</h2>
      <p>Every match that you finish is reviewed beneath its table, where you can save it. Open one here to see its review again,
        or several to find your habits. You can also <a href="#enter">enter a match from a real table</a>.</p>
      ${open}
      <${OwnHabits} />
    </section>`;
}

function textOf(file) {
  const tooLarge = new Error(`${file.name} is too large to be a saved match, which has at most 200 KB`);
  return new Promise((resolve, reject) => {
    if (file.size > 2 * LARGEST_FILE) throw tooLarge;
    const reader = new FileReader(); // unlike file.text(), it knows UTF-16 by its mark
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.onload = () => (new Blob([reader.result]).size < LARGEST_FILE ? resolve(reader.result) : reject(tooLarge));
    reader.readAsText(file);
  });
}

function OpenMatches({ onOpen }) {
  const [error, setError] = useState(null);
  const onChange = ({ target }) => {
    if (target.files.length === 0) return;
    setError(null);
    Promise.all([...target.files].map(textOf)).then((texts) => {
      thisTab.set("files", texts);
      onOpen(texts);
    }, setError);
    target.value = "";
  };
  return html`
    <label class="button">Open saved matches<input type="file" multiple class="unseen" accept=".json,application/json" onChange=${onChange} /></label>
    <${Problem} error=${error} />`;
}

/** Of the last match. The server works for a moment at a time, so leaving the screen stops it. */
function useReview(fetchMatches) {
  const [state, setState] = useState({ done: 0 });
  const [tries, setTries] = useState(0);
  useLayoutEffect(() => {
    let isWanted = true;
    fetchMatches().then(async (texts) => {
      for (let place = 0; isWanted && place < texts.length;) {
        const text = texts[place];
        const { done, review } = await inTurn(() => ask("review", text));
        if (review) rememberHabits(text, review);
        setState({ text, done: (place + done) / texts.length, review: place === texts.length - 1 && review });
        if (review) place += 1;
      }
    }).catch((error) => setState(({ text }) => ({ text, error: offering(() => setTries(tries + 1), error) })));
    return () => { isWanted = false; };
  }, [tries]);
  return state;
}

/** From the page's own copy, so that it needs no server. */
export function Save({ text }) {
  const [href, setHref] = useState();
  useLayoutEffect(() => {
    const address = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    setHref(address);
    return () => URL.revokeObjectURL(address);
  }, [text]);
  return html`<a class="button" href=${href} download="match.json">Save this match</a>`;
}

export function Review({ fetchMatches, canSave, children }) {
  const { done, review, text, error } = useReview(fetchMatches);
  // The study board learns from the earlier rounds, and Back comes to the link that was followed.
  const onClick = ({ target }) => {
    if (!target.id.startsWith("study-")) return;
    thisTab.set("studied", text);
    history.replaceState({ link: target.id }, "");
  };
  useLayoutEffect(() => {
    const link = document.getElementById(history.state?.link);
    link?.scrollIntoView({ block: "center" });
    link?.focus();
    if (link) history.replaceState(null, "");
  }, [review]);
  return html`
    <section id="review" class="panel" tabindex="-1" aria-labelledby="review-title" onClick=${onClick}>
      <div class="heading"><h2 id="review-title">Your review</h2>${canSave && text && html`<${Save} text=${text} />`}${children}</div>
      <${Problem} error=${error} />
      ${review ? html`<${Findings} review=${review} />` : !error && html`
        <${Thinking} key=${done} />
        <progress aria-label="Choices priced so far" value=${done} />`}
    </section>`;
}

function Findings({ review }) {
  const { moves, worst, names, learned, assumed } = review;
  if (moves.length === 0) return html`<p>There was no choice of yours in this match.</p>`;
  const sound = moves.filter((made) => made.verdict === "sound").length;
  return html`
    <p>
      The advice would also make ${sound} of your ${plural(moves.length, "choice")}. Each is judged by what you could know
      at the time. A point is one chance in a hundred of winning the match. ${assumed}
    </p>
    <${Account} review=${review} />
    <h3>${worst.length ? "What cost you most" : "No mistakes"}</h3>
    ${worst.length === 0 && html`<p>Every move was one that the advice makes, or close enough.</p>`}
    <ol class="worst">${worst.map((place) => html`<${Mistake} id="study-worst-${place}" made=${moves[place]} names=${names} />`)}</ol>
    <h3>What the shark would have learned about you</h3>
    ${learned.length ? html`<p>That you are someone who:</p><${Traits} habits=${learned} />` : html`<p>Nothing stood out in this match.</p>`}
    <${OwnHabits} />
    <h3>Your chance of winning</h3>
    <${Chart} review=${review} />
    <h3>Every choice</h3>
    <table class="choices">
      <thead><tr><th>Round</th><th>Position</th><th>You chose</th><th>The advice</th><th>Cost</th></tr></thead>
      <tbody>${moves.map((made, place) => html`<${Choice} id="study-${place}" made=${made} names=${names} />`)}</tbody>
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

function Mistake({ id, made: { round, scene, move, best, values, cost, verdict, why, study }, names }) {
  return html`
    <li>
      <p><${Verdict} verdict=${verdict} /> <b>${points(cost)} points</b>, round ${round}</p>
      <p class="dim">${scene}</p>
      <p>You chose <b>${sayMove(move, names)}</b>, with ${sayChance(values[move])} to win.</p>
      <p>Best was <b>${sayMove(best, names)}</b>, with ${sayChance(values[best])}.</p>
      <p class="dim odds">${why.join(" ")}</p>
      <a id=${id} href="#study?${study}">Study this position</a>
    </li>`;
}

function Choice({ id, made: { round, scene, move, mix, cost, verdict, study }, names }) {
  return html`
    <tr>
      <td>${round}</td>
      <td><a id=${id} href="#study?${study}">${scene}</a></td>
      <td>${sayMove(move, names)}</td>
      <td class="dim">${usualMoves(mix).slice(0, 3).map(([each, chance]) => `${sayMove(each, names)} (${percent(chance)})`).join(", ")}</td>
      <td><${Verdict} verdict=${verdict} /> ${verdict !== "sound" && points(cost)}</td>
    </tr>`;
}
