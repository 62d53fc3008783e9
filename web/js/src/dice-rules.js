// The rules of Liar's Dice and Perudo. A bid is [quantity, face], and a move is "3x4", "challenge" or "calza".

import { check, isWhole, range, sum } from "./common.js";

const CALZA_ROUNDS = 100;

export const spellBid = (bid) => bid.join("x");
export const readBid = (move) => move.split("x").map(Number);
export const startingDice = ({ players, dice, dice_by_seat: uneven = "even" }) =>
  (uneven === "even" ? Array(players).fill(dice) : uneven.split("v").map(Number));

/** A rule that is not known here must not be played as if it were absent. */
export function checkKnown(rules) {
  const known = {
    bidding: ["face_first", "quantity_first", "perudo"],
    wild: ["none", "ones", "highest"],
    spot_on: [false],
    penalty: ["one"],
    lives: [0],
    opener: ["loser"],
  };
  for (const [name, values] of Object.entries(known)) {
    check(!(name in rules) || values.includes(rules[name]), `bluffkit.js cannot play ${name}=${rules[name]}`);
  }
}

/** The bids of one round. `counts` are the dice of each player who is still in. */
export class Ladder {
  constructor(rules, counts, isPalifico = false, mayCalza = true) {
    Object.assign(this, { sides: rules.sides, order: rules.bidding, dice: sum(counts), isPalifico });
    this.faces = range(1, rules.sides + 1);
    this.wild = isPalifico ? 0 : { none: 0, ones: 1, highest: rules.sides }[rules.wild];
    const hasCalza = rules.calza && mayCalza && !isPalifico && counts.length > 2;
    this.calls = hasCalza ? ["challenge", "calza"] : ["challenge"];
  }

  held = (hand, face) => hand.filter((die) => die === face || die === this.wild).length;
  /** How many of a die's sides count for this face. */
  hits = (face) => (this.wild && this.wild !== face ? 2 : 1);
  usual = (face) => Math.floor((this.dice * this.hits(face)) / this.sides);

  rank([quantity, face]) {
    const { dice, sides } = this;
    if (this.order === "face_first") return (face - 1) * dice + quantity - 1;
    if (this.order === "quantity_first") return (quantity - 1) * sides + face - 1;
    if (face === 1) return Math.min(2 * quantity, dice) * (sides - 1) + quantity - 1;
    return (quantity - 1) * (sides - 1) + Math.floor((quantity - 1) / 2) + face - 2;
  }

  /** The least quantity of this face that raises the bid, if there is one; above the table's dice if none does. */
  least(bid, face) {
    const [closed, isPerudo] = [this.dice + 1, this.order === "perudo"];
    if (!bid) return isPerudo && face === 1 && !this.isPalifico ? closed : 1;
    const [quantity, standing] = bid;
    if (face === standing) return quantity + 1;
    if (this.isPalifico) return closed;
    if (isPerudo && face === 1) return Math.ceil(quantity / 2);
    if (isPerudo && standing === 1) return Math.min(2 * quantity + 1, closed);
    if (this.order === "face_first") return face > standing ? 1 : closed;
    return face > standing ? quantity : quantity + 1;
  }

  /** The legal bids, the lowest first. */
  raises(bid) {
    const bids = this.faces.flatMap((face) => range(this.least(bid, face), this.dice + 1).map((quantity) => [quantity, face]));
    return bids.sort((a, b) => this.rank(a) - this.rank(b));
  }

  legalMoves = (bid) => [...this.raises(bid).map(spellBid), ...(bid ? this.calls : [])];

  checkRaise(bid, raise) {
    check(Array.isArray(raise) && raise.length === 2, "a bid is a pair such as [3, 4]");
    const [quantity, face] = raise;
    check(isWhole(face, 1, this.sides), "no die has that face");
    if (isWhole(quantity, this.least(bid, face), this.dice)) return;
    const raises = this.raises(bid);
    const least = raises.find((each) => each[1] === face) ?? raises[0];
    check(false, `${spellBid(raise)} is not a legal raise; ${least ? `the least that would do is ${spellBid(least)}` : "no bid is left"}`);
  }

  /** Whether the call is right, if so many dice count for the bid. */
  isRight = (call, [quantity], count) => (call === "calza" ? count === quantity : count < quantity);
}

/** A referee, which rolls the dice and knows them all. */
export class DiceMatch {
  #random;
  #full;
  #owedPalifico;

  constructor(rules, random) {
    this.#random = random;
    this.#full = startingDice(rules);
    this.#owedPalifico = this.#full.map((count) => Boolean(rules.palifico) && count > 1);
    Object.assign(this, { rules, dice: [...this.#full], round: 0, showdown: null, winner: null });
    this.#beginRound(0, false);
  }

  /** Those who are still in, from this seat on. */
  #seatsFrom = (seat) => range(seat, seat + this.dice.length).map((each) => each % this.dice.length).filter((each) => this.dice[each]);

  #beginRound(opener, palifico) {
    const roll = () => 1 + Math.floor(this.#random() * this.rules.sides);
    Object.assign(this, { turn: opener, bidder: null, bids: [], palifico, round: this.round + 1 });
    this.hands = this.dice.map((count) => range(0, count).map(roll).sort());
    this.ladder = new Ladder(this.rules, this.dice.filter(Boolean), palifico, this.round <= CALZA_ROUNDS);
  }

  legalMoves = () => (this.turn === null ? [] : this.ladder.legalMoves(this.bids.at(-1)));

  position() {
    const opposingDice = this.#seatsFrom(this.turn).slice(1).map((seat) => this.dice[seat]);
    const calza = this.ladder.calls.includes("calza");
    return { hand: this.hands[this.turn], opposingDice, bids: [...this.bids], palifico: this.palifico, calza };
  }

  play(move) {
    check(this.turn !== null, "the match is over, so nobody can move");
    if (/^\d+x\d+$/.test(move)) this.ladder.checkRaise(this.bids.at(-1), readBid(move));
    check(this.legalMoves().includes(move), `${move} cannot be the next move`);
    if (this.ladder.calls.includes(move)) return this.#settle(move);
    this.bids.push(readBid(move));
    [this.bidder, this.turn] = [this.turn, this.#seatsFrom(this.turn)[1]];
  }

  #settle(call) {
    const { hands, turn: caller, bidder } = this;
    const bid = this.bids.at(-1);
    const count = this.ladder.held(hands.flat(), bid[1]);
    const isRight = this.ladder.isRight(call, bid, count);
    const loser = !isRight ? caller : call === "calza" ? null : bidder;
    const seat = loser ?? caller;
    this.showdown = { hands, bid, call, caller, count, loser };
    this.dice[seat] = loser === null ? Math.min(this.dice[seat] + 1, this.#full[seat]) : this.dice[seat] - 1;
    const left = this.#seatsFrom(seat);
    if (left.length === 1 || this.rules.single_round) {
      const others = left.filter((each) => each !== loser);
      Object.assign(this, { turn: null, winner: others.length === 1 ? others[0] : null });
      return;
    }
    const isDue = this.#owedPalifico[seat] && this.dice[seat] === 1;
    if (isDue) this.#owedPalifico[seat] = false;
    this.#beginRound(left[0], isDue && left.length > 2);
  }
}
