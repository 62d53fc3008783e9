// How a dice table answers: from its blueprint, and once two players are left, from its tries.

import { check, gathered, isWhole, layeredMoves, range, sum } from "./common.js";
import { handIndex } from "./dice-hands.js";
import { summariseDice } from "./dice-layers.js";
import { networkMoves } from "./dice-network.js";
import { Ladder, spellBid } from "./dice-rules.js";
import { startingDice } from "./parameters.js";

const ROUNDING = 1e-6; // of the chances in an export

export function diceAnswer(rules, parts, position) {
  const turn = checkedTurn(rules, position);
  const { moves, fallback, features } = parts.person?.(turn) ?? tableAnswer(parts, turn);
  return parts.blend ? { moves: parts.blend(turn, fallback ? {} : moves), fallback: false, features } : { moves, fallback, features };
}

function tableAnswer(parts, turn) {
  if (turn.counts.length < parts.fewest) return trieAnswer(parts, turn);
  if (parts.network) {
    const [moves, features] = networkMoves(parts.network, turn);
    return { moves, fallback: false, features };
  }
  const [features, menu] = summariseDice(turn, parts.layers.view);
  const moves = layeredMoves(parts.layers, features, menu);
  const isForced = !turn.ladder.raises(turn.bid).length;
  return { moves: moves ?? { [defaultMove(turn, turn.bid)]: 1 }, fallback: !moves && !isForced, features };
}

/** `counts` and `stock` run from the mover on, and `ladders` are those before each bid. */
export function checkedTurn(rules, { hand, opposingDice, bids = [], palifico = false, calza = true, lives }) {
  check(Array.isArray(hand) && Array.isArray(bids) && bids.every(Array.isArray), "hand and bids must be lists, and a bid is a pair such as [3, 4]");
  check(hand.every((die) => isWhole(die, 1, rules.sides)), "no die has that face");
  const [counts, start] = [[hand.length, opposingDice].flat(), startingDice(rules)];
  const opener = (counts.length - (bids.length % counts.length)) % counts.length;
  const inOrder = (numbers) => [...numbers.slice(opener), ...numbers.slice(0, opener)].join("v");
  const most = [...start].sort().reverse();
  const canArise = [...counts].sort().reverse().every((count, rank) => isWhole(count, 1, most[rank]) && (!rules.lives || start.includes(count)));
  const isAllowed = counts.length > 1 && canArise && !(rules.single_round && inOrder(counts) !== start.join("v"));
  check(isAllowed, `this table has no round of ${inOrder(counts)} dice, from the opener on`);
  check(!palifico || rules.palifico, "this game has no palifico");
  check(!palifico || (counts.length > 2 && counts[opener] === 1), "a palifico round has three or more players, and its opener has one die");
  check(!lives || rules.lives, "this game has no lives");
  check(!lives || (lives.length === counts.length && lives.every((count) => isWhole(count, 1, rules.lives))), "give the lives of all who are in, with yours first");
  const stock = rules.lives ? lives ?? counts.map(() => rules.lives) : counts;
  const ladders = range(0, bids.length + 1).map((made) => new Ladder(rules, counts, Boolean(palifico), calza, bids.slice(0, made)));
  const ladder = ladders.at(-1);
  bids.forEach((bid, index) => ladder.checkRaise(bids[index - 1], bid));
  const round = [counts, ...(rules.lives && ladder.hasVariedLosses ? [stock] : [])].map(inOrder).join("-");
  const areFull = stock.map((count) => rules.calza && count === (rules.lives || most[0]));
  return { ladder, ladders, hand, counts, stock, areFull, bids, bid: bids.at(-1), round };
}

function trieAnswer(parts, turn) {
  const { ladder, ladders, hand, bids, round } = turn;
  const trie = parts.headsUp().of(round, bids.length % 2, ladders[0]);
  const movesAt = (node, made) => {
    const row = node === null ? [] : trie.row(node, hand);
    const left = 1 - sum(row.map(([, chance]) => chance));
    return gathered(left > ROUNDING ? [...row, [defaultMove({ ladder: ladders[made], hand }, bids[made - 1]), left]] : row);
  };
  let node = trie.root;
  bids.forEach((bid, index) => {
    // It has no row for what it would never do. A level may do anything.
    const isAstray = !parts.blend && (bids.length - index) % 2 === 0 && !movesAt(node, index)[spellBid(bid)];
    node = node === null || isAstray ? null : trie.child(node, bid);
  });
  const features = { round, hand: handIndex(hand), bids: bids.map((bid) => ladder.rank(bid)), default_move: defaultMove(turn, turn.bid) };
  return { moves: movesAt(node, bids.length), fallback: node === null, features };
}

/** Challenge, unless that is sure to lose one; then make the highest of the safest raises. */
function defaultMove({ ladder, hand }, bid) {
  if (bid && (ladder.hasVariedLosses || ladder.held(hand, bid[1]) < bid[0])) return "challenge";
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
