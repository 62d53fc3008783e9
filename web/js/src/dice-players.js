// How `person` and the levels play dice. docs/players.md has the formulas in words.

import { clamp, gathered, near, normalised, range, sum } from "./common.js";
import { readBid, spellBid } from "./dice-rules.js";

const [SURE, SAFE, WIDEST, LOGISTIC] = [20, 2, 50, 1.7];

export function personMoves(traits, { ladder, hand, counts, bids, bid }) {
  const unseen = ladder.dice - hand.length;
  const [standing, ...others] = [bid?.[1] ?? 1, ...ladder.faces].map((face) => {
    const [least, hit] = [ladder.least(bid, face), ladder.hits(face) / ladder.sides];
    const held = traits.forgets > 0.5 ? hand.filter((die) => die === face).length : ladder.held(hand, face);
    const backers = new Set(bids.map((made, index) => made[1] === face && (bids.length - index) % counts.length).filter(Boolean)).size;
    const margin = (quantity) => held + traits.hope * unseen * hit + traits.trust * backers + 0.5 - quantity;
    return { face, least, held, margin, expected: unseen * hit, deviation: Math.sqrt(unseen * hit * (1 - hit) + 0.1) };
  });
  const open = others.filter(({ least }) => least <= ladder.dice);
  const calls = bid ? callsOf(traits, ladder, bid[0], unseen, standing, open) : [];
  const appeals = open.map((each) => 2 ** clamp(logitOf(traits, ladder, bid, each) + traits.holds * Math.min(each.held, 1), -2 * WIDEST, 2 * WIDEST));
  const raises = open.flatMap((each, place) => {
    const chance = (1 - sum(calls.map(([, called]) => called))) * (((1 - traits.bluff) * appeals[place]) / sum(appeals) + traits.bluff / open.length);
    const aims = bid ? [[each.least + traits.jump, 1 - Math.min(traits.leap, 1)], [each.margin(0.5) + traits.reach, Math.min(traits.leap, 1)]]
      : [-1, 1].map((way) => [openingAim(traits, each, hand.length / unseen) + way * traits.waver, 0.5]);
    return aims.flatMap(([aim, share]) => near(clamp(aim, each.least, ladder.dice))
      .map(([quantity, part]) => [spellBid([quantity, each.face]), chance * share * part]));
  });
  return gathered(normalised([...calls, ...raises]));
}

function callsOf(traits, ladder, quantity, unseen, { held, margin }, open) {
  const safest = Math.max(-SURE, ...open.map((each) => each.margin(each.least)));
  const known = (held >= quantity) - (held + unseen < quantity);
  const ease = margin(quantity) + SURE * known + traits.cornered * Math.min(safest, 1) - traits.wary;
  const challenge = 1 / (1 + 2 ** clamp(traits.steady * ease, -WIDEST, WIDEST));
  const exact = (1 - challenge) * Math.max(1 - Math.abs(margin(quantity) - 0.5), 0) * traits.exact * (ladder.calls.length > 1);
  return [["challenge", open.length ? challenge : 1 - exact], [ladder.calls[1], exact]];
}

function logitOf(traits, ladder, bid, { face, least, held, margin, deviation }) {
  if (!bid) return traits.honest * held + traits.high * face;
  const steps = (ladder.rank([least, face]) - ladder.rank(bid)) / (ladder.order === "face_first" ? ladder.dice : 1);
  const liking = traits.same * (face === bid[1]) + traits.ones * (face === ladder.wild) - traits.creep * steps;
  return traits.care * Math.min(margin(least) / deviation, SAFE) + liking;
}

function openingAim(traits, { expected, held }, ownShare) {
  const usual = expected * ownShare;
  return (expected + usual) * (1 - traits.timid) + traits.height + traits.own * (held - usual);
}

/** Whether the hand shows that the move cannot be right, or that a challenge cannot be wrong. */
export function isBlunder({ ladder, hand, bid }, move) {
  const most = (face) => ladder.held(hand, face) + ladder.dice - hand.length;
  if (bid && most(bid[1]) < bid[0]) return move !== "challenge";
  if (!ladder.calls.includes(move)) return most(readBid(move)[1]) < readBid(move)[0];
  return !range(ladder.held(hand, bid[1]), most(bid[1]) + 1).some((count) => ladder.isRight(move, bid, count));
}

/** A level's heuristic goes by its own dice, and ignores what the bids tell. Pairs of a move and a weight. */
export function heuristicMoves({ temperature, optimism }, turn) {
  const { ladder, hand, bid } = turn;
  const odds = ([quantity, face]) => {
    const [unseen, hit] = [ladder.dice - hand.length, ladder.hits(face) / ladder.sides];
    const short = quantity - ladder.held(hand, face) - 0.5 - unseen * hit;
    return 1 / (1 + Math.exp(LOGISTIC * (short / Math.sqrt(Math.max(unseen * hit * (1 - hit), 0.1)) - optimism)));
  };
  const raises = ladder.faces.flatMap((face) => {
    const first = Math.max(ladder.least(bid, face), ladder.usual(face) - 1);
    return range(first, Math.min(first + 1, ladder.dice) + 1).map((quantity) => [spellBid([quantity, face]), odds([quantity, face])]);
  });
  const sensible = [...raises, ...(bid ? [["challenge", 1 - odds(bid)]] : [])].filter(([move]) => !isBlunder(turn, move));
  // If its dice prove the bid and refute every raise, it can only bluff.
  return sensible.length ? sensible.map(([move, safety]) => [move, Math.exp(safety / temperature)]) : [[ladder.legalMoves(bid)[0], 1]];
}
