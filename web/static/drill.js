// The drill: one position after another, each answer priced at once.

import { Awaited, Odds, Values, Verdict } from "./advice.js";
import { Button } from "./input.js";
import { ask, inTurn } from "./server.js";
import { everyTab, thisTab, useStored } from "./storage.js";
import { Log, Table, gameOf } from "./table.js";
import { Problem, html, useLayoutEffect, useRef, useState } from "./ui.js";
import { FIRST_GAME, GamePicker } from "./variants.js";
import { namesIn, plural, points, sayMove } from "./words.js";

const NO_SCORE = { answers: 0, right: 0, lost: 0, streak: 0 };

function scored({ answers, right, lost, streak }, { verdict, charged }) {
  const isRight = verdict === "sound" || verdict === "close";
  return { answers: answers + 1, right: right + isRight, lost: lost + charged, streak: isRight ? streak + 1 : 0 };
}

export function Drill({ onTopic }) {
  // Kept, so that a visit to the study board comes back to the same position.
  const [{ board, answer }, setCard] = useStored(thisTab, "card", {});
  const [score, setScore] = useStored(thisTab, "score", NO_SCORE);
  const [{ isDrawing, error }, setStatus] = useState({});
  const latest = useRef(); // only the last request counts

  function request(path, body, use) {
    const sent = (latest.current = { path });
    inTurn(() => latest.current === sent && ask(path, body)).then(
      (reply) => { if (latest.current === sent) { latest.current = null; setStatus({}); use(reply); } },
      (refusal) => { if (latest.current === sent) { latest.current = null; setStatus({ error: refusal }); } });
  }
  function draw(game) {
    setStatus({ isDrawing: true });
    request("drill", { game }, (drawn) => {
      everyTab.set("drill", game);
      setCard({ board: drawn });
    });
  }
  const onMove = (move) => latest.current || request("drill/answer", { address: board.address, move }, (priced) => {
    setScore(scored(score, priced));
    setCard({ board, answer: priced });
  });

  useLayoutEffect(() => {
    if (!board) draw(everyTab.get("drill") ?? FIRST_GAME);
    return () => { latest.current = null; };
  }, []);
  useLayoutEffect(() => { if (board) onTopic(gameOf(board).topic(board)); }, [board]);
  if (!board) return html`<div class="panel alone"><${Awaited} error=${error} /></div>`;

  const { Controls } = gameOf(board);
  return html`
    <div id="drill" class="desk">
      <div class="column">
        <${Table} view=${board} />
        <section id="controls" aria-label="Your move">
          <${Problem} error=${error} />
          ${isDrawing ? html`<${Awaited} />` : answer ? html`
            <${Outcome} answer=${answer} board=${board} />
            <${Button} key="next" class="primary" keyName="n" takesFocus onClick=${() => draw(board.game_string)}>Next position<//>` : html`
            <${Controls} key=${board.address} view=${board} onMove=${onMove} />`}
        </section>
        <${Log} rounds=${board.rounds} />
      </div>
      <div class="column">
        <section id="score" class="panel">
          <h2>${answer ? "Your score" : "What is your move?"}</h2>
          <${Score} score=${score} onReset=${() => setScore(NO_SCORE)} />
          <div class="fields"><${GamePicker} view=${board} onPick=${draw} /></div>
        </section>
        ${answer && html`
          <section id="advice" class="panel">
            <div class="heading"><h2>Your moves</h2><a href="#study?${board.address}">Study this position</a></div>
            <${Odds} advice=${answer.advice} view=${board} />
            <${Values} advice=${answer.advice} view=${board} chosen=${answer.move} />
          </section>`}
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
  if (answers === 0) return html`<p class="dim odds">These positions come from the solver's own matches. A point is one chance in a hundred of winning the match.</p>`;
  return html`
    <dl class="account">
      <div><dt>Right</dt><dd>${right} of ${answers}</dd></div>
      <div><dt>In a row</dt><dd>${streak}</dd></div>
      <div><dt>Cost a move</dt><dd>${points(lost / answers)}</dd></div>
    </dl>
    <p class="dim odds">${points(lost)} points lost in ${plural(answers, "answer")}. <button class="link" onClick=${onReset}>Start again</button></p>`;
}
