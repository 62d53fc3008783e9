// The rules of Liar's Dice and its kin. A bid is [quantity, face], and a move is "3x4", "challenge", "calza" or "spot on".

import { check, isWhole, range, sum } from "./common.js";
import { hasVariedLosses, startingDice } from "./parameters.js";

const CALZA_ROUNDS = 100;

export const spellBid = (bid) => bid.join("x");
export const readBid = (move) => move.split("x").map(Number);

/** The bids of one round, after these have been made. `counts` are the dice of each player who is still in. */
export class Ladder {
  constructor(rules, counts, isPalifico = false, mayCalza = true, bids = []) {
    Object.assign(this, { sides: rules.sides, order: rules.bidding, dice: sum(counts), isPalifico, hasVariedLosses: hasVariedLosses(rules) });
    this.faces = range(1, rules.sides + 1);
    this.hasLostWild = isPalifico || (rules.wild === "ones_until_bid" && bids.some(([, face]) => face === 1));
    this.wild = this.hasLostWild ? 0 : { none: 0, highest: rules.sides }[rules.wild] ?? 1;
    // The face whose bids count double. So many of it follow twice as many of the rest, less the lag.
    [this.rare, this.lag] = { perudo: [1, 0], bluff: [rules.sides, 1] }[rules.bidding] ?? [0, 0];
    const hasCalza = rules.calza && mayCalza && !isPalifico && counts.length > 2;
    this.calls = ["challenge", hasCalza && "calza", rules.spot_on && "spot on"].filter(Boolean);
  }

  held = (hand, face) => hand.filter((die) => die === face || die === this.wild).length;
  /** How many of a die's sides count for this face. */
  hits = (face) => (this.wild && this.wild !== face ? 2 : 1);
  usual = (face) => Math.floor((this.dice * this.hits(face)) / this.sides);

  /** From 0, among the faces that are not rare. */
  #rankOf = (face) => (this.order === "perudo" || this.order === "ones_high" ? (face - 2 + this.sides) % this.sides : face - 1);

  rank([quantity, face]) {
    const { dice, sides, rare, lag } = this;
    if (this.order === "face_first") return (face - 1) * dice + quantity - 1;
    if (!rare) return (quantity - 1) * sides + this.#rankOf(face);
    if (face === rare) return Math.min(2 * quantity - lag, dice) * (sides - 1) + quantity - 1;
    return (quantity - 1) * (sides - 1) + ((quantity - 1 + lag) >> 1) + this.#rankOf(face);
  }

  /** The least quantity of this face that raises the bid, if there is one; above the table's dice if none does. */
  least(bid, face) {
    const closed = this.dice + 1;
    if (!bid) return this.order === "perudo" && face === 1 && !this.isPalifico ? closed : 1;
    const [quantity, standing] = bid;
    if (face === standing) return quantity + 1;
    if (this.isPalifico) return closed;
    if (face === this.rare) return (quantity + 1 + this.lag) >> 1;
    if (standing === this.rare) return Math.min(2 * quantity - this.lag + 1, closed);
    if (this.order === "face_first") return face > standing ? 1 : closed;
    return this.#rankOf(face) > this.#rankOf(standing) ? quantity : quantity + 1;
  }

  /** Every move, by its rank. */
  get moves() {
    const names = [];
    for (const face of this.faces) for (const quantity of range(1, this.dice + 1)) names[this.rank([quantity, face])] = spellBid([quantity, face]);
    return [...names, ...this.calls];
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
  isRight = (call, [quantity], count) => (call === "challenge" ? count < quantity : count === quantity);

  /** That the bid is true, by this hand alone. */
  odds(hand, [quantity, face]) {
    const hit = this.hits(face) / this.sides;
    let tails = [1]; // [k] the chance that at least k of the dice so far count
    for (let die = hand.length; die < this.dice; die++) tails = [1, ...tails.map((tail, k) => hit * tail + (1 - hit) * (tails[k + 1] ?? 0))];
    return tails[Math.max(quantity - this.held(hand, face), 0)] ?? 0;
  }
}

/** A referee, which rolls the dice and knows them all. */
export class DiceMatch {
  #random;
  #full;
  #owedPalifico;
  #opener;

