// The study board. The address holds the position; the server checks it and says what may follow.

import { Awaited, LikelyHands, Odds, Reasons, Rivals, Values } from "./advice.js";
import { familyOf, rulesOf } from "./games.js";
import { EveryHand } from "./hands.js";
import { Button } from "./input.js";
import { ask, inTurn, newQueue, useAnswer } from "./server.js";
import { Setup, carriedOver } from "./setup.js";
import { thisTab } from "./storage.js";
import { Table, gameOf } from "./table.js";
import { Problem, html, useLayoutEffect, useRef, useState } from "./ui.js";
import { diceBid } from "./words.js";

function useBoard() {
  const [state, setState] = useState({});
  const latest = useRef();
  const [inOrder] = useState(newQueue);

  const show = (request, record) => inOrder(() => ask("study/board", request(latest.current)).then(
    (board) => {
      latest.current = board;
      const hash = `#study?${board.address}`;
      if (location.hash.startsWith("#study") && location.hash !== hash) history[record](null, "", hash);
      setState({ board });
    },
    (error) => setState({ board: record === "pushState" ? latest.current : null, error })));

  useLayoutEffect(() => {
    const follow = () => location.hash.startsWith("#study") && show(() => ({ address: location.hash.replace(/^[^?]*\??/, "") }), "replaceState");
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  const go = (fieldsOf, trim) => show((board) => ({ address: String(new URLSearchParams(fieldsOf(board))), trim }), "pushState");
  // The move that one came to study is the line's next, or else one that the line cannot hold.
  const change = (changesOf, trim) => go((board) => {
    const { game_string: game, setup, moves, at, notes } = board;
    return { game, ...setup, moves, at, ...notes, move: moves[at]?.startsWith(notes.move) ? "" : notes.move, ...changesOf(board) };
  }, trim);
  const pickGame = (game) => go((board) => {
    const { moves, at, notes: { rivals, names } } = board;
    return { game, rivals, names, ...(familyOf(game) === board.game && { ...carriedOver(board, rulesOf(game)), moves, at }) };
  }, true);

  return {
    ...state,
    pickGame,
    pickRivals: (rivals) => change(() => ({ rivals })),
    setUp: (changesOf) => change(({ setup }) => changesOf(setup), true),
    stepTo: (placeOf) => change(({ at, moves }) => ({ at: Math.max(0, Math.min(placeOf(at), moves.length)) })),
    play: (move) => change(({ at, moves }) => ({ at: at + 1, ...(moves[at] !== move && { moves: [...moves.slice(0, at), move], move: "" }) })),
  };
}

export function Study({ onTopic }) {
  const { board, error, pickGame, pickRivals, setUp, stepTo, play } = useBoard();
  useLayoutEffect(() => { if (board) onTopic(gameOf(board).topic(board)); }, [board]);
  if (!board) return error && html`<div class="panel alone"><${Problem} error=${error} /><a href="#study">Start from a fresh board</a></div>`;
  const { Controls } = gameOf(board);
  const question = { address: board.address, match: (board.notes.round && thisTab.get("studied")) || "" };
  return html`
    <div id="study" class="desk" data-at=${board.at}>
      <div class="column">
        <${Table} view=${board} />
        <section id="controls" aria-label="The next move">
          <${Problem} error=${error} />
          <${Controls} key=${board.address} view=${board} onMove=${play} moves=${board.onward} onlyBids />
        </section>
        <${Line} board=${board} stepTo=${stepTo} />
        <${Setup} board=${board} onGame=${pickGame} onChange=${setUp} />
      </div>
      <div class="column"><${Advice} board=${board} question=${question} play=${play} onRivals=${pickRivals} /></div>
      ${board.has_mixes && html`<${EveryHand} board=${board} question=${question} onHand=${(hand) => setUp(() => ({ hand }))} />`}
    </div>`;
}

function Line({ board: { log, at }, stepTo }) {
  const list = useRef();
  useLayoutEffect(() => {
    const current = list.current.querySelector("[aria-current]");
    list.current.scrollTop = current.offsetTop - list.current.clientHeight / 2;
  }, [at, log.length]);
  return html`
    <section id="line" class="panel" aria-label="The moves">
      <${Button} repeats keyName="←" disabled=${at === 0} onClick=${() => stepTo((now) => now - 1)}>← Back<//>
      <ol ref=${list}>
        ${["Start", ...log].map((line, place) => html`
          <li><button class=${place > at ? "later" : null} aria-current=${place === at ? "step" : null} onClick=${() => stepTo(() => place)}>${line.replace(/\.$/, "")}</button></li>`)}
      </ol>
      <${Button} repeats keyName="→" disabled=${at === log.length} onClick=${() => stepTo((now) => now + 1)}>Forward →<//>
    </section>`;
}

function Advice({ board, question, play, onRivals }) {
  const { answer: advice, error } = useAnswer(board.your_turn && "study/advice", question, inTurn);
  const next = board.moves[board.at];
  const chosen = next ? next.replace(/^(turn \d) .*/, "$1") : board.notes.move;
  const playing = (move) => (diceBid(move) || board.onward?.includes(move)) && (() => play(move));
  return html`
    <section id="advice" class="panel">
      <div class="heading"><h2>Your moves</h2><${Rivals} rivals=${board.notes.rivals} advice=${advice} onPick=${onRivals} /></div>
      ${!board.your_turn ? html`<p class="dim">${board.winner === null ? "Enter what happens next. Your moves are priced here once you have a choice." : "None are left."}</p>`
        : !advice ? html`<${Awaited} error=${error} />`
        : html`<${Odds} advice=${advice} view=${board} /><${Values} advice=${advice} view=${board} chosen=${chosen} playing=${playing} /><${Reasons} advice=${advice} />`}
    </section>
    ${advice && html`<${LikelyHands} hands=${advice.likely_hands} view=${board} />`}`;
}
