// The rules of Skull. A secret is the height of a player's skull in its stack, or IN_HAND, or NO_SKULL.

import { check, isWhole, range, sum } from "./common.js";

export const [LAYING, OPENING, BIDDING, TURNING, GIVING_UP, LOSING] = range(0, 6);
export const [IN_HAND, NO_SKULL] = [0, 5];
/** How a round can end. */
export const [SCORED, OWN_SKULL, OTHERS_SKULL] = [7, 8, 9];
/** In the order in which files number them. */
export const SKULL_ACTIONS = [
  "flower", "skull", "pass", "lose flower", "lose skull",
  ...range(0, 6).map((seat) => `turn ${seat}`), ...range(1, 25).map((bid) => `bid ${bid}`),
];

/** A match as one seat follows it. */
export class Sight {
  constructor(rules, { seat, discs, scores, starter = 0, hasSkull = true }) {
    const each = (counts, usual, most, name) => {
      const given = counts ?? Array(rules.players).fill(usual);
      const isSound = given.length === rules.players && given.every((count) => isWhole(count, 0, most));
      check(isSound, `${name} needs a number from 0 to ${most} for each of the ${rules.players} seats`);
      return [...given];
    };
    check([seat, starter].every((one) => isWhole(one, 0, rules.players - 1)), `seat and starter must be from 0 to ${rules.players - 1}`);
    Object.assign(this, { rules, me: seat, secret: hasSkull ? IN_HAND : NO_SKULL });
    this.discs = each(discs, rules.flowers + 1, rules.flowers + 1, "discs");
    this.scores = each(scores, 0, rules.wins - 1, "scores");
    check(this.discs[starter] && this.rivalsOf(starter).length, "the starter and at least one other player must have a disc");
    check(hasSkull || this.discs[seat] <= rules.flowers, "a player who has lost no disc still has the skull");
    this.#beginRound(starter);
  }

  #beginRound(starter) {
    const zeros = () => this.discs.map(() => 0);
    Object.assign(this, { starter, seat: starter, phase: LAYING, bid: 0, bidder: starter, bids: [] });
    Object.assign(this, { stacks: zeros(), turned: zeros(), passed: zeros(), hasBid: zeros() });
    if (this.secret !== NO_SKULL) this.secret = IN_HAND;
  }

  rivalsOf(seat) {
    const everyone = range(seat + 1, seat + this.discs.length).map((other) => other % this.discs.length);
    return everyone.filter((other) => this.discs[other]);
  }

  /** The seat's discs that are face down. */
  left = (seat) => this.stacks[seat] - this.turned[seat];
  isAtMatchPoint = (seat) => this.scores[seat] === this.rules.wins - 1;
  get isOver() { return this.scores.includes(this.rules.wins) || !this.rivalsOf(this.starter).length; }
  get onTable() { return sum(this.stacks); }
  get mustTurnOwn() { return this.phase === TURNING && this.left(this.seat) > 0; }
  /** The seat to move, or the one for which chance does. */
  get mover() { return this.phase === LOSING ? this.bidder : this.seat; }

  /** For the mover, whose secret this is. */
  legalMoves(secret = this.secret) {
    const { phase, mover } = this;
    const [hasSkull, holdsSkull] = [secret !== NO_SKULL, secret === IN_HAND];
    const lays = [this.discs[mover] - this.stacks[mover] > holdsSkull && "flower", holdsSkull && "skull"];
    const bids = range(this.bid + 1, this.onTable + 1).map((bid) => `bid ${bid}`);
    const owners = this.mustTurnOwn ? [mover] : range(0, this.discs.length);
    const turns = owners.map((owner) => this.left(owner) && `turn ${owner}`);
    const losses = [this.discs[mover] > hasSkull && "lose flower", hasSkull && "lose skull"];
    return [lays, [...lays, ...bids], ["pass", ...bids], turns, losses, losses][phase].filter(Boolean);
  }

  /** What the seat can see next. Taking a rival to have only flowers allows it every move that can be seen. */
  #possibleMoves() {
    const isMine = this.mover === this.me;
    return this.legalMoves(isMine ? this.secret : NO_SKULL).flatMap((move) => {
      if (!move.startsWith("turn")) return isMine ? move : { flower: "disc", "lose flower": "lose" }[move] ?? move;
      const owner = Number(move.at(-1));
      const discs = owner === this.me ? [this.secret === this.left(owner) ? "skull" : "flower"] : ["flower", "skull"];
      return discs.filter((disc) => disc === "skull" || this.turned[owner] < this.rules.flowers).map((disc) => `${move} ${disc}`);
    });
  }

  checkNext(move) {
    check(!this.isOver && this.#possibleMoves().includes(move), `${move} cannot be the next move`);
  }

  /** Returns how the round ended, if it has. */
  see(move) {
    const [verb, number, disc] = move.split(" ");
    if (verb === "turn") return this.#turn(Number(number), disc === "skull");
    if (verb === "lose") return this.#lose(move === "lose skull");
    const { seat } = this;
    if (verb === "bid" || verb === "pass") {
      if (verb === "pass") this.passed[seat] = 1;
      else [this.bid, this.bidder, this.hasBid[seat]] = [Number(number), seat, 1];
      if (verb === "bid") this.bids.push(this.bid);
      const next = this.rivalsOf(seat).find((other) => !this.passed[other]);
      const goesOn = next !== undefined && next !== this.bidder && this.bid < this.onTable;
      [this.phase, this.seat] = goesOn ? [BIDDING, next] : [TURNING, this.bidder];
      return null;
    }
    this.stacks[seat] += 1;
    if (move === "skull") this.secret = this.stacks[seat];
    [this.seat] = this.rivalsOf(seat);
    this.phase = this.stacks[this.seat] ? OPENING : LAYING;
    return null;
  }

  #turn(owner, isSkull) {
    this.turned[owner] += 1;
    if (isSkull) [this.seat, this.phase] = [owner, owner === this.bidder ? GIVING_UP : LOSING];
    if (isSkull || sum(this.turned) < this.bid) return null;
    this.scores[this.bidder] += 1;
    this.#beginRound(this.bidder);
    return SCORED;
  }

  #lose(isSkull) {
    const { bidder, seat } = this;
    if (isSkull) this.secret = NO_SKULL;
    this.discs[bidder] -= 1;
    this.#beginRound(this.discs[bidder] ? bidder : seat === bidder ? this.rivalsOf(bidder)[0] : seat);
    return seat === bidder ? OWN_SKULL : OTHERS_SKULL;
  }
}