  constructor(rules, random) {
    const dice = startingDice(rules);
    Object.assign(this, { rules, dice, lives: rules.lives ? dice.map(() => rules.lives) : null, round: 0, showdown: null, winner: null });
    this.#random = random;
    this.#full = [...(this.lives ?? dice)];
    this.#owedPalifico = dice.map((count) => rules.palifico && count > 1);
    this.#beginRound(0, false);
  }

  /** Those who are still in, from this seat on. */
  #seatsFrom = (seat) => range(seat, seat + this.dice.length).map((each) => each % this.dice.length).filter((each) => this.dice[each]);

  #beginRound(opener, palifico) {
    const roll = () => 1 + Math.floor(this.#random() * this.rules.sides);
    Object.assign(this, { turn: (this.#opener = opener), bidder: null, bids: [], palifico, round: this.round + 1 });
    this.hands = this.dice.map((count) => range(0, count).map(roll).sort());
  }

  get ladder() { return new Ladder(this.rules, this.dice.filter(Boolean), this.palifico, this.round <= CALZA_ROUNDS, this.bids); }

  legalMoves = () => (this.turn === null ? [] : this.ladder.legalMoves(this.bids.at(-1)));

  position() {
    const seats = this.#seatsFrom(this.turn);
    return {
      hand: this.hands[this.turn], opposingDice: seats.slice(1).map((seat) => this.dice[seat]), bids: [...this.bids],
      palifico: this.palifico, calza: this.ladder.calls.includes("calza"), ...(this.lives && { lives: seats.map((seat) => this.lives[seat]) }),
    };
  }

  play(move) {
    check(this.turn !== null, "the match is over, so nobody can move");
    if (/^\d+x\d+$/.test(move)) this.ladder.checkRaise(this.bids.at(-1), readBid(move));
    check(this.legalMoves().includes(move), `${move} cannot be the next move`);
    if (this.ladder.calls.includes(move)) return this.#settle(move);
    this.bids.push(readBid(move));
    [this.bidder, this.turn] = [this.turn, this.#seatsFrom(this.turn)[1]];
  }

  /** What the seat loses by this call, before that is cut to what it has. To regain one is to lose -1. */
  #lossOf(seat, call, excess) {
    const [isCaller, isBidder] = [seat === this.turn, seat === this.bidder];
    if (call !== "challenge") return excess ? Number(isCaller) : call === "calza" ? -isCaller : Number(!isCaller);
    if (!this.ladder.hasVariedLosses) return Number(excess < 0 ? isBidder : isCaller);
    return excess < 0 ? -excess * isBidder : excess > 0 ? excess * isCaller : Number(!isBidder);
  }

  #settle(call) {
    const { hands, turn: caller, bidder, ladder, rules } = this;
    const [bid, stock] = [this.bids.at(-1), this.lives ?? this.dice];
    const count = ladder.held(hands.flat(), bid[1]);
    const isRight = ladder.isRight(call, bid, count);
    const [right, wrong] = isRight ? [caller, call === "calza" ? caller : bidder] : [bidder, caller];
    const losses = stock.map((had, seat) => had - Math.min(Math.max(had - this.#lossOf(seat, call, count - bid[0]), 0), this.#full[seat]));
    const [next] = this.#seatsFrom(this.#opener + 1);
    this.showdown = { hands, bid, call, caller, bidder, count, losses, loser: losses[wrong] > 0 ? wrong : null };
    losses.forEach((loss, seat) => { if (!(stock[seat] -= loss)) this.dice[seat] = 0; });
    const left = this.#seatsFrom(0).filter((seat) => !(rules.single_round && seat === wrong));
    if (left.length === 1 || rules.single_round) {
      Object.assign(this, { turn: null, winner: left.length === 1 ? left[0] : null });
      return;
    }
    const isDue = this.#owedPalifico[wrong] && this.dice[wrong] === 1;
    if (isDue) this.#owedPalifico[wrong] = false;
    const isPalifico = isDue && left.length > 2;
    this.#beginRound(this.#seatsFrom(isPalifico ? wrong : { loser: wrong, winner: right, next }[rules.opener])[0], isPalifico);
  }
}
