// How a Skull blueprint of trees plays, and reads the others. abstractions/skull_range_features.py has the same features.

import { gathered, normalised, range, sum } from "./common.js";
import { skullMenu } from "./skull-layers.js";
import { Ranges } from "./skull-ranges.js";
import { BIDDING, IN_HAND, LAYING, NO_SKULL, OPENING, TURNING } from "./skull-rules.js";

const OF_A_SEAT = ["match_point", "discs", "stack", "holds", "flower"];
/** In the order in which files number them. */
export const TREE_FEATURES = [
  "skull", "phase", "players", "on_table", "bid", "room", "need", "has_bid", "in_hand", ...OF_A_SEAT,
  "waiting", "threats", "leaders", "rival_discs", "rival_skulls", "rival_odds", "threat_odds",
  "odds_1", "odds_2", "odds_all", "lead_2", "lead_3",
  "bidder_match_point", "bidder_discs", "bidder_need", "bidder_clean", "bidder_odds", "bidder_makes", "bidder_turns_mine",
  ...[1, 2, 3].flatMap((rank) => OF_A_SEAT.map((name) => `${name}_${rank}`)),
];

const level = (chance) => Math.min(Math.floor(32 * chance), 31);

/** The ranges, as the reading tree updates them. */
export class TreeReads extends Ranges {
  constructor(sight, trees) {
    super(sight);
    this.trees = trees;
  }

  /** The playing tree's mix, if it has one, and the features that led to it. */
  play() {
    const summary = summariseRanges(this);
    const row = normalised(this.#row(this.trees.playing, summary, this.sight.secret));
    return [row.length ? gathered(row) : null, { ...summary[0], ranges: this.weights.map((own) => [...own]) }];
  }

  /** Each abstract action that is on offer, as its move and its weight. */
  #row(tree, [features, choices], secret) {
    const { phase, stacks, seat } = this.sight;
    const isDown = secret > IN_HAND && secret < NO_SKULL && phase <= BIDDING;
    features.skull = isDown ? stacks[seat] - secret : 4 + (secret === NO_SKULL);
    const weights = tree.weights(features);
    return skullMenu(this.sight, secret, choices).flatMap((move, slot) => (move ? [[move, weights[slot]]] : []));
  }

  likelihoods() {
    const summary = summariseRanges(this);
    return (secret) => {
      const row = new Map(this.#row(this.trees.reading, summary, secret));
      return (move) => (row.has(move) ? (row.get(move) + 1) / (sum([...row.values()]) + row.size) : Number(move.startsWith("bid")));
    };
  }
}

/** Every feature but the mover's secret, and the stacks that it can turn. */
function summariseRanges(ranges) {
  const { sight, weights } = ranges;
  const { seat, phase, bid, bidder, stacks, discs, passed, onTable } = sight;
  const isLeader = (other) => Number(sight.isAtMatchPoint(other));
  const about = (other, rank = "") => (other === undefined ? [0, 0, 0, 0, 0] : [
    isLeader(other), discs[other], sight.left(other), level(ranges.holds(other)),
    sight.left(other) && level(ranges.flower(other, sight.left(other))),
  ]).map((value, index) => [OF_A_SEAT[index] + rank, value]);
  const rivals = sight.rivalsOf(seat);
  const waiting = rivals.filter((other) => !(phase === LAYING ? stacks : passed)[other]);
  const canBid = phase === OPENING || phase === BIDDING;
  const makes = (other, number) => level(ranges.clean(other, number) * ranges.odds(other, number)[0]);
  const best = (seats) => Math.max(0, ...(canBid ? seats : []).map((other) => makes(other, bid + 1)));
  const odds = (number) => (canBid ? level(ranges.odds(seat, number)[0]) : 0);
  const turns = phase === TURNING ? ranges.safest(seat, weights.map((_, other) => sight.left(other))) : [];
  const ranked = phase === TURNING ? turns.map(([owner]) => owner) : [...rivals].sort((a, b) => passed[a] - passed[b]);
  const lead = (rank) => (turns[rank] ? level(2 * (turns[0][1] - turns[rank][1])) : 0);
  const ofBidder = {
    bidder_match_point: () => isLeader(bidder),
    bidder_discs: () => discs[bidder],
    bidder_need: () => Math.max(bid - stacks[bidder], 0),
    bidder_clean: () => level(ranges.clean(bidder, bid)),
    bidder_odds: () => level(ranges.odds(bidder, bid)[0]),
    bidder_makes: () => makes(bidder, bid),
    bidder_turns_mine: () => ranges.odds(bidder, bid)[1][seat],
  };
  const features = {
    phase, bid, players: rivals.length + 1, on_table: onTable, room: onTable - bid, has_bid: sight.hasBid[seat],
    need: phase === TURNING ? bid - sum(sight.turned) : bid + 4 - stacks[seat],
    in_hand: level(ranges.holdsAtStart(seat)),
    waiting: waiting.length, threats: sum(waiting.map(isLeader)), leaders: sum(rivals.map(isLeader)),
    rival_discs: sum(rivals.map((other) => discs[other])),
    rival_skulls: level(sum(rivals.map(ranges.holds)) / rivals.length),
    rival_odds: best(waiting), threat_odds: best(waiting.filter(isLeader)),
    odds_1: phase === TURNING ? level(ranges.odds(seat, bid)[0]) : odds(bid + 1), odds_2: odds(bid + 2), odds_all: odds(onTable),
    lead_2: lead(1), lead_3: lead(2),
    ...Object.fromEntries([
      ...about(seat), ...range(0, 3).flatMap((rank) => about(ranked[rank], `_${rank + 1}`)),
      ...Object.entries(ofBidder).map(([name, value]) => [name, phase === BIDDING ? value() : 0]),
    ]),
  };
  return [features, turns.map(([owner]) => owner)];
}
