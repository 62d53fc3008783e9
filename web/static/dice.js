// How a match of Liar's Dice is shown, and how a bid is entered.

import { button, chip, die, does, el, plural, row, sayBid, times } from "./pieces.js";

export const mostOpponents = 7;
export const firstOpponents = ["solved", "sailor", "gambler"];
export const isRoundOver = (view) => view.showdown !== null;
export const loser = (view) => view.showdown?.loser;
export const sayMove = (move) => (move === "challenge" ? "Liar" : sayBid(...move.split("x").map(Number)));

export function soundOf(view, before) {
  if (view.showdown) return "challenge";
  return view.round === before?.round ? "move" : "roll";
}

export const isOut = (seat) => seat.dice === 0;

export function seatParts(view, seat, number) {
  const { showdown } = view;
  const kindOf = (face) => (showdown ? (showdown.counting.includes(face) ? "counts" : "idle") : "");
  const dice = seat.hand ? seat.hand.map((face) => die(face, kindOf(face))) : times(seat.dice, () => die());
  const bids = seat.bids.map(([quantity, face], index) =>
    chip(number === view.bidder && index === seat.bids.length - 1 ? "standing" : "", `${quantity} ×`, die(face)));
  return [row("pieces", dice), row("said", bids, showdown?.challenger === number && chip("alarm", "Liar!"))];
}

export function centre(view) {
  const wild = view.rules.wild === "ones" ? ", ones wild" : "";
  const parts = [el("p", { class: "dim" }, `Round ${view.round}: ${plural(view.dice, "die", "dice")} in play${wild}`)];
  if (!view.bid) return [...parts, el("div", { class: "claim words" }, does(view, view.turn, "open"))];
  parts.push(el("div", { class: "claim" }, `${view.bid[0]} ×`, die(view.bid[1])));
  if (!view.showdown) {
    return [...parts, el("p", {}, `${does(view, view.bidder, "bid")} ${sayBid(...view.bid)}`)];
  }
  const { count, face, quantity } = view.showdown;
  const isLast = view.seats[loser(view)].dice === 1;
  return [
    ...parts,
    el("p", {}, `There ${count === 1 ? "is" : "are"} ${sayBid(count, face)}, so the bid was ${count >= quantity ? "true" : "false"}.`),
    el("p", { class: "verdict" }, `${does(view, loser(view), "lose")} ${isLast ? "the last die" : "a die"}.`),
  ];
}

let draft = {};

export function controls(view, move, redraw) {
  const least = (face) => view.least[face - 1];
  const faces = times(view.least.length, (index) => index + 1);
  const liar = view.bid && button("danger", "l", () => move("liar"), "Liar!");
  if (!faces.some(least)) return [liar];
  if (draft.view !== view) {
    const face = view.bid && least(view.bid[1]) ? view.bid[1] : faces.find(least);
    draft = { view, face, quantity: least(face) };
  }
  const change = (face, quantity) => () => {
    draft = { view, face, quantity: Math.max(quantity, least(face)) };
    redraw();
  };
  const control = (node, label, enabled) => Object.assign(node, { ariaLabel: label, disabled: !enabled });
  const { face, quantity } = draft;
  return [
    row("",
      control(button("", "-", change(face, quantity - 1), "−"), "Fewer", quantity > least(face)),
      el("output", { class: "quantity" }, quantity),
      control(button("", "+", change(face, quantity + 1), "+"), "More", quantity < view.dice)),
    row("", faces.map((other) => Object.assign(
      control(button("face", other, change(other, quantity), die(other)), `Face ${other}`, least(other)),
      { ariaPressed: other === face }))),
    row("", button("primary", "b", () => move(`${quantity}x${face}`), `Bid ${sayBid(quantity, face)}`), liar),
  ];
}
