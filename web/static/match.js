// A match: it asks the server for one step at a time, at the chosen pace, and draws each view.

import { Hint } from "./advice.js";
import { RivalHabits } from "./habits.js";
import { Button } from "./input.js";
import { Lobby } from "./lobby.js";
import { MatchReview } from "./review.js";
import { useSeat } from "./seat.js";
import { RETRY_MS, mayPass, useHasWaited } from "./server.js";
import { playSound } from "./sounds.js";
import { Log, Table, gameOf } from "./table.js";
import { Problem, html, useLayoutEffect, useRef, useState } from "./ui.js";
import { does } from "./words.js";

const STEP_MS = 1000;
const LONG_THOUGHT_MS = 8000;

export function Play({ pace, hasSound, onTopic }) {
  const seat = useSeat();
  if (seat.view) return html`<${Match} key=${seat.id} seat=${seat} pace=${pace} hasSound=${hasSound} onTopic=${onTopic} />`;
  return seat.id ? html`<${Problem} error=${seat.error} />` : html`
    <${Lobby} last=${seat.setup} error=${seat.error} onBegin=${seat.begin} onResume=${seat.resume} onTopic=${onTopic} />`;
}

function Match({ seat, pace, hasSound, onTopic }) {
  const { id, view, error, send } = seat;
  const game = gameOf(view);
  const [hintAt, setHintAt] = useState(null);
  const [rival, setRival] = useState(null);
  const before = useRef();
  const showHint = () => {
    seat.dropError();
    setRival(null);
    setHintAt(view.step);
  };

  useLayoutEffect(() => {
    onTopic(game.topic(view));
    scrollTo(0, 0);
  }, []);
  useLayoutEffect(() => {
    if (hasSound && (before.current || view.step === 0)) playSound(view.winner === view.you ? "win" : game.soundOf(view, before.current));
    before.current = view;
  }, [view.step]);
  useLayoutEffect(() => {
    if (view.your_turn || view.winner !== null || game.isRoundOver(view)) return undefined;
    const timer = setTimeout(() => send("step"), mayPass(error) ? RETRY_MS : pace * STEP_MS);
    return () => clearTimeout(timer);
  }, [view, pace, error]);

  return html`
    <div id="match" class="stage" data-step=${view.step}>
      <${Table} view=${view} onSeat=${(number) => setRival(number === rival ? null : number)} onMove=${(move) => send("move", move)} />
      ${rival !== null ? html`<${RivalHabits} id=${id} view=${view} seat=${rival} onClose=${() => setRival(null)} />`
        : hintAt === view.step && html`<${Hint} id=${id} view=${view} />`}
      <section id="controls" aria-label="Your move">
        <${Problem} error=${error} />
        <${Controls} seat=${seat} onHint=${showHint} />
      </section>
      <${Log} view=${view} />
      ${view.winner === null && html`<${Leave} seat=${seat} />`}
    </div>
    ${view.winner !== null && html`<${MatchReview} id=${id} />`}`;
}

function Leave({ seat: { view, leave } }) {
  return html`<button id="leave" class="quiet" onClick=${() => (view.out || confirm("Leave this match?")) && leave()}>Leave the match</button>`;
}

function showReview() {
  const review = document.getElementById("review");
  review.focus({ preventScroll: true });
  review.scrollIntoView();
}

// Each button has its own key, so that the focus never passes from one of them to a move.
function Controls({ seat: { view, setup, send, begin, leave }, onHint }) {
  const game = gameOf(view);
  const [isSkipping, setSkipping] = useState(false);
  const skip = () => {
    setSkipping(true);
    send("skip").then(() => setSkipping(false));
  };
  if (view.winner !== null) {
    return html`
      <p class="claim words" id="winner">${view.rules.single_round ? view.showdown.result : `${does(view, view.winner, "win")} the match`}</p>
      <div class="row" key="over">
        <${Button} class="primary" keyName="v" onClick=${showReview}>See your review<//>
        <${Button} keyName="r" onClick=${() => begin(setup)}>Rematch<//>
        <${Button} keyName="t" onClick=${leave}>New table<//>
      </div>`;
  }
  if (view.your_turn) {
    return html`
      <${game.Controls} key=${view.step} view=${view} onMove=${(move) => send("move", move)} />
      <${Button} key="hint" class="quiet" keyName="h" onClick=${onHint}>Hint<//>`;
  }
  return html`
    <div class="waiting" key="waiting">
      ${isSkipping ? html`<span class="dim">Playing the rest…</span>`
        : game.isRoundOver(view) ? html`<${Button} class="primary" keyName="n" takesFocus onClick=${() => send("step")}>Next round<//>`
        : html`<${Waiting} key=${view.step} view=${view} />`}
    </div>
    ${view.out && html`<${Button} key="skip" keyName="e" onClick=${skip}>Skip to the end<//>`}`;
}

function Waiting({ view }) {
  const isLong = useHasWaited(LONG_THOUGHT_MS);
  if (isLong) return html`<span class="dim">Getting ready, which takes a minute the first time…</span>`;
  if (view.out) return html`<span class="dim">You are out, and watching.</span>`;
  return html`<span class="dim">${view.turn ? `${view.seats[view.turn].name} is to move…` : "…"}</span>`;
}
