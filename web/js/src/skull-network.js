// How a Skull network plays, and reads the others. abstractions/skull_inputs.py has the same inputs.

import { clipped, gathered, normalised, range, sum } from "./common.js";
import { skullMenu } from "./skull-layers.js";
import { Ranges } from "./skull-ranges.js";
import { BIDDING, IN_HAND, NO_SKULL, OPENING, TURNING } from "./skull-rules.js";

const [TREMBLE, LEAST_CHANCE, SLOTS, PARTS] = [0.002, 0.02, 15, 2 ** 16];

export class NetworkReads extends Ranges {
  constructor(sight, networks) {
    super(sight);
    this.networks = networks;
  }

  /** The mix, and the inputs that led to it. */
  play() {
    const inputs = describe(this);
    const mix = this.#mix(forward(this.networks.playing, inputs), this.sight.secret);
    const ranges = this.weights.map((own) => [...own]);
    return [gathered(normalised(mix.filter(([, chance]) => chance > LEAST_CHANCE))), { inputs, ranges }];
  }

  likelihoods() {
    const [{ playing, crowd, trust }, inputs] = [this.networks, describe(this)];
    const parts = [[1 - trust, forward(playing, inputs)], ...(trust ? [[trust, forward(crowd, inputs)]] : [])];
    return (secret) => {
      const chances = gathered(parts.flatMap(([share, logits]) => this.#mix(logits, secret).map(([move, chance]) => [move, share * chance])));
      const legal = this.sight.legalMoves(secret);
      return (move) => (legal.includes(move) ? Math.round(PARTS * Math.max(chances[move] ?? 0, TREMBLE)) / PARTS : 0);
    };
  }

  #mix(logits, secret) {
    const { sight } = this;
    const first = SLOTS * byDepth(sight, sight.seat, secret);
    const offered = skullMenu(sight, secret, sight.rivalsOf(sight.seat)).flatMap((move, slot) => (move ? [[move, logits[first + slot]]] : []));
    const highest = Math.max(...offered.map(([, logit]) => logit));
    const softmax = normalised(offered.map(([move, logit]) => [move, Math.exp(Math.max(logit - highest, -700))]));
    return softmax.map(([move, chance]) => [move, TREMBLE + (1 - offered.length * TREMBLE) * chance]);
  }
}

const byDepth = (sight, seat, secret) => (secret === IN_HAND || secret === NO_SKULL ? secret : ((sight.left(seat) - secret + 4) % 4) + 1);

/** A layer has a row for each input, and then its bias. */
function forward(layers, inputs) {
  return layers.reduce((below, layer, index) => {
    const sums = Float64Array.from(layer.at(-1));
    below.forEach((value, unit) => {
      for (let column = 0; value && column < sums.length; column++) sums[column] += value * layer[unit][column];
    });
    return index < layers.length - 1 ? sums.map((each) => Math.max(each, 0)) : sums;
  }, inputs);
}

function describe(ranges) {
  const { sight } = ranges;
  const { seat, phase, bid, bidder, stacks, onTable, rules } = sight;
  const [seats, inputs] = [[seat, ...sight.rivalsOf(seat)], Array(64 + 24 * rules.players).fill(0)];
  const canBid = phase === OPENING || phase === BIDDING;
  const ones = [phase, 6 + clipped(seats.length, 2, 5), 44 + Math.min(sum(sight.scores), 3)];
  if (phase >= TURNING) ones.push(12 + clipped(bid - sum(sight.turned), 1, 4));
  if (bid) ones.push(38 + clipped(bid - stacks[bidder], -1, 4));
  if (canBid) {
    ones.push(16 + clipped(onTable - bid, 1, 5), 21 + clipped(bid + 1 - stacks[seat], -1, 5), 28 + clipped(seats.length - sum(sight.passed), 2, 6));
    inputs.splice(33, 5, ...[...range(bid + 1, bid + 5), onTable].map((number) => ranges.odds(seat, number)[0]));
  }
  for (const input of ones) inputs[input] = 1;
  inputs.splice(10, 2, bid / 4, onTable / 6);
  const [odds, toBeTurned] = ranges.odds(bidder, bid);
  const safest = ranges.safest(bid ? bidder : seat, stacks.map((_, other) => sight.left(other)))[0]?.[1] ?? -1;
  seats.forEach((other, place) => {
    const own = [...describeSeat(ranges, other, safest, canBid), sight.hasBid[other], toBeTurned[other]];
    inputs.splice(64 + 24 * place, 24, ...own);
    const clean = ranges.clean(bidder, bid);
    if (bid && other === bidder) inputs.splice(48, 16, ...own.slice(0, 12), odds, odds * clean, clean, odds * clean * own[4]);
  });
  return inputs;
}

function describeSeat(ranges, seat, safest, canBid) {
  const { sight, weights } = ranges;
  const [left, isLeader, byHeight] = [sight.left(seat), sight.isAtMatchPoint(seat), []];
  weights[seat].forEach((weight, secret) => (byHeight[byDepth(sight, seat, secret)] = (2 * weight) / (sum(weights[seat]) + 1e-9)));
  const [isWaiting, flower] = [sight.phase <= BIDDING && !sight.passed[seat], left && ranges.flower(seat, left)];
  return [
    ...range(1, 5).map((discs) => discs === sight.discs[seat]), isLeader, ...byHeight, sight.turned[seat],
    ...range(0, 4).map((height) => height < left), isWaiting, seat === sight.bidder,
    flower, left && Math.min(Math.max(1 + 6 * (flower - safest), 0), 1),
    canBid && isWaiting && ranges.odds(seat, sight.bid + 1)[0], isLeader && isWaiting,
  ].map(Number);
}