/** A referee, which follows the match from every seat. It turns the challenger's own discs, and draws a lost one. */
export class SkullMatch {
  #random;
  #sights;

  constructor(rules, random) {
    this.#random = random;
    this.#sights = range(0, rules.players).map((seat) => new Sight(rules, { seat }));
    Object.assign(this, { rules, seen: this.#sights.map(() => []) });
  }

  get #public() { return this.#sights[0]; }
  get turn() { return this.#public.isOver ? null : this.#public.seat; }
  get winner() { return this.#public.isOver ? this.#public.starter : null; }
  get discs() { return this.#public.discs; }
  get scores() { return this.#public.scores; }
  get stacks() { return this.#public.stacks; }
  get bid() { return this.#public.bid; }

  legalMoves = () => (this.turn === null ? [] : this.#sights[this.turn].legalMoves());
  position = () => ({ seat: this.turn, moves: [...this.seen[this.turn]] });

  play(move) {
    check(this.legalMoves().includes(move), `${move} cannot be the next move`);
    this.#show(move);
    while (this.#public.mustTurnOwn) this.#show(`turn ${this.#public.seat}`);
    if (this.#public.phase !== LOSING) return;
    const { secret, discs, bidder } = this.#sights[this.#public.bidder];
    this.#show(secret !== NO_SKULL && this.#random() * discs[bidder] < 1 ? "lose skull" : "lose flower");
  }

  #show(move) {
    const { mover } = this.#public;
    const owner = move.startsWith("turn") && this.#sights[move.at(-1)];
    const shown = owner ? `${move} ${owner.secret === owner.left(owner.me) ? "skull" : "flower"}` : move;
    const hidden = { flower: "disc", skull: "disc", "lose flower": "lose", "lose skull": "lose" }[move] ?? shown;
    this.#sights.forEach((sight, seat) => {
      this.seen[seat].push(seat === mover ? shown : hidden);
      sight.see(this.seen[seat].at(-1));
    });
  }
}
