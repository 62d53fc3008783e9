// How a dice network plays. abstractions/dice_inputs.py has the same inputs.

import { clipped, gathered, normalised, range, sum } from "./common.js";
import { handsOf } from "./dice-hands.js";
import { spellBid } from "./dice-rules.js";

const POSITION_FEATURES = { own_dice: 5, next_dice: 5, bidder_dice: 5, crowd: 7, size: 10, palifico: 2, standing_face: 7, standing_height: 8, rise: 5 };
const POSITION_MEASURES = [
  "dice", "third_dice", "excess", "standing_own", "standing_next", "standing_bidder",
  "wild_own", "wild_next", "wild_others", "bidder_oddness", "oddness",
];
const OPTION_FEATURES = { face: 6, move: 6, room: 9, expected: 8, parity: 2, said: 3, next_said: 3 };
const OPTION_MEASURES = [
  "fraction", "own", "next", "third", "bidder", "others", "own_elsewhere", "others_elsewhere",
  "next_lower", "next_higher", "table_lower", "table_higher", "total",
];
const spelledOut = (features) => Object.entries(features).flatMap(([name, size]) => range(0, size).map((value) => `${name}=${value}`));
const INPUTS = [...spelledOut(POSITION_FEATURES), ...POSITION_MEASURES, ...spelledOut(OPTION_FEATURES), ...OPTION_MEASURES];
export const NETWORK_UNITS = range(0, 64).map((unit) => `unit ${unit}`);
/** Each layer's rows, by name. */
export const NETWORK_ROWS = [INPUTS, NETWORK_UNITS, NETWORK_UNITS, NETWORK_UNITS].map((names) => [...names, "bias"]);

const INPUT_NUMBERS = new Map(INPUTS.map((name, number) => [name, number]));
const TABLE_SIZES = [3, 4, 5, 6, 8, 11, 15, 21, 29];
const READ_UNIT = 32; // to a die
const [WIDEST_SCORE, SURE_WEIGHT, RAREST_MOVE, BID_TREMBLE] = [50, 1e30, 2 ** -9, 3e-4];
const UNREAD = { face: 0, rise: 0, oddness: 0, surplus: Array(7).fill(0) };

/** The mix, and what it was found by. `layers` is [layer][row][unit]. */
export function networkMoves(layers, turn) {
  const { ladder, ladders, counts, areFull, bids, hand } = turn;
  // A seat's place counts from the mover's.
  const turned = (items, by) => items.map((_, place) => items[(place + by) % items.length]);
  let seats = turned(counts.map((dice, place) => ({ dice, isFull: areFull[place], ...UNREAD })), counts.length - (bids.length % counts.length));
  bids.forEach((bid, index) => {
    const state = { ladder: ladders[index], seats, bid: bids[index - 1] };
    seats = [...seats.slice(1), readAfter(state, nodeOf(layers, state).actions, bid)];
  });
  const { inputs, actions } = nodeOf(layers, { ladder, seats, bid: turn.bid });
  const weights = actions.map(({ move, face, weight }) => [move, weight[ladder.held(hand, face)]]);
  const best = Math.max(...weights.map(([, weight]) => weight));
  const reads = seats.map(({ face, rise, oddness, surplus }) => ({ face, rise, oddness, surplus: surplus.slice(1) }));
  return [gathered(normalised(weights.filter(([, weight]) => weight >= RAREST_MOVE * best))), { reads, inputs }];
}

/** The position's inputs and each option's, and every action with its weights by the dice that count. */
function nodeOf(layers, state) {
  const { ladder, seats, bid } = state;
  const common = positionInputs(state);
  const calls = (bid ? ladder.calls : []).map((call) => [bid[1], bid[0], call === "challenge" ? 3 : 4 + seats[0].isFull, call]);
  const raises = ladder.faces.map((face) => [face, ladder.least(bid, face), bid ? 1 + (face !== bid[1]) : 0]);
  const options = [...raises, ...calls].filter(([, least]) => least <= ladder.dice).map(([face, least, move, call]) => {
    const [own, expected] = [optionInputs(state, face, least, move), Math.floor(expectedUnits(state, face) / READ_UNIT)];
    const scores = scoresOf(layers, { ...common, ...own });
    const weightOf = (quantity) => scores.slice(6 * clipped(quantity - expected, -5, 4)).slice(0, 6).map((score) => 2 ** score);
    if (call) return [own, [{ move: call, face, weight: settledCall(state, call, weightOf(least)) }]];
    const quantities = [least, ...range(Math.max(least + 1, expected - 4), Math.min(expected + 3, ladder.dice) + 1)];
    return [own, quantities.map((quantity) => ({ move: spellBid([quantity, face]), face, weight: weightOf(quantity) }))];
  });
  return { inputs: [common, ...options.map(([own]) => own)], actions: options.flatMap(([, actions]) => actions) };
}

function scoresOf([first, ...others], inputs) {
  const through = (layer, terms) => {
    const sums = [...layer.at(-1)];
    for (const [row, value] of terms) for (let unit = 0; value && unit < sums.length; unit++) sums[unit] += value * layer[row][unit];
    return sums;
  };
  let units = through(first, Object.entries(inputs).map(([name, value]) => [INPUT_NUMBERS.get(name), value]));
  for (const layer of others) units = through(layer, units.map((unit, row) => [row, Math.max(unit, 0)]));
  return units.map((score) => Math.min(Math.max(score, -WIDEST_SCORE), WIDEST_SCORE));
}

