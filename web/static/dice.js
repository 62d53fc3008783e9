// How Liar's Dice and Perudo are shown, and how a bid is entered.

import { Button, useKeys } from "./input.js";
import { Chip, Die } from "./pieces.js";
import { capital, classes, html, range, times, useRef, useState } from "./ui.js";
import { does, plural, sayBid, sayFaces } from "./words.js";

const TYPING_MS = 1200; // between the digits of one bid
const BIDS_SHOWN = 2; // at a seat; the log has the rest
const CALLS = { challenge: ["Liar!", "l"], calza: ["Calza!", "c"], "spot on": ["Spot on!", "s"] };

export const isRoundOver = (view) => view.showdown !== null;
export const losers = (view) => view.showdown?.losers ?? [];
export const isOut = (seat) => seat.dice === 0;
export const topic = ({ rules }) => ({ perudo: "perudo", bluff: "bluff", ones_high: "dahua" })[rules.bidding] ?? "dice";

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
    ${seat.lives > 0 && html`<span class="lives" role="img" aria-label=${plural(seat.lives, "life", "lives")}>${"♥".repeat(seat.lives)}</span>`}
    <div class="row pieces" key=${view.round}>
      ${seat.hand?.map((face) => html`<${Die} face=${face} kind=${kindOf(face)} />`) ?? times(seat.dice, () => html`<${Die} />`)}
    </div>
    <div class="row said">
      ${bids.map(([quantity, face], index) => html`
        <${Chip} kind=${number === view.bidder && index === bids.length - 1 && "standing"}>${quantity} × <${Die} face=${face} /><//>`)}
      ${isCaller && html`<${Chip} kind="alarm">${CALLS[showdown.call][0]}<//>`}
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
    ${!showdown && html`<${Notes} view=${view} />`}`;
}

/** The special rules, as they come up. */
function Notes({ view: { palifico, your_turn: isYours, calls, rules, bid } }) {
  const stake = rules.lives ? "life" : "die";
  const notes = [
    [palifico, "Palifico!", "The opener is down to one die. Nothing is wild, and nobody may change the face."],
    [isYours && !palifico && rules.bidding === "perudo" && bid?.[1] === 1, "Ones", "are half as common, so another face needs twice as many, and one more."],
    [isYours && rules.bidding === "bluff" && bid?.[1] === rules.sides, "Wild dice", "are half as common, so another face needs twice as many."],
    [isYours && calls.includes("calza"), "Calza", `says that the bid is exactly right. If so you win back a lost ${stake}; if not, you lose one.`],
    [isYours && calls.includes("spot on"), "Spot on", `says that the bid is exactly right. If so all the others lose a ${stake}; if not, you do.`],
  ];
  return notes.map(([applies, name, words]) => applies && html`<p class="note"><b>${name}</b> ${words}</p>`);
}

/** With `onlyBids`, nothing that would end the round is offered. */
export function Controls({ view, onMove, onlyBids }) {
  const callButtons = (onlyBids ? [] : view.calls).map((call) => html`
    <${Button} key=${call} class=${call === "challenge" ? "danger" : null} keyName=${CALLS[call][1]} onClick=${() => onMove(call)}>${CALLS[call][0]}<//>`);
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
  const isLegal = quantity >= least(face) && quantity <= view.dice;
  const bid = () => isLegal && onMove(`${quantity}x${face}`);
  const box = useRef();
  const typed = useRef({});

  // A bid is typed as it is said: 3 and then 4 is three fours, and 1 0 4 is ten of them.
  useKeys((key, { timeStamp }) => {
    if (key === "q") box.current.focus();
    if (!/^\d$/.test(key)) return key === "q";
    const { digits, at, firstFace } = typed.current;
    const before = timeStamp - at < TYPING_MS && Number(digits) <= view.dice ? digits : "";
    typed.current = { digits: before + key, at: timeStamp, firstFace: before ? firstFace : face };
    if (!faces.includes(Number(key))) setDraft({ face: typed.current.firstFace, chosen: before + key });
    else if (before) setDraft(least(key) ? { face: Number(key), chosen: before } : { face: firstFace, chosen: before + key });
    else if (least(key)) pickFace(Number(key));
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
      <${Button} class="primary bid" keyName="b" aria-disabled=${!isLegal} onClick=${bid}>
        ${isLegal ? `Bid ${sayBid(quantity, face)}` : `${capital(sayFaces(face))}: ${least(face)} to ${view.dice}`}
      <//>
      ${children}
    </div>`;
}
