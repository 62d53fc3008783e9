// The features and abstract actions of a Skull blueprint of layers. docs/abstractions.md defines them.

import { clipped, derive, range, sum } from "./common.js";
import { BIDDING, GIVING_UP, LAYING, SKULL_ACTIONS, TURNING } from "./skull-rules.js";

const CERTAIN = 240;
/** In the order in which files number them, each with the number of its values. */
export const SKULL_FEATURES = {
  phase: 5, skull: 6, stack: 5, discs: 5, score: 2, doubt: 5, has_bid: 2, need: 8, room: 4, players: 7, waiting: 6, threats: 3,
  bidder_score: 2, bidder_need: 6, harmless: 4, vouched: 5, doubtful: 4, on_table: 25, bid: 25, bids: 2 ** 24,
  seat_1: 601, seat_2: 601, seat_3: 601, seat_4: 601, seat_5: 601, choice_0: 121, choice_1: 121, choice_2: 121, danger: 4, wary: 2,
  backed: 4, short: 4, leaders: 3, bidder_discs: 5, heads_up: 2,
};

/** What anyone at the table could have noticed. */
export class Reads {
  constructor(sight) {
    const full = sight.rules.flowers + 1;
    Object.assign(this, { sight, surplus: 0, doubts: sight.discs.map((count) => Math.floor((CERTAIN * (full - count)) / full)) });
  }

  holdsAtStart = (seat) => 1 - this.doubts[seat] / CERTAIN;

  /** Before the sight itself sees the move. */
  read(move) {
    const { phase, bidder, discs, turned } = this.sight;
    const [verb, number, disc] = move.split(" ");
    if (verb === "lose") {
      this.doubts[bidder] += Math.floor((CERTAIN - this.doubts[bidder]) / (discs[bidder] * (phase === GIVING_UP ? 2 : 1)));
    }
    if (verb !== "turn") return;
    const [owner, doubt] = [Number(number), this.doubts[number]];
    this.surplus += disc === "skull" ? 1 : -(owner !== bidder);
    if (disc === "skull") this.doubts[owner] = 0;
    else if (turned[owner] + 1 === discs[owner]) this.doubts[owner] = CERTAIN;
    else if (owner !== bidder) this.doubts[owner] += Math.floor((doubt * (CERTAIN - doubt)) / (2 * CERTAIN));
  }

  endRound() {}
}

/** The move for each abstract action that is legal with this secret. `choices` are the stacks to turn. */
export function skullMenu(sight, secret, choices) {
  const { bid, onTable } = sight;
  const raises = [...range(1, 5).map((step) => bid + step < onTable && `bid ${bid + step}`), `bid ${onTable}`];
  const menu = ["flower", "skull", "pass", "lose flower", "lose skull", ...raises, ...choices.map((seat) => `turn ${seat}`)];
  const legal = sight.legalMoves(secret);
  return menu.map((move) => legal.includes(move) && move);
}

/** The features, and the move for each slot. */
export function summariseSkull(sight, reads, view) {
  const { me, phase, bid, bidder, stacks, scores, discs, turned, onTable } = sight;
  const doubt = (seat) => [0, 70, 130, CERTAIN - 1].filter((edge) => reads.doubts[seat] > edge).length;
  const stance = (seat) => (sight.hasBid[seat] ? 0 : 1 + sight.passed[seat]);
  const rivals = sight.rivalsOf(me);
  const stillIn = rivals.filter((seat) => !sight.passed[seat]);
  const atStake = (test, most) => Math.min(sum(rivals.filter(test).map((seat) => Math.max(stacks[seat], 1))), most);
  const kindOfSeat = (seat) => 1 + (((doubt(seat) * 3 + stance(seat)) * 5 + stacks[seat]) * 4 + discs[seat] - 1) * 2 + scores[seat];
  const kindOfStack = (seat) => (((4 - doubt(seat)) * 3 + stance(seat)) * 2 + !turned[seat] + 1) * 4 - stacks[seat] + turned[seat];
  const order = view.actions ? (seat) => 8 * !sight.hasBid[seat] + discs[seat] : kindOfStack;
  const choices = rivals.filter((seat) => phase === TURNING && turned[seat] < stacks[seat]).sort((a, b) => order(a) - order(b));
  const faceDown = (test) => Math.min(sum(rivals.filter(test).map(sight.left)), 3);
  const features = {
    phase, bid, skull: sight.secret, stack: stacks[me], discs: discs[me], score: scores[me],
    doubt: doubt(me), has_bid: sight.hasBid[me], on_table: onTable, players: rivals.length + 1,
    bids: sum(sight.bids.map((made) => 2 ** (made - 1))),
    need: clipped(bid + 1 - stacks[me], -1, 6),
    room: clipped(onTable - bid, 1, 4),
    waiting: phase === LAYING ? rivals.filter((seat) => !stacks[seat]).length : stillIn.length,
    threats: Math.min(stillIn.filter(sight.isAtMatchPoint).length, 2),
    bidder_score: phase === BIDDING ? scores[bidder] : 0,
    bidder_need: phase === BIDDING ? clipped(bid - stacks[bidder], 0, 5) : 0,
    danger: [0, 1, 3].filter((edge) => reads.surplus > edge).length,
    wary: Number(reads.surplus > 1),
    backed: faceDown((seat) => sight.hasBid[seat]), short: faceDown((seat) => discs[seat] <= 2),
    leaders: Math.min(rivals.filter(sight.isAtMatchPoint).length, 2),
    bidder_discs: phase === BIDDING ? discs[bidder] : 0, heads_up: Number(rivals.length === 1),
    harmless: atStake((seat) => doubt(seat) === 4, 3),
    vouched: atStake((seat) => stance(seat) === 0 && doubt(seat) < 4, 4),
    doubtful: atStake((seat) => [2, 3].includes(doubt(seat)), 3),
    ...(phase > BIDDING && { skull: 0, stack: 0, room: 0, waiting: 0, need: clipped(bid - sum(turned), 0, 3) }),
  };
  for (const index of range(0, 5)) {
    features[`seat_${index + 1}`] = index < rivals.length ? kindOfSeat(rivals[index]) : 0;
    if (index < 3) features[`choice_${index}`] = index < choices.length ? 1 + kindOfStack(choices[index]) : 0;
  }
  const moves = derive(view, SKULL_FEATURES, features).map((code) => SKULL_ACTIONS[code]?.replace(/(?<=turn )\d/, (rank) => choices[rank]));
  return [features, moves.length ? moves.map((move) => sight.legalMoves().includes(move) && move) : skullMenu(sight, sight.secret, choices)];
}
