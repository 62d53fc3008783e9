// How Liar's Dice and Perudo are shown, and how a bid is entered.

import { Button, useKeys } from "./input.js";
import { Chip, Die } from "./pieces.js";
import { classes, html, range, times, useRef, useState } from "./ui.js";
import { does, plural, sayBid, sayFaces } from "./words.js";

const TYPING_MS = 1200; // between the digits of one number
const BIDS_SHOWN = 2; // at a seat; the log has the rest

export const isRoundOver = (view) => view.showdown !== null;
export const loser = (view) => view.showdown?.loser;
export const isOut = (seat) => seat.dice === 0;
export const topic = (view) => (view.rules.bidding === "perudo" ? "perudo" : "dice");

export function soundOf(view, before) {
  if (view.showdown) return "challenge";
  return view.round === before?.round ? "move" : "roll";
}

export function Holdings({ view, seat, number }) {
  const { showdown } = view;
  const kindOf = (face) => {
    if (!showdown) return null;
    return showdown.counting.includes(face) ? classes("counts", face !== showdown.face && "wild") : "idle";
  };
  const bids = seat.bids.slice(-BIDS_SHOWN);
  const isCaller = showdown?.challenger === number;
  return html`
    <div class="row pieces" key=${view.round}>
      ${seat.hand?.map((face) => html`<${Die} face=${face} kind=${kindOf(face)} />`) ?? times(seat.dice, () => html`<${Die} />`)}
    </div>
    <div class="row said">
      ${bids.map(([quantity, face], index) => html`
        <${Chip} kind=${number === view.bidder && index === bids.length - 1 && "standing"}>${quantity} × <${Die} face=${face} /><//>`)}
      ${isCaller && html`<${Chip} kind="alarm">${showdown.calza ? "Calza!" : "Liar!"}<//>`}
    </div>`;
}

export function Centre({ view }) {
  const { bid, showdown } = view;
  const wild = view.wild ? `, ${sayFaces(view.wild)} wild` : "";
  return html`
    <p class="dim">${view.round && `Round ${view.round}: `}${plural(view.dice, "die", "dice")} in play${wild}</p>
    ${bid
      ? html`<p class="claim">${bid[0]} × <${Die} face=${bid[1]} /></p>`
      : html`<p class="claim words">${does(view, view.turn, "open")}</p>`}
    ${bid && !showdown && html`<p>${does(view, view.bidder, "bid")} ${sayBid(...bid)}</p>`}
    ${showdown && html`
      <p>The table has ${showdown.counted}, so the bid was ${showdown.finding}.</p>
      <p class="verdict">${showdown.result}.</p>`}
    ${!showdown && html`<${Note} view=${view} />`}`;
}

/** Perudo's special rules, as they come up. */
function Note({ view }) {
  const note = (name, words) => html`<p class="note"><b>${name}</b> ${words}</p>`;
  if (view.palifico) return note("Palifico!", "The opener is down to one die. Ones are not wild, and nobody may change the face.");
  if (!view.your_turn) return null;
  if (view.calls.includes("calza")) return note("Calza", "says that the bid is exactly right. If so you win back a lost die; if not, you lose one.");
  return view.rules.bidding === "perudo" && view.bid?.[1] === 1 && note("Ones", "are half as common, so another face needs twice as many, and one more.");
}

/** With `onlyBids`, nothing that would end the round is offered. */
export function Controls({ view, onMove, onlyBids }) {
  const calls = onlyBids ? [] : view.calls;
  const callButtons = html`
    ${calls.includes("challenge") && html`<${Button} class="danger" keyName="l" onClick=${() => onMove("challenge")}>Liar!<//>`}
    ${calls.includes("calza") && html`<${Button} keyName="c" onClick=${() => onMove("calza")}>Calza<//>`}`;
  return view.least.some(Boolean) ? html`<${Bidding} view=${view} onMove=${onMove}>${callButtons}<//>` : callButtons;
}

function Bidding({ view, onMove, children }) {
  const least = (face) => view.least[face - 1];
  const faces = range(1, view.least.length);
  // Until a quantity is chosen, it is the least that the face allows.
  const [draft, setDraft] = useState({ face: [view.bid?.[1], ...faces].find(least), chosen: null });
  const { face, chosen } = draft;
  const quantity = Number(chosen ?? least(face));
  const choose = (count) => setDraft({ face, chosen: count });
  const pickFace = (other) => setDraft({ face: other, chosen: quantity >= least(other) ? chosen : null });
  const bid = () => quantity > 0 && onMove(`${quantity}x${face}`);
  const box = useRef();
  const firstDigit = useRef();

  useKeys((key, { timeStamp }) => {
    if (key === "q") box.current.focus();
    if (!/^\d$/.test(key)) return key === "q";
    const first = firstDigit.current;
    const number = first && timeStamp - first.timeStamp < TYPING_MS ? Number(first.key + key) : 0;
    const isQuantity = number >= 10 && number <= view.dice;
    firstDigit.current = isQuantity ? null : { key, timeStamp, face };
    if (isQuantity) setDraft({ face: first.face, chosen: number });
    else if (Number(key) > faces.length) choose(Number(key));
    else if (least(Number(key))) pickFace(Number(key));
    return true;
  });

  return html`
    <div class="row">
      <${Button} repeats keyName="-" aria-label="Fewer" disabled=${quantity <= least(face)}
        onClick=${() => choose(Math.min(quantity - 1, view.dice))}>−<//>
      <input ref=${box} id="quantity" data-numeric aria-label="Quantity" inputmode="numeric" maxlength="2" autocomplete="off"
        value=${chosen ?? quantity} onFocus=${({ target }) => target.select()}
        onInput=${({ target }) => choose(target.value.replace(/\D/g, ""))}
        onKeyDown=${(event) => event.key === "Enter" && !event.repeat && bid()} />
      <${Button} repeats keyName="+" aria-label="More" disabled=${quantity >= view.dice}
        onClick=${() => choose(Math.max(quantity + 1, least(face)))}>+<//>
    </div>
    <div class="row">
      ${faces.map((each) => html`
        <${Button} repeats class="face" keyName=${each} aria-label="Face ${each}" aria-pressed=${each === face}
          disabled=${!least(each)} onClick=${() => pickFace(each)}><${Die} face=${each} /><//>`)}
    </div>
    <div class="row">
      <${Button} class="primary bid" keyName="b" disabled=${!quantity} onClick=${bid}>Bid ${quantity > 0 && sayBid(quantity, face)}<//>
      ${children}
    </div>`;
}
