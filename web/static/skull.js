// How Skull is shown, and how a move is entered.

import { Button, useKeys } from "./input.js";
import { Chip, Disc } from "./pieces.js";
import { classes, html, times, useState } from "./ui.js";
import { does, namesIn, plural, sayMove } from "./words.js";

export const isRoundOver = (view) => ["succeeded", "failed"].includes(view.phase);
export const losers = (view) => (["giving_up", "losing", "failed"].includes(view.phase) ? [view.bidder] : []);
export const isOut = (seat) => seat.discs === 0;
export const topic = () => "skull";
export const numbersSeats = true;

const turnedIn = (view) => view?.seats.flatMap((seat) => seat.turned) ?? [];

export function soundOf(view, before) {
  if (turnedIn(view).length <= turnedIn(before).length) return "move";
  return turnedIn(view).includes("skull") ? "challenge" : "flower";
}

export function Holdings({ view, seat, number, onMove }) {
  const isYours = number === view.you;
  const owned = `${plural(view.flowers, "flower")}${view.has_skull ? " and the skull" : ", no skull"}`;
  const top = seat.stack - seat.turned.length - 1;
  const turn = `turn ${number}`;
  return html`
    <div class="row owned">
      <small>${isYours && seat.discs ? owned : plural(seat.discs, "disc")}</small>
      ${seat.score > 0 && html`<span class="score" role="img" aria-label=${plural(seat.score, "star")}>${"★".repeat(seat.score)}</span>`}
    </div>
    <div class="row pieces stack">
      ${times(seat.stack, (height) => html`
        <span class=${classes("place", height === top && "top")}>
          <${Disc} face=${seat.turned[seat.stack - 1 - height]} knows=${isYours ? view.laid[height] : null} />
          ${height === top && html`<small>top</small>`}
          ${height === top && onMove && view.legal.includes(turn) && html`
            <${Button} aria-label="Turn this disc of ${seat.name}" onClick=${() => onMove(turn)} />`}
        </span>`)}
    </div>
    <div class="row said">
      ${seat.bid > 0 && html`<${Chip} kind=${number === view.bidder && "standing"}>Bid ${seat.bid}<//>`}
      ${seat.passed && html`<${Chip}>Passed<//>`}
    </div>`;
}

export function Centre({ view }) {
  const bidder = view.seats[view.bidder].name;
  const [claim, detail] = {
    laying: () => (view.winner === null
      ? ["First discs", `Everyone lays one, face down. ${does(view, view.starter, "start")}.`]
      : ["The match is over", `${does(view, view.winner, "win")}.`]),
    opening: () => ["No bid yet", "Lay another disc, or open the bidding."],
    bidding: () => [`${does(view, view.bidder, "bid")} ${view.bid}`, "Raise, or pass for the rest of the round."],
    turning: () => [`${turnedIn(view).length} of ${view.bid} turned`, `${bidder} must find ${plural(view.bid, "flower")}.`],
    giving_up: () => ["A skull!", `${bidder} must give up a disc.`],
    losing: () => ["A skull!", `${does(view, view.bidder, "lose")} a disc at random.`],
    succeeded: () => ["All flowers", `${does(view, view.bidder, "win")} a star.`],
    failed: () => ["A skull!", view.log.at(-1)],
  }[view.phase]();
  return html`
    <p class="dim">Round ${view.round}: ${plural(view.on_table, "disc")} down</p>
    <p class="claim words">${claim}</p>
    <p class=${classes(isRoundOver(view) && "verdict")}>${detail}</p>
    ${isRoundOver(view) && view.winner === null && html`
      <p class="note">
        All discs that are left go back to their owners. ${does(view, view.starter, "start")} the next round.
        ${" "}The first to ${plural(view.rules.wins, "star")} wins.
      </p>`}`;
}

/** `moves` is by default what the person may do. */
export function Controls({ view, onMove, moves = view.legal }) {
  const bids = moves.filter((move) => move.startsWith("bid")).map((move) => move.split(" ")[1]);
  const [typed, setTyped] = useState("");

  // A digit that could begin a longer bid waits for the next, since a bid cannot be taken back.
  useKeys((key, event) => {
    if (!bids.length || event.repeat) return false;
    const isDigit = /^\d$/.test(key);
    const number = isDigit ? typed + key : typed;
    const mayGoOn = isDigit && bids.some((bid) => bid !== number && bid.startsWith(number));
    setTyped(mayGoOn ? number : "");
    const isEntered = isDigit || (typed !== "" && (key === "enter" || key === "b"));
    if (isEntered && !mayGoOn && bids.includes(number)) onMove(`bid ${number}`);
    return isEntered;
  });

  const control = (move) => {
    const [verb, rest, shown] = move.split(" ");
    const face = [verb, rest, shown].find((word) => word === "flower" || word === "skull");
    const keyName = verb === "turn" ? (shown ? null : rest) : (face ?? verb)[0];
    return html`
      <${Button} key=${move} keyName=${keyName} onClick=${() => onMove(move)}>
        ${face && html`<span aria-hidden="true"><${Disc} face=${face} /></span>`}${sayMove(move, namesIn(view))}
      <//>`;
  };
  return html`
    <div class="row">${moves.filter((move) => !move.startsWith("bid")).map(control)}</div>
    ${bids.length > 0 && html`
      <div class="row bids">
        <span>Bid</span>
        ${bids.map((bid) => html`
          <${Button} key=${bid} keyName=${bid} aria-label="Bid ${bid}" class=${classes(typed && bid.startsWith(typed) && "begun")}
            onClick=${() => onMove(`bid ${bid}`)}>${bid}<//>`)}
      </div>`}
    ${typed && html`<span class="dim" role="status">Type the next digit${bids.includes(typed) && `, or Enter to bid ${typed}`}.</span>`}`;
}
