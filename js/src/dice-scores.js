// How a dice blueprint of scores plays. docs/dice-solver.md defines its features.

import { clipped, gathered, normalised, range, sum } from "./common.js";
import { spellBid } from "./dice-rules.js";

/** In the order in which files number them, each with the number of its values. */
export const SCORE_FEATURES = {
  dice: 41, size: 10, few_dice: 8, crowd: 5, own_dice: 5, next_dice: 5, bidder_dice: 5, palifico: 2,
  standing_face: 7, standing_height: 8, under_face: 7, under_height: 8, rise: 5,
  move: 3, face: 6, kind: 4, fraction: 6, room: 9, surplus: 9, elsewhere: 4, said: 3, next_said: 3,
};
export const [LOWEST_HEIGHT, HEIGHTS, CLUE_PARTS] = [-6, 12, 4];
const [DOUBLING, RAREST, SURE] = [16, 7 * 16, 2 ** 22];
const SIZES = [3, 4, 5, 6, 8, 11, 15, 21, 29];
const [SURPLUSES, ELSEWHERES] = [[-7, -2, 3, 9, 16, 24, 34, 48], [4, 14, 28]];
const CLUE_UNIT = 24; // to a die

const bucket = (number, edges) => edges.filter((edge) => number > edge).length;
const heightOf = (excess) => clipped(excess, LOWEST_HEIGHT, LOWEST_HEIGHT + HEIGHTS - 1);
const kindOf = (ladder, face) => (ladder.isPalifico ? 3 : face === ladder.wild ? 2 : Number(ladder.wild > 0));
const saidOf = (last, face) => (last ? 1 + (last.face === face) : 0);

/** The mix, and what it was found by. An option is the raises on one face, or one call. */
export function scoredMoves(scores, turn) {
  const { ladder, bid } = turn;
  const [common, lastBids] = [describePosition(turn), lastBidsOf(turn)];
  const surpluses = surplusesOf(scores, ladder, lastBids);
  const options = [...ladder.faces.map((face) => [face, null]), ...(bid ? ladder.calls : []).map((call) => [bid[1], call])]
    .map(([face, call]) => {
      const [own, expected] = describeOption(turn, lastBids, surpluses, face, call);
      return scoreOption(scores, turn, { ...common, ...own }, expected, face, call);
    })
    .filter((option) => Object.keys(option.scores).length);
  const scored = options.flatMap((option) => Object.entries(option.scores));
  const best = Math.max(...scored.map(([, score]) => score));
  const weights = scored.map(([move, score]) => [move, best - score <= RAREST ? 2 ** ((score - best) / DOUBLING) : 0]);
  return [gathered(normalised(weights)), { clues: lastBids.map((last) => last?.key ?? null), options }];
}

function scoreOption(scores, { ladder, hand, bid }, features, expected, face, call) {
  const holding = ladder.held(hand, face);
  const byHeight = scores.byHeight(Boolean(call), features, holding);
  const score = (quantity) => byHeight[heightOf(quantity - expected)];
  if (call) {
    // A call that cannot be right is never made, and one that cannot be wrong always is.
    const outcomes = range(holding, holding + ladder.dice - hand.length + 1).map((count) => ladder.isRight(call, bid, count));
    return { features, holding, scores: outcomes.includes(true) ? { [call]: score(bid[0]) + SURE * !outcomes.includes(false) } : {} };
  }
  const least = ladder.least(bid, face);
  const last = Math.min(Math.max(least + 1, expected + 3), ladder.dice);
  const quantities = range(least, last + 1).filter((quantity) => quantity === least || quantity >= expected - 4);
  return { features, holding, scores: Object.fromEntries(quantities.map((quantity) => [spellBid([quantity, face]), score(quantity)])) };
}

/** For each seat, from the mover's on: its last bid's face and clue's key, and the last other face that it bid. */
function lastBidsOf({ ladder, counts, bids }) {
  const seats = counts.map(() => null);
  bids.forEach(([quantity, face], index) => {
    const seat = (((index - bids.length) % counts.length) + counts.length) % counts.length;
    const [before, standing] = [seats[seat], bids[index - 1]];
    const digits = [
      [4, kindOf(ladder, face)],
      [5, bucket(ladder.dice, SIZES) >> 1],
      [5, counts[seat] - 1],
      [4, standing ? 1 + (face !== standing[1]) + (face < standing[1]) : 0],
      [3, saidOf(before, face)],
      [3, Math.min(seats.filter((last, other) => other !== seat && last?.face === face).length, 2)],
      [2, Number(quantity > ladder.least(standing, face))],
      [HEIGHTS, heightOf(quantity - ladder.usual(face))],
    ];
    const key = digits.reduce((code, [base, digit]) => code * base + digit, 0);
    seats[seat] = { face, key, older: before?.face === face ? before.older : before?.face };
  });
  return seats;
}

/** For each face from 1, the sum of the other seats' clues. */
function surplusesOf(scores, ladder, lastBids) {
  const clues = lastBids.slice(1).filter(Boolean).map((last) => [last, scores.clue(last.key)]);
  const partOf = (last, face) => (face === last.face ? 0 : face === ladder.wild ? 1 : 2 + (face !== last.older));
  return ladder.faces.map((face) => sum(clues.map(([last, clue]) => clue[partOf(last, face)])));
}

function describePosition({ ladder, counts, bids, bid }) {
  const under = bids.at(-2);
  const height = (made) => (made ? clipped(made[0] - ladder.usual(made[1]), -4, 3) : 0);
  return {
    dice: ladder.dice, size: bucket(ladder.dice, SIZES), few_dice: clipped(ladder.dice, 2, 9),
    crowd: clipped(counts.length, 2, 6), palifico: Number(ladder.isPalifico),
    own_dice: counts[0] - 1, next_dice: counts[1] - 1, bidder_dice: counts.at(bid ? -1 : 0) - 1,
    standing_face: bid?.[1] ?? 0, standing_height: height(bid), under_face: under?.[1] ?? 0, under_height: height(under),
    rise: under ? 1 + 2 * (bid[1] === under[1]) + (bid[0] > ladder.least(under, bid[1])) : 0,
  };
}

/** Its own features, and how many dice are expected to count for its face. */
function describeOption({ ladder, bid, isFull }, [own, next], surpluses, face, call) {
  const surplus = surpluses[face - 1];
  const usual = Math.floor((CLUE_UNIT * ladder.dice * ladder.hits(face)) / ladder.sides);
  const sixths = Math.floor((6 * Math.max(usual + surplus + 2, 0)) / CLUE_UNIT);
  const expected = Math.floor(sixths / 6);
  const features = {
    move: call ? (call === "calza") * (1 + isFull) : bid ? 1 + (face !== bid[1]) : 0,
    face: face - 1,
    kind: kindOf(ladder, face),
    fraction: sixths % 6,
    room: clipped((call ? bid[0] : ladder.least(bid, face)) - expected, -5, 3),
    surplus: bucket(surplus, SURPLUSES),
    elsewhere: bucket(Math.max(...surpluses.filter((_, index) => index !== face - 1)), ELSEWHERES),
    said: saidOf(own, face),
    next_said: saidOf(next, face),
  };
  return [features, expected];
}
