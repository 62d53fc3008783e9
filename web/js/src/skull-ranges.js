// Every seat's range in Skull, as whole numbers. policies/skull/beliefs.py takes the same steps.

import { range, sum } from "./common.js";
import { GIVING_UP, IN_HAND, LOSING, NO_SKULL, TURNING } from "./skull-rules.js";

const roundedUp = (weights) => {
  const whole = sum(weights);
  return weights.map((weight) => (whole > 0 ? Math.ceil((1000 * weight) / whole) : 0));
};

/** Every seat's range, as a table keeps it. A subclass gives the `likelihoods` of each secret's moves.
 * Its sums are in Python's order, to the last bit. */
export class Ranges {
  constructor(sight) {
    this.sight = sight;
    this.weights = sight.discs.map((count) => roundedUp([count, 0, 0, 0, 0, sight.rules.flowers + 1 - count]));
  }

  holds = (seat) => 1 - this.weights[seat][NO_SKULL] / Math.max(sum(this.weights[seat]), 1);
  holdsAtStart = (seat) => this.weights[seat][IN_HAND] / Math.max(sum(this.weights[seat]), 1);

  flower(seat, height) {
    const own = this.weights[seat];
    const elsewhere = own[NO_SKULL] + sum(own.slice(0, height));
    return elsewhere > 0 ? elsewhere / (elsewhere + own[height]) : 0;
  }

  clean(seat, bid) {
    const stack = this.sight.stacks[seat];
    return range(Math.max(stack - bid, 0) + 1, stack + 1).reduce((chance, height) => chance * this.flower(seat, height), 1);
  }

  /** The rivals' stacks with a disc left, and the chance of each, the safest first. */
  safest(seat, left) {
    const stacks = this.sight.rivalsOf(seat).filter((other) => left[other]);
    return stacks.map((other) => [other, this.flower(other, left[other])]).sort((a, b) => b[1] - a[1]);
  }

  /** The chance of turning the rivals' discs that a bid needs, and how many of each that takes. */
  odds(seat, bid) {
    const left = this.weights.map((_, other) => this.sight.left(other));
    if (bid > this.sight.onTable) return [0];
    let odds = 1;
    for (let needed = bid - sum(this.sight.turned) - left[seat]; needed > 0; needed--) {
      const [[owner, chance]] = this.safest(seat, left);
      [left[owner], odds] = [left[owner] - 1, odds * chance];
    }
    return [odds, left.map((count, other) => this.sight.left(other) - count)];
  }

  /** Before the sight itself sees the move. */
  read(move) {
    const { phase, seat, bidder, stacks, discs } = this.sight;
    const [verb, owner, disc] = move.split(" ");
    if (phase === TURNING) return this.show(Number(owner), disc === "skull");
    if (phase === LOSING) {
      return this.update(bidder, (secret) => (secret === NO_SKULL ? [[secret, discs[bidder]]] : [[secret, discs[bidder] - 1], [NO_SKULL, 1]]));
    }
    const likelihoods = this.likelihoods();
    return this.update(seat, (secret) => {
      const chance = likelihoods(secret);
      if (phase === GIVING_UP) return [[secret, chance("lose flower")], [NO_SKULL, chance("lose skull")]];
      if (verb === "bid" || verb === "pass") return [[secret, chance(move)]];
      return [[secret, chance("flower")], secret === IN_HAND && [stacks[seat] + 1, chance("skull")]];
    });
  }

  /** `ways` gives a secret's moves that look alike, each as the secret after it and its likelihood. */
  update(seat, ways) {
    const after = this.weights[seat].map(() => 0);
    const moves = this.weights[seat].map((weight, secret) => (weight ? ways(secret) : []));
    for (const way of [0, 1]) {
      this.weights[seat].forEach((weight, secret) => {
        const [following, likelihood] = moves[secret][way] || [0, 0];
        after[following] += weight * likelihood;
      });
    }
    this.weights[seat] = roundedUp(after);
  }

  show(owner, isSkull) {
    const height = this.sight.left(owner);
    this.weights[owner] = this.weights[owner].map((weight, secret) => ((secret === height) === isSkull ? weight : 0));
  }

  endRound() {
    this.weights = this.weights.map((own) => roundedUp([sum(own.slice(0, NO_SKULL)), 0, 0, 0, 0, own[NO_SKULL]]));
  }
}
