// The match: it asks the server for one step at a time, at the chosen pace, and draws each view.

import { GAMES, chosenGame, setUpLobby } from "./lobby.js";
import { button, does, el } from "./pieces.js";
import { playSound } from "./sounds.js";

const STEP_MS = 1000;
const ROUND_END_MS = 3200;
const RETRY_MS = 3000;
const RARE = 0.05;

const byId = (id) => document.getElementById(id);
const percent = (chance) => `${Math.round(100 * chance)}%`;

// A browser may refuse storage, and the game must work without it.
const stored = {
  get(key) {
    try { return JSON.parse(localStorage.getItem(key)); } catch { return null; }
  },
  set(key, value) {
    try { localStorage.setItem(key, JSON.stringify(value)); } catch { /* nothing is kept */ }
  },
};

let matchId = stored.get("match");
let setup = stored.get("setup");
let view = null;
let timer;
let isBusy = false;

async function ask(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("the server does not answer; is bluffkit serve still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

async function attempt(work) {
  try {
    await work();
    byId("error").hidden = true;
  } catch (error) {
    if (error.status === 409) return attempt(refresh); // another tab has moved
    if (error.status === 404) leave();
    byId("error").textContent = `${error.message[0].toUpperCase()}${error.message.slice(1)}`;
    byId("error").hidden = false;
    showScreen();
    // A lost step would leave the table waiting for ever.
    if (view && !error.status) timer = setTimeout(() => attempt(refresh), RETRY_MS);
  }
}

async function refresh() {
  show(await ask(`matches/${matchId}`));
}

async function send(what, move) {
  if (isBusy) return;
  const id = matchId;
  isBusy = true;
  clearTimeout(timer);
  await attempt(async () => {
    const next = await ask(`matches/${id}/${what}`, { step: view.step, move }).finally(() => { isBusy = false; });
    if (id === matchId) show(next);
  });
}

function begin(chosen) {
  return attempt(async () => {
    const first = await ask("matches", chosen);
    stored.set("setup", (setup = chosen));
    stored.set("match", (matchId = first.id));
    view = null;
    show(first);
  });
}

function leave() {
  clearTimeout(timer);
  stored.set("match", (matchId = view = null));
  showScreen();
}

function showScreen() {
  byId("lobby").hidden = view !== null;
  byId("match").hidden = byId("leave").hidden = view === null;
}

function show(next) {
  const game = GAMES[next.game];
  const before = view;
  view = next;
  showScreen();
  byId("match").className = view.round === before?.round || view.game !== "dice" ? "" : "fresh";
  byId("match").dataset.step = view.step;
  byId("hint").hidden = byId("review").hidden = true;
  const seats = view.seats.map((seat, number) => drawSeat(game, seat, number));
  byId("own").replaceChildren(seats[0]);
  byId("rivals").replaceChildren(...seats.slice(1));
  byId("rivals").className = seats.length > 5 ? "crowded" : "";
  byId("centre").replaceChildren(...game.centre(view));
  byId("log").replaceChildren(...view.log.slice(-6).reverse().map((line) => el("li", {}, line)));
  drawControls();
  if (byId("sound").ariaPressed === "true") playSound(view.winner === 0 ? "win" : game.soundOf(view, before));
  if (view.winner !== null && view.has_hints) attempt(showReview);
  schedule();
}

function schedule() {
  clearTimeout(timer);
  if (!view || view.your_turn || view.winner !== null) return;
  const isRoundOver = GAMES[view.game].isRoundOver(view);
  if (isRoundOver && !view.out) return; // a player who is still in takes their time over the result
  timer = setTimeout(() => send("step"), byId("pace").value * (isRoundOver ? ROUND_END_MS : STEP_MS));
}

function drawSeat(game, seat, number) {
  const states = { "to-move": view.turn === number, loser: game.loser(view) === number, out: game.isOut(seat) };
  const kind = ["seat", ...Object.keys(states).filter((state) => states[state])].join(" ");
  return el(number ? "li" : "div", { class: kind, title: seat.style, "aria-current": states["to-move"] && "step" },
    el("h2", {}, seat.name),
    seat.style && view.seats.length <= 5 && el("small", { class: "style" }, seat.style),
    game.seatParts(view, seat, number));
}

function drawControls() {
  const controls = byId("controls");
  const focused = controls.contains(document.activeElement) && document.activeElement.dataset.key;
  const isFocusFree = focused || document.activeElement === document.body || !document.activeElement.offsetParent;
  controls.replaceChildren(...currentControls().filter(Boolean));
  // Never a move of the player's own, so that a second Enter cannot make one by accident.
  const wanted = controls.querySelector(`[data-key="${focused}"]:enabled`) ?? controls.querySelector('[data-key="n"]');
  if (isFocusFree) wanted?.focus({ preventScroll: true });
}

function currentControls() {
  const game = GAMES[view.game];
  if (view.winner !== null) {
    return [
      el("div", { class: "claim words", id: "winner" }, `${does(view, view.winner, "win")} the match`),
      button("primary", "r", () => begin(setup), "Rematch"),
      button("", null, leave, "New table"),
    ];
  }
  if (view.out) return [el("span", {}, "You are out, and watching."), button("", "e", () => send("skip"), "Skip to the end")];
  if (game.isRoundOver(view)) return [button("primary", "n", () => send("step"), "Next round")];
  if (!view.your_turn) return [el("span", { class: "dim" }, view.turn ? `${view.seats[view.turn].name} is to move…` : "…")];
  return [
    ...game.controls(view, (move) => send("move", move), drawControls),
    view.has_hints && button("quiet", "h", () => attempt(showHint), "Hint"),
  ];
}

async function showHint() {
  const asked = view;
  const hint = await ask(`matches/${matchId}/hint`);
  if (asked !== view) return;
  const mix = Object.entries(hint.moves).filter(([, chance]) => chance >= 0.005);
  const alone = hint.odds_by_dice === null ? "" : ` By your dice alone it is ${percent(hint.odds_by_dice)}.`;
  byId("hint").replaceChildren(
    el("h2", {}, hint.fallback ? "Off the solved table's lines, as a rough guide" : "The solved table plays"),
    el("ol", {}, mix.map(([move, chance]) => el("li", {},
      el("span", {}, GAMES[view.game].sayMove(move, view)), el("meter", { value: chance }), el("span", {}, percent(chance))))),
    hint.odds === null ? "" : el("p", { class: "dim" }, `If the others play the same way, the bid has a ${percent(hint.odds)} chance.${alone}`));
  byId("hint").hidden = false;
  byId("hint").scrollIntoView({ block: "nearest" });
}

async function showReview() {
  const asked = view;
  const { moves } = await ask(`matches/${matchId}/review`);
  if (asked !== view) return;
  const say = (move) => GAMES[view.game].sayMove(move, view);
  const agrees = ({ move, mix }) => mix[move] >= RARE;
  byId("review").replaceChildren(
    el("h2", {}, "Your moves"),
    el("p", { class: "dim" }, `The solved table also makes ${moves.filter(agrees).length} of your ${moves.length} moves, at least one time in twenty. Those off its lines are left out. A move that it does not make need not be a bad one.`),
    el("table", {},
      el("tr", {}, ["Round", "Position", "You", "The table"].map((name) => el("th", {}, name))),
      moves.map((made) => el("tr", {},
        el("td", {}, made.round),
        el("td", {}, made.situation),
        el("td", { class: agrees(made) ? "agrees" : "differs" }, `${agrees(made) ? "✓" : "✗"} ${say(made.move)}`),
        el("td", {}, Object.entries(made.mix).slice(0, 3).map(([move, chance]) => `${say(move)} (${percent(chance)})`).join(", "))))));
  byId("review").hidden = false;
}

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("rules").open || event.target.matches("input, select")) return;
  const key = { "=": "+", ArrowUp: "+", ArrowDown: "-" }[event.key] ?? event.key.toLowerCase();
  const target = view && [...byId("controls").querySelectorAll("button:enabled")].find((node) => node.dataset.key === key);
  if (!target) return;
  event.preventDefault();
  target.click();
}

function setUpHeader() {
  byId("pace").value = stored.get("pace") ?? "1";
  byId("pace").onchange = () => {
    stored.set("pace", byId("pace").value);
    schedule();
  };
  byId("sound").ariaPressed = stored.get("sound") ?? "true";
  byId("sound").onclick = () => stored.set("sound", (byId("sound").ariaPressed = String(byId("sound").ariaPressed !== "true")));
  byId("leave").onclick = () => (view.winner !== null || view.out || confirm("Leave this match?")) && leave();
  byId("show-rules").onclick = () => {
    for (const section of byId("rules").querySelectorAll("section")) {
      section.hidden = section.dataset.game !== (view?.game ?? chosenGame());
    }
    byId("rules").showModal();
  };
}

setUpHeader();
document.addEventListener("keydown", pressKey);
attempt(async () => {
  setUpLobby(await ask("cast"), setup, begin);
  await (matchId ? refresh() : showScreen());
});