/** A call that cannot be right is never made, and one that cannot be wrong always is. */
function settledCall({ ladder, seats, bid }, call, weights) {
  return weights.map((weight, held) => {
    const outcomes = range(held, held + ladder.dice - seats[0].dice + 1).map((count) => ladder.isRight(call, bid, count));
    return !outcomes.includes(true) ? 0 : outcomes.includes(false) ? weight : SURE_WEIGHT;
  });
}

/** The mover's read after its bid, by Bayes' rule, with its dice taken to be loaded as its last read says. */
function readAfter({ ladder, seats: [own], bid: standing }, actions, bid) {
  const usual = own.dice / ladder.faces.length;
  const loads = own.surplus.map((surplus) => Math.max(READ_UNIT * usual + surplus, 0.5));
  const made = actions.find(({ move }) => move === spellBid(bid));
  const shown = Array(7).fill(0);
  let [before, after] = [0, 0];
  for (const [hand, orders] of handsOf(own.dice, ladder.faces.length)) {
    const held = [0, ...ladder.faces.map((face) => ladder.held(hand, face))];
    const whole = actions.reduce((total, { face, weight }) => total + weight[held[face]], 0);
    const prior = hand.reduce((chance, die) => chance * loads[die], orders);
    const mass = prior * ((made ? made.weight[held[bid[1]]] / whole : 0) + BID_TREMBLE * (1 + held[bid[1]]));
    [before, after] = [before + prior, after + mass];
    for (const die of hand) shown[die] += mass;
  }
  return {
    ...own,
    face: bid[1],
    rise: standing ? 1 + 2 * (bid[1] === standing[1]) + (bid[0] > ladder.least(standing, bid[1])) : 0,
    oddness: Math.max(Math.min(Math.trunc(-4 * Math.log2(after / before)), 48), own.oddness),
    surplus: shown.map((mass, face) => (ladder.faces.includes(face) ? Math.floor(READ_UNIT * (mass / after - usual) + 0.5) : 0)),
  };
}

/** In units: the seat's dice that count for the face, over the usual. 0 for no face. */
const surplusOf = (ladder, { surplus }, face) => (face ? surplus[face] + (face === ladder.wild ? 0 : surplus[ladder.wild]) : 0);
const othersSurplus = ({ ladder, seats }, face) => sum(seats.slice(1).map((seat) => surplusOf(ladder, seat, face)));
const oneHot = (features) => Object.fromEntries(Object.entries(features).map(([name, value]) => [`${name}=${value}`, 1]));

function expectedUnits(state, face) {
  const { ladder } = state;
  const usual = Math.floor((READ_UNIT * ladder.dice * ladder.hits(face)) / ladder.faces.length);
  return Math.max(usual + othersSurplus(state, face), 0) + 3;
}

function positionInputs(state) {
  const { ladder, seats, bid } = state;
  const [[own, next], bidder, face] = [seats, seats.at(-1), bid?.[1] ?? 0];
  const excess = bid ? bid[0] - expectedUnits(state, face) / READ_UNIT : 0;
  const dice = (seat, of) => surplusOf(ladder, seat, of) / READ_UNIT;
  return {
    ...oneHot({
      own_dice: own.dice - 1, next_dice: next.dice - 1, bidder_dice: (bid ? bidder : own).dice - 1, crowd: seats.length - 2,
      size: TABLE_SIZES.filter((most) => ladder.dice > most).length, palifico: Number(ladder.hasLostWild),
      standing_face: face, standing_height: clipped(Math.ceil(excess), -4, 3), rise: bidder.rise,
    }),
    dice: Math.log2(ladder.dice / 10),
    third_dice: (seats[2 % seats.length].dice - 3) / 2,
    excess: Math.min(Math.max(excess / Math.sqrt(ladder.dice / 5), -3), 3),
    standing_own: dice(own, face), standing_next: dice(next, face), standing_bidder: dice(bidder, face),
    wild_own: 2 * dice(own, ladder.wild), wild_next: 2 * dice(next, ladder.wild),
    wild_others: (2 * othersSurplus(state, ladder.wild)) / READ_UNIT,
    bidder_oddness: bidder.oddness / 24, oddness: Math.max(...seats.slice(1).map((seat) => seat.oddness)) / 24,
  };
}

function optionInputs(state, face, least, move) {
  const { ladder, seats } = state;
  const [[own, next], units] = [seats, expectedUnits(state, face)];
  const expected = Math.floor(units / READ_UNIT);
  const dice = (seat) => (of) => surplusOf(ladder, seat, of) / READ_UNIT;
  const others = (of) => othersSurplus(state, of) / READ_UNIT;
  const seenByNext = (of) => others(of) + dice(own)(of) - dice(next)(of);
  const elsewhere = ladder.faces.filter((other) => other !== face && other !== ladder.wild);
  const [lower, higher] = [elsewhere.filter((other) => other < face), elsewhere.filter((other) => other > face)];
  const largest = (faces, measure) => Math.max(0, ...faces.map(measure));
  const said = (seat) => (seat.face > 0) + (seat.face === face);
  return {
    ...oneHot({
      face: face - 1, move, room: clipped(least - expected, -5, 3), expected: Math.min(expected, 7), parity: expected % 2,
      said: said(own), next_said: said(next),
    }),
    fraction: (2 * (units % READ_UNIT)) / READ_UNIT - 1,
    own: dice(own)(face), next: dice(next)(face), third: dice(seats[2 % seats.length])(face), bidder: dice(seats.at(-1))(face),
    others: others(face), own_elsewhere: largest(elsewhere, dice(own)), others_elsewhere: largest(elsewhere, others),
    next_lower: largest(lower, dice(next)), next_higher: largest(higher, dice(next)),
    table_lower: largest(lower, seenByNext), table_higher: largest(higher, seenByNext),
    total: expected / 8,
  };
}
