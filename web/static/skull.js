// How a match of Skull is shown, and how a move is entered.

import { button, chip, disc, does, el, plural, row, times } from "./pieces.js";

export const mostOpponents = 5;
export const firstOpponents = ["solved", "trapper", "bluffer"];
export const isRoundOver = (view) => ["succeeded", "failed"].includes(view.phase);
export const loser = (view) => (["giving_up", "losing", "failed"].includes(view.phase) ? view.bidder : null);
export const isOut = (seat) => seat.discs === 0;

export function sayMove(move, view) {
  const [verb, rest] = move.split(" ");
  if (verb === "turn") return `Turn ${view.seats[rest].name}'s`;
  if (verb === "lose") return `Give up ${rest === "skull" ? "the skull" : "a flower"}`;
  return { flower: "Lay a flower", skull: "Lay the skull", pass: "Pass" }[verb] ?? `Bid ${rest}`;
}

export function soundOf(view, before) {
  const turned = (state) => state?.seats.flatMap((seat) => seat.turned) ?? [];
  if (turned(view).length <= turned(before).length) return "move";
  return turned(view).includes("skull") ? "challenge" : "flower";
}

export function seatParts(view, seat, number) {
  const stack = times(seat.stack, (height) => {
    const shown = seat.turned[seat.stack - 1 - height];
    return shown || number ? disc(shown) : disc(view.laid[height], "hidden-face");
  });
  const hand = view.has_skull ? `${plural(view.flowers, "flower")} and the skull` : `${plural(view.flowers, "flower")}, no skull`;
  return [
    row("owned",
      el("small", {}, number || !seat.discs ? plural(seat.discs, "disc") : `You own ${hand}`),
      seat.score > 0 && el("span", { class: "score", role: "img", "aria-label": `score ${seat.score}` }, "★".repeat(seat.score))),
    row("pieces stack", stack),
    row("said",
      seat.bid > 0 && chip(number === view.bidder ? "standing" : "", `Bid ${seat.bid}`),
      seat.passed && chip("", "Passed")),
  ];
}

export function centre(view) {
  const turned = view.seats.flatMap((seat) => seat.turned).length;
  const [claim, detail] = {
    laying: () => ["First discs", "Everyone lays one, face down."],
    opening: () => ["No bid yet", "Lay another disc, or open the bidding."],
    bidding: () => [`${does(view, view.bidder, "bid")} ${view.bid}`, "Raise, or pass for good."],
    turning: () => [`${turned} of ${view.bid} turned`, `${view.seats[view.bidder].name} must find ${plural(view.bid, "flower")}.`],
    giving_up: () => ["A skull!", `${view.seats[view.bidder].name} must give up a disc.`],
    losing: () => ["A skull!", `${does(view, view.bidder, "lose")} a disc at random.`],
    succeeded: () => ["All flowers", `${does(view, view.bidder, "score")}.`],
    failed: () => ["A skull!", view.log.at(-1)],
  }[view.phase]();
  return [
    el("p", { class: "dim" }, `Round ${view.round}: ${plural(view.on_table, "disc")} down`),
    el("div", { class: "claim words" }, claim),
    el("p", { class: isRoundOver(view) ? "verdict" : "" }, detail),
  ];
}

export function controls(view, move) {
  const control = (text) => {
    const [verb, rest] = text.split(" ");
    const face = [verb, rest].find((word) => word === "flower" || word === "skull");
    const node = button("", face?.[0] ?? rest ?? "p", () => move(text), face && disc(face), verb === "bid" ? rest : sayMove(text, view));
    return Object.assign(node, { ariaLabel: sayMove(text, view) });
  };
  const bids = view.legal.filter((text) => text.startsWith("bid"));
  return [
    row("", view.legal.filter((text) => !bids.includes(text)).map(control)),
    bids.length > 0 && row("", el("span", {}, "Bid"), bids.map(control)),
  ];
}
