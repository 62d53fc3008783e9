// A match that is played with real dice or discs, entered as the user saw it. The browser keeps it.

import { FIRST_GAME, GamePicker, rulesOf } from "./games.js";
import { Button } from "./input.js";
import { Die } from "./pieces.js";
import { Review, Save } from "./review.js";
import { ask, newQueue, offering } from "./server.js";
import { everyTab, useStored } from "./storage.js";
import { Log, Table, gameOf } from "./table.js";
import { Problem, Select, html, range, times, useLayoutEffect, useRef, useState, withAt } from "./ui.js";
import { sayFaces } from "./words.js";

export function Entry({ onTopic }) {
  const [entry, setEntry] = useStored(everyTab, "entry", { game: FIRST_GAME, names: [], opener: 0, steps: null });
  const [{ view, error }, setState] = useState({});
  const latest = useRef(entry);
  const [inOrder] = useState(newQueue);
  // Only what the server has taken is kept, so a slip cannot spoil the match.
  const change = (changesOf) => inOrder(async () => {
    const next = { ...latest.current, ...changesOf(latest.current) };
    try {
      setState({ view: next.steps && (await ask("entered", next)) });
      setEntry((latest.current = next));
    } catch (failure) {
      setState((state) => ({ ...state, error: offering(() => change(changesOf), failure) }));
    }
  });
  useLayoutEffect(() => { if (entry.steps) change(() => ({})); }, []);
  useLayoutEffect(() => { if (view) onTopic(gameOf(view).topic(view)); }, [view]);

  if (!entry.steps) return html`<${Seating} last=${entry} error=${error} onBegin=${(table) => change(() => ({ ...table, steps: [] }))} />`;
  if (!view) return html`<${Problem} error=${error} />`;
  const count = entry.steps.length;
  const add = (step) => change(({ steps }) => steps.length === count && { steps: [...steps, step] });
  const Step = { hand: Hand, count: Count, move: Move }[view.wanted];
  return html`
    <div id="entry" class="stage" data-step=${count}>
      <${Table} view=${view} />
      <section id="controls" aria-label="What happened next">
        <${Problem} error=${error} />
        ${Step ? html`<${Step} key=${count} view=${view} onStep=${add} />` : html`<p class="claim words">Your match is over</p>`}
        <${Button} key="undo" class="quiet" keyName="u" disabled=${!count} onClick=${() => change(({ steps }) => ({ steps: steps.slice(0, -1) }))}>Undo<//>
      </section>
      <${Log} view=${view} />
      <button id="leave" class="quiet" onClick=${() => (!count || confirm("Drop this match, and enter another?")) && change(() => ({ steps: null }))}>
        Enter another match
      </button>
    </div>
    ${view.saved && html`<${SoFar} key=${view.saved} text=${view.saved} isOver=${!Step} />`}`;
}

function SoFar({ text, isOver }) {
  const [isAsked, setAsked] = useState(isOver);
  if (isAsked) return html`<${Review} fetchMatches=${async () => [text]} canSave />`;
  return html`<div class="row alone"><button onClick=${() => setAsked(true)}>Review the finished rounds</button><${Save} text=${text} /></div>`;
}

function Seating({ last, error, onBegin }) {
  const [game, setGame] = useState(last.game);
  const [typed, setTyped] = useState(last.names);
  const [opener, setOpener] = useState(last.opener);
  const { players } = rulesOf(game);
  const given = times(players, (seat) => typed[seat] ?? "");
  const names = given.map((name, seat) => (seat ? name.trim() || `Player ${seat + 1}` : "You"));
  const first = opener < players ? opener : 0;
  const onSubmit = (event) => {
    event.preventDefault();
    onBegin({ game, names, opener: first });
  };
  return html`
    <form id="seating" class="panel alone" onSubmit=${onSubmit}>
      <h2>Enter a match from a real table</h2>
      <p>Tap in what you see, as you play or afterwards, and get the same review as for a match played here.</p>
      <${GamePicker} game=${game} onPick=${setGame} />
      <div class="fields">
        ${range(1, players - 1).map((seat) => html`
          <label class="field">
            <span>${seat === 1 ? "Who plays after you" : "And then"}</span>
            <input maxlength="20" size="12" autocomplete="off" placeholder="Player ${seat + 1}" value=${given[seat]}
              onInput=${({ target }) => setTyped(withAt(given, seat, target.value))} />
          </label>`)}
        <${Select} label="Who begins" options=${[...names.entries()]} value=${first} onPick=${setOpener} />
      </div>
      <${Problem} error=${error} />
      <${Button} type="submit" class="primary">Begin<//>
    </form>`;
}

const Prompt = ({ children }) => html`<p class="prompt">${children}</p>`;

function Move({ view, onStep }) {
  const mover = view.seats[view.turn ?? view.bidder].name;
  return html`
    <${Prompt}>What did ${mover === "You" ? "you" : mover} do?<//>
    <${gameOf(view).Controls} view=${view} moves=${view.onward} onMove=${onStep} />`;
}

function Hand({ view, onStep }) {
  const [faces, setFaces] = useState([]);
  const { dice } = view.seats[view.you];
  const add = (face) => (faces.length + 1 < dice ? setFaces([...faces, face]) : onStep([...faces, face].join("")));
  return html`
    <${Prompt}>
      What did you roll? ${times(dice, (place) => html`<${Die} face=${faces[place]} />`)}
      ${faces.length > 0 && html`<button class="link" onClick=${() => setFaces([])}>Clear</button>`}
    <//>
    <div class="row">
      ${range(1, view.rules.sides).map((face) => html`
        <${Button} repeats class="face" keyName=${face} aria-label="Rolled a ${face}" onClick=${() => add(face)}><${Die} face=${face} /><//>`)}
    </div>`;
}

/** The count is enough. The others' dice, if they were noted, tell more of their habits. */
function Count({ view, onStep }) {
  const { seats, bid: [, face], wild } = view;
  const { hand } = seats[view.you];
  const own = hand.filter((each) => each === face || each === wild).length;
  const onSubmit = (event) => {
    event.preventDefault();
    onStep(new FormData(event.target).getAll("hand").map((text) => text.replaceAll(",", " ")).join());
  };
  return html`
    <${Prompt}>How many ${sayFaces(face)} were there in all${wild && wild !== face && `, counting wild ${sayFaces(wild)}`}?<//>
    <div class="row bids">
      ${range(own, own + view.dice - hand.length).map((count) => html`<${Button} aria-label="${count} in all" onClick=${() => onStep(`count ${count}`)}>${count}<//>`)}
    </div>
    <details class="house">
      <summary>Or give everyone's dice</summary>
      <form class="fields" onSubmit=${onSubmit}>
        ${seats.map(({ name, dice }, seat) => seat !== view.you && dice > 0 && html`
          <label class="field"><span>${name}</span><input name="hand" size="6" inputmode="numeric" autocomplete="off" required placeholder=${"13356".slice(0, dice)} /></label>`)}
        <${Button} type="submit">Done<//>
      </form>
    </details>`;
}
