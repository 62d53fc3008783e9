// The features and abstract actions of a dice blueprint of layers. docs/abstractions.md defines them.

import { clipped, derive, range } from "./common.js";
import { COUNTING_FEATURES, countingFeatures, countingMenu } from "./dice-counting.js";
import { handIndex } from "./dice-hands.js";
import { spellBid } from "./dice-rules.js";

/** In the order in which files number them, each with the number of its values. */
export const DICE_FEATURES = {
  face: 7, height: 11, odds: 16, crowd: 4, players: 9, dice: 41, own_dice: 6, held_0: 6, held_1: 6, held_2: 6, held_3: 6,
  rise: 5, earlier_rise: 5, earliest_rise: 5, support: 5, next_dice: 6, bidder_dice: 6, earlier_bidder_dice: 6,
  seating: 6 ** 8, hand: 252, bids: 2 ** 24, palifico: 2, ...COUNTING_FEATURES,
};

/** The features, and the move for each slot. */
export function summariseDice(turn, view) {
  const { ladder, hand, counts, stock, bids } = turn;
  const [quantity, face] = turn.bid ?? [0, 0];
  const faces = menuFaces(turn);
  const rise = (back) => {
    const [bid, under] = [bids.at(-back), bids.at(-back - 1)];
    if (!under) return 0;
    return bid[1] === under[1] ? Math.min(1 + bid[0] - under[0], 4) : 1;
  };
  const features = {
    face,
    dice: ladder.dice,
    height: clipped(quantity - ladder.usual(face), -6, 4),
    odds: face && oddsOf(ladder, face, ladder.dice - hand.length, quantity - ladder.held(hand, face)),
    crowd: clipped(counts.length, 3, 6),
    players: counts.length,
    own_dice: hand.length,
    ...Object.fromEntries(faces.map((shown, place) => [`held_${place}`, shown && ladder.held(hand, shown)])),
    rise: rise(1), earlier_rise: rise(2), earliest_rise: rise(3),
    support: Math.min(bids.filter((bid) => bid[1] === face).length, 4),
    next_dice: counts[1], bidder_dice: counts.at(-1), earlier_bidder_dice: counts.at(-2),
    seating: stock.reduce((code, count) => 6 * code + count),
    hand: handIndex(hand),
    bids: bids.reduce((bits, bid) => bits | (1 << (ladder.rank(bid) % 24)), 0),
    palifico: Number(ladder.hasLostWild),
    ...countingFeatures(turn),
  };
  const codes = derive(view, DICE_FEATURES, features);
  return [features, [diceMenu, movesByRank, countingMenu][view.actions]?.(turn, faces) ?? ownMenu(turn, codes)];
}

function ownMenu({ ladder, bid }, codes) {
  const raises = ladder.raises(bid).map(spellBid);
  const move = (code) => (code < 8 ? bid && ladder.calls[code] : raises.find((each) => each === spellBid([code >> 3, code & 7])));
  return codes.map(move);
}

function menuFaces({ ladder, hand, bid }) {
  const [faces, isFaceFirst] = [[bid?.[1] ?? 0], ladder.order === "face_first"];
  const promise = (face) => 2 * ladder.held(hand, face) + 16 * (face !== ladder.wild);
  for (const place of bid ? [1, 2, 3] : [1, 2, 3, 0]) {
    const left = range(isFaceFirst && bid ? bid[1] + 1 : 1, ladder.sides + 1).filter((face) => !faces.includes(face));
    if (!isFaceFirst || place % 3 === 0) left.sort((a, b) => promise(a) - promise(b));
    faces[place] = left.at(-1) ?? 0;
  }
  return faces;
}

function oddsOf(ladder, face, unseen, needed) {
  const [hits, sides] = [ladder.hits(face), ladder.sides];
  if (needed <= 0 || needed > unseen || hits === sides) return needed > unseen ? 0 : 15;
  const spare = unseen * hits - (needed - 0.5) * sides;
  return 1 + clipped(Math.floor((4 * spare) / Math.sqrt(unseen * hits * (sides - hits))), -7, 6);
}

function diceMenu({ ladder, bid }, faces) {
  const bidsOf = (face) => range(0, 6).map((step) => {
    const [least, usual] = [ladder.least(bid, face), ladder.usual(face)];
    const quantity = step ? Math.max(least, usual - 4) + step : least;
    return face && quantity <= Math.min(Math.max(least + 1, usual + 3), ladder.dice) && spellBid([quantity, face]);
  });
  const [challenge, calza] = bid ? ladder.calls : [];
  return [challenge, ...faces.flatMap(bidsOf), calza];
}

function movesByRank({ ladder, bid }) {
  const legal = ladder.legalMoves(bid);
  return ladder.moves.map((move) => legal.includes(move) && move);
}
