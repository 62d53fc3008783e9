// How a dice table answers: from its blueprint, and once two players are left, from its tries.

import { check, gathered, isWhole, layeredMoves, sum } from "./common.js";
import { handIndex, summariseDice } from "./dice-layers.js";
import { Ladder, spellBid, startingDice } from "./dice-rules.js";
import { networkMoves } from "./dice-network.js";

const ROUNDING = 1e-6; // of the chances in an export

export function diceAnswer(rules, parts, position) {
  const turn = checkedTurn(rules, position);
  if (turn.counts.length < parts.fewest) return trieAnswer(parts.headsUp(), turn);
  if (parts.network) {
    const [moves, features] = networkMoves(parts.network, turn);
    return { moves, fallback: false, features };
  }
  const [features, menu] = summariseDice(turn, parts.layers.view);
  const moves = layeredMoves(parts.layers, features, menu);
  const isForced = !turn.ladder.raises(turn.bid).length;
  return { moves: moves ?? { [defaultMove(turn, turn.bid)]: 1 }, fallback: !moves && !isForced, features };
}

function checkedTurn(rules, { hand, opposingDice, bids = [], palifico = false, calza = true }) {
  check(Array.isArray(hand) && Array.isArray(bids), "hand and bids must be lists");
  check(hand.every((die) => isWhole(die, 1, rules.sides)), "no die has that face");
  const [counts, start] = [[hand.length, opposingDice].flat(), startingDice(rules)];
  const opener = (counts.length - (bids.length % counts.length)) % counts.length;
  const inOrder = [...counts.slice(opener), ...counts.slice(0, opener)].join("v");
  const most = [...start].sort().reverse();
  const canArise = [...counts].sort().reverse().every((count, rank) => isWhole(count, 1, most[rank]));
  const isAllowed = counts.length > 1 && canArise && !(rules.single_round && inOrder !== start.join("v"));
  check(isAllowed, `this table has no round of ${inOrder} dice, from the opener on`);
  check(!palifico || rules.palifico, "this game has no palifico");
  check(!palifico || (counts.length > 2 && counts[opener] === 1), "a palifico round has three or more players, and its opener has one die");
  const ladder = new Ladder(rules, counts, Boolean(palifico), calza);
  bids.forEach((bid, index) => ladder.checkRaise(bids[index - 1], bid));
  return { ladder, hand, counts, bids, bid: bids.at(-1), round: inOrder, most: most[0] };
}

function trieAnswer(tries, turn) {
  const { ladder, hand, bids, round } = turn;
  const trie = tries.of(round, bids.length % 2, ladder);
  const movesAt = (node, bid) => {
    const row = node === null ? [] : trie.row(node, hand);
    const left = 1 - sum(row.map(([, chance]) => chance));
    return gathered(left > ROUNDING ? [...row, [defaultMove(turn, bid), left]] : row);
  };
  let node = trie.root;
  bids.forEach((bid, index) => {
    // It has no row for what it would never do.
    const isAstray = (bids.length - index) % 2 === 0 && !movesAt(node, bids[index - 1])[spellBid(bid)];
    node = node === null || isAstray ? null : trie.child(node, bid);
  });
  const features = { round, hand: handIndex(hand), bids: bids.map((bid) => ladder.rank(bid)), default_move: defaultMove(turn, turn.bid) };
  return { moves: movesAt(node, turn.bid), fallback: node === null, features };
}

/** Challenge, unless that is sure to lose; then make the highest of the safest raises. */
function defaultMove({ ladder, hand }, bid) {
  if (bid && ladder.held(hand, bid[1]) < bid[0]) return "challenge";
  const risk = ([quantity, face]) => {
    const missing = quantity - ladder.held(hand, face);
    return 2 * missing + (missing > 0 && face === ladder.wild);
  };
  const [safest] = ladder.faces
    .map((face) => [Math.max(ladder.held(hand, face), ladder.least(bid, face)), face])
    .filter(([quantity]) => quantity <= ladder.dice)
    .sort((a, b) => risk(a) - risk(b) || ladder.rank(b) - ladder.rank(a));
  return safest ? spellBid(safest) : "challenge";
}
