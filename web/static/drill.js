// The drill: one position after another, each answer priced at once.

import { Awaited, Odds, Reasons, Values, Verdict } from "./advice.js";
import { FIRST_GAME, GAMES, GamePicker, nameOf } from "./games.js";
import { Button } from "./input.js";
import { ask, inTurn, offering } from "./server.js";
import { everyTab, thisTab, useStored } from "./storage.js";
import { Log, Table, gameOf } from "./table.js";
import { Problem, html, useLayoutEffect, useRef, useState } from "./ui.js";
import { namesIn, plural, points, sayMove } from "./words.js";

const NO_SCORE = { answers: 0, right: 0, lost: 0, streak: 0 };
const SEARCHES = 5; // for a position that invites a habit

function scored({ answers, right, lost, streak }, { verdict, charged }) {
  const isRight = verdict === "sound" || verdict === "close";
  return { answers: answers + 1, right: right + isRight, lost: lost + charged, streak: isRight ? streak + 1 : 0 };
}

export function Drill({ onTopic }) {
  // Kept, so that a visit to the study board comes back to the same position.
  const [{ game = everyTab.get("drill") ?? FIRST_GAME, habit = "", board, answer, isOrdinary }, setCard] = useStored(thisTab, "card", {});
  const [scores, setScores] = useStored(thisTab, "scores", {});
  const [error, setError] = useState(null);
  const latest = useRef(); // only the last request counts
  const score = scores[game] ?? NO_SCORE;
  const setScore = (next) => setScores({ ...scores, [game]: next });

  function request(path, body, use) {
    const sent = (latest.current = { path });
    const ifLatest = (then) => (outcome) => {
      if (latest.current !== sent) return;
      latest.current = null;
      then(outcome);
    };
    setError(null);
    inTurn(() => latest.current === sent && ask(path, body))
      .then(ifLatest(use), ifLatest((failure) => setError(offering(() => request(path, body, use), failure))));
  }
  function draw(chosen, searches = SEARCHES) {
    setCard(chosen);
    request("drill", searches ? chosen : { game: chosen.game }, ({ board: drawn }) => {
      if (!drawn) return draw(chosen, searches - 1);
      everyTab.set("drill", drawn.game_string);
      return setCard({ ...chosen, game: drawn.game_string, board: drawn, isOrdinary: !searches });
    });
  }
  const onMove = (move) => latest.current || request("drill/answer", { address: board.address, move }, (priced) => {
    setScore(scored(score, priced));
    setCard({ game, habit, board, isOrdinary, answer: priced });
  });

  useLayoutEffect(() => {
    const asked = Object.fromEntries(new URLSearchParams(location.hash.split("?")[1]));
    history.replaceState(null, "", "#drill");
    if (asked.habit || !board) draw({ game, habit, ...(nameOf(asked.game ?? "") in GAMES && asked) });
    return () => { latest.current = null; };
  }, []);
  useLayoutEffect(() => { if (board) onTopic(gameOf(board).topic(board)); }, [board]);

  return html`
    <div id="drill" class="desk">
      <div class="column">
        ${!board ? html`<div class="panel"><${Awaited} error=${error} /></div>` : html`
          <${Table} view=${board} onMove=${!answer && onMove} />
          <section id="controls" aria-label="Your move">
            <${Problem} error=${error} />
            ${answer ? html`
              <${Outcome} answer=${answer} board=${board} />
              <${Button} key="next" class="primary" keyName="n" takesFocus onClick=${() => draw({ game, habit })}>Next position<//>` : html`
              <${gameOf(board).Controls} key=${board.address} view=${board} onMove=${onMove} />`}
          </section>
          <${Log} view=${board} />`}
      </div>
      <div class="column">
        ${answer && html`
          <section key="advice" id="advice" class="panel">
            <div class="heading"><h2>Your moves</h2><a href="#study?${board.address}&${new URLSearchParams({ move: answer.move })}">Study this position</a></div>
            <${Odds} advice=${answer.advice} view=${board} />
            <${Values} advice=${answer.advice} view=${board} chosen=${answer.move} />
            <${Reasons} advice=${answer.advice} />
          </section>`}
        <section key="score" id="score" class="panel">
          <h2>${answer ? "Your score" : "What is your move?"}</h2>
          ${habit && html`
            <p class="odds">
              ${isOrdinary ? "This is an ordinary position, since none came up" : "You are drilling positions"} in which you might <b>${habit}</b>.
              ${" "}<button class="link" onClick=${() => draw({ game })}>Drill everything</button>
            </p>`}
          <${Score} score=${score} onReset=${() => setScore(NO_SCORE)} />
          <${GamePicker} game=${game} onPick=${(picked) => draw({ game: picked })} />
        </section>
      </div>
    </div>`;
}

function Outcome({ answer: { move, best, cost, charged, verdict }, board }) {
  const say = (each) => sayMove(each, namesIn(board));
  const free = verdict === "sound" ? " is a move that the advice makes." : charged === 0 && " is as good as the advised move.";
  return html`
    <p id="outcome" role="status">
      <${Verdict} verdict=${verdict} /> <b>${say(move)}</b>
      ${free || html` costs ${points(cost)} points. Best is <b>${say(best)}</b>.`}
    </p>`;
}

function Score({ score: { answers, right, lost, streak }, onReset }) {
  if (answers === 0) return html`<p class="dim odds">These positions come from matches among modelled people. A point is one chance in a hundred of winning the match.</p>`;
  return html`
    <dl class="account">
      <div><dt>Right</dt><dd>${right} of ${answers}</dd></div>
      <div><dt>In a row</dt><dd>${streak}</dd></div>
      <div><dt>Cost a move</dt><dd>${points(lost / answers)}</dd></div>
    </dl>
    <p class="dim odds">${points(lost)} points lost in ${plural(answers, "answer")}. <button class="link" onClick=${onReset}>Start again</button></p>`;
}
