// The features and abstract actions of dice that need only counting. docs/abstractions.md defines them.

import { clipped, range } from "./common.js";
import { spellBid } from "./dice-rules.js";

const SIZES = [2, 3, 4, 6, 8, 11, 15, 21, 29, 40];
const FACE_NAMES = ["ones", "twos", "threes", "fours", "fives", "sixes"];
/** In the order in which files number them, each with the number of its values. */
export const COUNTING_FEATURES = {
  facing: 3, margin: 9, best_margin: 9, wild_margin: 9, dice_up_to: SIZES.length, held: 6, best_held: 6, wild_held: 6,
  left_over: 3, best_support: 3, heads_up: 2, quantity: 41, best_face: 7, ...Object.fromEntries(FACE_NAMES.map((name) => [name, 6])),
};

const expected = ({ ladder, hand }, face) => ladder.held(hand, face) + Math.floor(((ladder.dice - hand.length) * ladder.hits(face)) / ladder.sides);
const support = ({ bids }, face) => Math.min(bids.filter((bid) => bid[1] === face).length, 2);
const canBid = ({ ladder, bid }, face) => face > 0 && ladder.least(bid, face) <= ladder.dice;

/** The same face, the best and the second best of the others, and the wild one; 0 for none. */
function facesOf(turn) {
  const { ladder, hand, bid } = turn;
  const [same, merit] = [bid?.[1] ?? 0, (face) => 2 * (ladder.held(hand, face) - ladder.least(bid, face)) + support(turn, face)];
  const others = ladder.faces.filter((face) => face !== same && face !== ladder.wild && canBid(turn, face));
  const [best = 0, second = 0] = others.sort((a, b) => merit(b) - merit(a) || b - a);
  return [same, best, second, ladder.wild === same ? 0 : ladder.wild];
}

export function countingFeatures(turn) {
  const { ladder, hand, counts, bid } = turn;
  const [same, best, , wild] = facesOf(turn);
  const held = (face) => face && ladder.held(hand, face);
  const marginOf = (face) => (canBid(turn, face) ? clipped(expected(turn, face) - ladder.least(bid, face), -4, 4) : 0);
  return {
    facing: same && 1 + (same === ladder.wild),
    margin: clipped(same && expected(turn, same) - bid[0], -4, 4),
    best_margin: marginOf(best), wild_margin: marginOf(wild),
    dice_up_to: SIZES.findIndex((most) => ladder.dice <= most),
    held: held(same), best_held: held(best), wild_held: held(ladder.wild),
    left_over: (ladder.dice - hand.length) % 3, best_support: support(turn, best),
    heads_up: Number(counts.length === 2), quantity: bid?.[0] ?? 0, best_face: best,
    ...Object.fromEntries(FACE_NAMES.map((name, index) => [name, hand.filter((die) => die === index + 1).length])),
  };
}

export function countingMenu(turn) {
  const { ladder, bid } = turn;
  const bidsOf = (face) => range(0, 5).map((step) => {
    if (!canBid(turn, face)) return null;
    return spellBid([Math.min(Math.max(ladder.least(bid, face), step && expected(turn, face) + step - 3), ladder.dice), face]);
  });
  const [challenge, calza] = bid ? ladder.calls : [];
  return [challenge, ...facesOf(turn).flatMap(bidsOf), calza];
}
