// Play Liar's Dice or Skull from a table that `bluffkit export --format json` wrote.
// It needs nothing else, in a browser or in Node. docs/exports.md describes the file.
//
//   const table = loadTable(json);
//   table.lookup({ hand: [1, 2, 4, 4, 6], opposingDice: [5], bids: [[3, 4]] });  // dice
//   table.lookup({ seat: 0, moves: ["flower", "disc", "disc"] });               // Skull
//
// Each gives { moves: { "4x4": 0.7, challenge: 0.3 }, fallback: false }, and `draw` picks a move.

const VERSION = 2;

export function loadTable(document) {
  const { about, rows } = typeof document === "string" ? JSON.parse(document) : document;
  if (about?.format !== "export") throw new Error("this is not a bluffkit export");
  if (about.version > VERSION) throw new Error(`this export has version ${about.version}; upgrade bluffkit.js`);
  if (!about.rules || about.kind === "information_states") throw new Error("this is not a table of dice or Skull");
  const byPlace = new Map(rows.map((row) => [`${row.round}|${row.position}|${row.hand}`, row.moves]));
  const find = (round, position, hand = "") => byPlace.get(`${round}|${position}|${hand}`);
  if ("dice" in about.rules) return new DiceTable(about, find);
  return new SkullTable(about, find, about.kind === "trees" ? new Trees(about.book, rows) : null);
}

export function draw({ moves }, random = Math.random) {
  let left = random();
  return Object.keys(moves).find((move) => (left -= moves[move]) < 0) ?? Object.keys(moves).at(-1);
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const range = (first, end) => Array.from({ length: Math.max(end - first, 0) }, (_, index) => first + index);
const clipped = (number, low, high) => Math.min(Math.max(number, low), high) - low;
const check = (holds, why) => { if (!holds) throw new RangeError(why); };

function normalised(entries) {
  const whole = sum(entries.map(([, weight]) => weight));
  return entries.filter(([, weight]) => weight > 0).map(([key, weight]) => [key, weight / whole]);
}

/** The moves of the deepest row that has any on the menu, which maps slots to moves. */
function bookMoves({ layers, labels, slots }, find, facts, menu) {
  const told = [];
  let moves = null;
  for (const layer of layers) {
    told.push(layer.map((fact) => `${fact}=${labels[fact]?.[facts[fact]] ?? facts[fact]}`).join(" "));
    const row = Object.entries(find("full table", told.join("; ")) ?? {});
    const offered = row.map(([slot, chance]) => [menu[slots.indexOf(slot)], chance]).filter(([move]) => move);
    if (offered.length) moves = Object.fromEntries(normalised(offered));
  }
  return moves;
}

class DiceTable {
  constructor(about, find) {
    Object.assign(this, { about, find, sides: about.rules.sides });
    this.faceFirst = about.rules.bidding === "face_first";
    this.wild = { none: 0, ones: 1, highest: this.sides }[about.rules.wild];
  }

  /** `opposingDice` counts those of each player who is still in, from the next to move on. */
  lookup({ hand, opposingDice, bids = [] }) {
    const counts = [hand.length, opposingDice].flat();
    const turn = { hand, counts, bids, dice: sum(counts), bid: bids.at(-1) };
    const { players, dice, dice_by_seat: uneven } = this.about.rules;
    const start = (uneven === "even" ? Array(players).fill(dice) : uneven.split("v")).sort().reverse();
    const canArise = [...counts].sort().reverse().every((count, rank) => Number.isInteger(count) && count > 0 && count <= start[rank]);
    check(counts.length > 1 && canArise, `this table has no round of ${counts.join("v")} dice`);
    check([...hand, ...bids.map(([, face]) => face)].every((face) => range(1, this.sides + 1).includes(face)), "no die has that face");
    bids.forEach(([quantity, face], index) => check(
      range(this.#least({ ...turn, bid: bids[index - 1] }, face), turn.dice + 1).includes(quantity),
      `${quantity}x${face} is not a legal raise`));
    const isBook = counts.length >= (this.about.book?.fewest_players ?? Infinity);
    const moves = isBook ? bookMoves(this.about.book, this.find, ...this.#summarise(turn)) : this.#headsUp(turn);
    return { moves: moves ?? { [this.#defaultMove(turn)]: 1 }, fallback: !moves };
  }

  #headsUp({ hand, counts, bids }) {
    const round = (bids.length % 2 ? [counts[1], counts[0]] : counts).join("v");
    return this.find(round, bids.map((bid) => bid.join("x")).join(" ") || "opening", [...hand].sort().join(" "));
  }

  #held = (hand, face) => hand.filter((die) => die === face || die === this.wild).length;
  #hits = (face) => (this.wild && this.wild !== face ? 2 : 1);
  #usual = (dice, face) => Math.floor((dice * this.#hits(face)) / this.sides);
  #rank = (dice, [quantity, face]) =>
    (this.faceFirst ? (face - 1) * dice + quantity - 1 : (quantity - 1) * this.sides + face - 1);

  #least({ bid, dice }, face) {
    if (!bid) return 1;
    if (face > bid[1]) return this.faceFirst ? 1 : bid[0];
    return this.faceFirst && face < bid[1] ? dice + 1 : bid[0] + 1;
  }

  #defaultMove(turn) {
    const { hand, bid, dice } = turn;
    if (bid && this.#held(hand, bid[1]) < bid[0]) return "challenge";
    const risk = ([quantity, face]) => {
      const missing = quantity - this.#held(hand, face);
      return 2 * missing + (missing > 0 && face === this.wild);
    };
    const raises = range(1, this.sides + 1)
      .map((face) => [Math.max(this.#held(hand, face), this.#least(turn, face)), face])
      .filter(([quantity]) => quantity <= dice)
      .sort((a, b) => risk(a) - risk(b) || this.#rank(dice, b) - this.#rank(dice, a));
    return raises[0]?.join("x") ?? "challenge";
  }

  #menuFaces({ hand, bid }) {
    const faces = [bid?.[1] ?? 0];
    const promise = (face) => 2 * this.#held(hand, face) + 16 * (face !== this.wild);
    for (const place of bid ? [1, 2, 3] : [1, 2, 3, 0]) {
      const left = range(this.faceFirst && bid ? bid[1] + 1 : 1, this.sides + 1).filter((face) => !faces.includes(face));
      if (!this.faceFirst || place % 3 === 0) left.sort((a, b) => promise(a) - promise(b));
      faces[place] = left.at(-1) ?? 0;
    }
    return faces;
  }

  #odds(face, unseen, needed) {
    const hits = this.#hits(face);
    if (needed <= 0 || needed > unseen || hits === this.sides) return needed > unseen ? 0 : 15;
    const spare = unseen * hits - (needed - 0.5) * this.sides;
    return 1 + clipped(Math.floor((4 * spare) / Math.sqrt(unseen * hits * (this.sides - hits))), -7, 6);
  }

  #summarise(turn) {
    const { hand, counts, bids, dice } = turn;
    const [quantity, face] = turn.bid ?? [0, 0];
    const faces = this.#menuFaces(turn);
    const rise = (back) => {
      const [bid, under] = [bids.at(-back), bids.at(-back - 1)];
      if (!under) return 0;
      return bid[1] === under[1] ? Math.min(1 + bid[0] - under[0], 4) : 1;
    };
    const choose = (n, k) => (k ? (choose(n - 1, k - 1) * n) / k : 1);
    const facts = {
      face, dice,
      height: clipped(quantity - this.#usual(dice, face), -6, 4),
      odds: face && this.#odds(face, dice - hand.length, quantity - this.#held(hand, face)),
      crowd: clipped(counts.length, 3, 6),
      players: counts.length,
      own_dice: hand.length,
      ...Object.fromEntries(faces.map((shown, place) => [`held_${place}`, shown && this.#held(hand, shown)])),
      rise: rise(1), earlier_rise: rise(2), earliest_rise: rise(3),
      support: Math.min(bids.filter((bid) => bid[1] === face).length, 4),
      next_dice: counts[1], bidder_dice: counts.at(-1), earlier_bidder_dice: counts.at(-2),
      seating: counts.reduce((code, count) => 6 * code + count),
      hand: sum([...hand].sort().map((die, index) => choose(die + index - 1, index + 1))),
      bids: bids.reduce((bits, bid) => bits | (1 << (this.#rank(dice, bid) % 24)), 0),
    };
    return [facts, this.about.book.every_move ? this.#everyMove(turn) : this.#menu(turn, faces)];
  }

  #menu(turn, faces) {
    const bidsOf = (face) => range(0, 6).map((step) => {
      const [least, usual] = [this.#least(turn, face), this.#usual(turn.dice, face)];
      const quantity = step ? Math.max(least, usual - 4) + step : least;
      return face && quantity <= Math.min(Math.max(least + 1, usual + 3), turn.dice) && `${quantity}x${face}`;
    });
    return [turn.bid && "challenge", ...faces.flatMap(bidsOf)];
  }

  #everyMove(turn) {
    const menu = { [turn.dice * this.sides]: turn.bid && "challenge" };
    for (const face of range(1, this.sides + 1)) {
      for (const quantity of range(this.#least(turn, face), turn.dice + 1)) {
        menu[this.#rank(turn.dice, [quantity, face])] = `${quantity}x${face}`;
      }
    }
    return menu;
  }
}

const [LAYING, OPENING, BIDDING, TURNING, GIVING_UP, LOSING] = range(0, 6);
const [IN_HAND, NO_SKULL, CERTAIN] = [0, 5, 240];
const SECRETS = ["skull in hand", ...range(1, 5).map((height) => `skull at ${height}`), "no skull"];

/** A match of Skull as one seat follows it. */
class Sight {
  constructor(rules, seat, discs, scores, starter, hasSkull) {
    Object.assign(this, { rules, me: seat, discs: [...discs], scores: [...scores], secret: hasSkull ? IN_HAND : NO_SKULL });
    this.doubts = discs.map((count) => Math.floor((CERTAIN * (rules.flowers + 1 - count)) / (rules.flowers + 1)));
    this.surplus = 0;
    this.beginRound(starter);
  }

  beginRound(starter) {
    const zeros = () => this.discs.map(() => 0);
    Object.assign(this, { starter, seat: starter, phase: LAYING, bid: 0, bidder: starter, bids: [] });
    Object.assign(this, { stacks: zeros(), turned: zeros(), passed: zeros(), hasBid: zeros() });
    if (this.secret !== NO_SKULL) this.secret = IN_HAND;
  }

  rivalsOf(seat) {
    const everyone = range(seat + 1, seat + this.discs.length).map((other) => other % this.discs.length);
    return everyone.filter((other) => this.discs[other]);
  }

  get isOver() { return this.scores.includes(this.rules.wins) || !this.rivalsOf(this.starter).length; }
  get onTable() { return sum(this.stacks); }
  get mustTurnOwn() { return this.phase === TURNING && this.turned[this.seat] < this.stacks[this.seat]; }

  /** For the seat to move, in the order in which the fallback tries them. */
  legalMoves(secret = this.seat === this.me ? this.secret : undefined) {
    const { phase, seat } = this;
    const hasSkull = secret === IN_HAND;
    const lays = [this.discs[seat] - this.stacks[seat] > hasSkull && "flower", hasSkull && "skull"];
    const bids = range(this.bid + 1, this.onTable + 1).map((bid) => `bid ${bid}`);
    const owners = this.mustTurnOwn ? [seat] : range(0, this.discs.length);
    const turns = owners.map((owner) => this.turned[owner] < this.stacks[owner] && `turn ${owner}`);
    const losses = [(this.discs[seat] > 1 || secret === undefined || phase === LOSING) && "lose flower", "lose skull"];
    return [lays, [...lays, ...bids], ["pass", ...bids], turns, losses, losses][phase].filter(Boolean);
  }

  /** The move for each abstract action that is legal with this secret. `choices` are the stacks to turn. */
  menu(secret, choices) {
    const { bid, onTable } = this;
    const raises = [...range(1, 5).map((step) => bid + step < onTable && `bid ${bid + step}`), `bid ${onTable}`];
    const menu = ["flower", "skull", "pass", "lose flower", "lose skull", ...raises, ...choices.map((seat) => `turn ${seat}`)];
    const legal = this.legalMoves(secret);
    return menu.map((move) => legal.includes(move) && move);
  }

  check(move) {
    const [verb, number] = move.split(" ");
    const plain = { disc: "flower", lose: "lose flower" }[move] ?? (verb === "turn" ? `turn ${number}` : move);
    check(!this.isOver && this.legalMoves().includes(plain), `${move} cannot be the next move`);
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
    const doubt = this.doubts[owner];
    this.turned[owner] += 1;
    this.surplus += isSkull ? 1 : -(owner !== this.bidder);
    if (isSkull) {
      [this.doubts[owner], this.seat, this.phase] = [0, owner, owner === this.bidder ? GIVING_UP : LOSING];
      return null;
    }
    if (this.turned[owner] === this.discs[owner]) this.doubts[owner] = CERTAIN;
    else if (owner !== this.bidder) this.doubts[owner] += Math.floor((doubt * (CERTAIN - doubt)) / (2 * CERTAIN));
    if (sum(this.turned) < this.bid) return null;
    this.scores[this.bidder] += 1;
    this.beginRound(this.bidder);
    return "after a score";
  }

  #lose(isSkull) {
    const { bidder, seat } = this;
    const ways = this.discs[bidder] * (seat === bidder ? 2 : 1);
    this.doubts[bidder] += Math.floor((CERTAIN - this.doubts[bidder]) / ways);
    if (isSkull) this.secret = NO_SKULL;
    this.discs[bidder] -= 1;
    this.beginRound(this.discs[bidder] ? bidder : seat === bidder ? this.rivalsOf(bidder)[0] : seat);
    return seat === bidder ? "after the challenger's skull" : "after the other's skull";
  }
}

const roundedUp = (weights) => {
  const whole = sum(weights);
  return weights.map((weight) => (whole > 0 ? Math.ceil((1000 * weight) / whole) : 0));
};
const level = (chance) => Math.min(Math.floor(32 * chance), 31);

/** Every seat's range, as a table of trees keeps it. Its sums are in Python's order, to the last bit. */
class Ranges {
  constructor(sight) {
    this.sight = sight;
    this.weights = sight.discs.map((count) => roundedUp([count, 0, 0, 0, 0, sight.rules.flowers + 1 - count]));
  }

  left = (seat) => this.sight.stacks[seat] - this.sight.turned[seat];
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
    const left = this.weights.map((_, other) => this.left(other));
    if (bid > this.sight.onTable) return [0];
    let odds = 1;
    for (let needed = bid - sum(this.sight.turned) - left[seat]; needed > 0; needed--) {
      const [[owner, chance]] = this.safest(seat, left);
      [left[owner], odds] = [left[owner] - 1, odds * chance];
    }
    return [odds, left.map((count, other) => this.left(other) - count)];
  }

  /** `ways` gives a secret's moves that look alike, each as the secret after it and its likelihood. */
  update(seat, ways) {
    const after = SECRETS.map(() => 0);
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
    const height = this.left(owner);
    this.weights[owner] = this.weights[owner].map((weight, secret) => ((secret === height) === isSkull ? weight : 0));
  }

  pickUp() {
    this.weights = this.weights.map((own) => roundedUp([sum(own.slice(0, NO_SKULL)), 0, 0, 0, 0, own[NO_SKULL]]));
  }
}

/** A multiplayer blueprint of two decision trees: one to play by, and one to read the others by. */
class Trees {
  constructor({ slots }, rows) {
    Object.assign(this, { slots, roots: { "full table": {}, reading: {} } });
    for (const { round, position, moves } of rows.filter((row) => row.round in this.roots)) {
      let node = this.roots[round];
      for (const [, fact, sign, threshold] of position.matchAll(/(\w+)(<|>=)(\d+)/g)) {
        Object.assign(node, { fact, threshold: Number(threshold) });
        node = node[sign] ??= {};
      }
      node.moves = moves;
    }
  }

  /** Each abstract action that is on offer, as its move and its weight out of 255. */
  #row(tree, sight, [facts, choices], secret) {
    const isDown = secret > IN_HAND && secret < NO_SKULL && sight.phase <= BIDDING;
    facts.skull = isDown ? sight.stacks[sight.seat] - secret : 4 + (secret === NO_SKULL);
    const menu = sight.menu(secret, choices);
    let node = this.roots[tree];
    while (node?.fact) node = node[facts[node.fact] < node.threshold ? "<" : ">="];
    return menu.flatMap((move, slot) => (move ? [[move, Math.round(255 * (node?.moves?.[this.slots[slot]] ?? 0))]] : []));
  }

  moves(ranges) {
    const row = normalised(this.#row("full table", ranges.sight, this.#summarise(ranges), ranges.sight.secret));
    return row.length ? Object.fromEntries(row) : null;
  }

  /** Before the sight itself sees the move. */
  read(ranges, move) {
    const { phase, seat, bidder, stacks, discs } = ranges.sight;
    const [verb, owner, disc] = move.split(" ");
    if (phase === TURNING) return ranges.show(Number(owner), disc === "skull");
    if (phase === LOSING) {
      return ranges.update(bidder, (secret) => (secret === NO_SKULL ? [[secret, discs[bidder]]] : [[secret, discs[bidder] - 1], [NO_SKULL, 1]]));
    }
    const summary = this.#summarise(ranges);
    return ranges.update(seat, (secret) => {
      const row = new Map(this.#row("reading", ranges.sight, summary, secret));
      const chance = (made) => (row.has(made) ? (row.get(made) + 1) / (sum([...row.values()]) + row.size) : Number(verb === "bid"));
      if (phase === GIVING_UP) return [[secret, chance("lose flower")], [NO_SKULL, chance("lose skull")]];
      if (verb === "bid" || verb === "pass") return [[secret, chance(move)]];
      return [[secret, chance("flower")], secret === IN_HAND && [stacks[seat] + 1, chance("skull")]];
    });
  }

  /** Every feature but the mover's secret, and the stacks that it can turn. */
  #summarise(ranges) {
    const { sight, weights } = ranges;
    const { seat, phase, bid, bidder, stacks, discs, passed, onTable } = sight;
    const isLeader = (other) => Number(sight.scores[other] === sight.rules.wins - 1);
    const about = (other, rank = "") => (other === undefined ? [0, 0, 0, 0, 0] : [
      isLeader(other), discs[other], ranges.left(other), level(ranges.holds(other)),
      ranges.left(other) && level(ranges.flower(other, ranges.left(other))),
    ]).map((value, index) => [["match_point", "discs", "stack", "holds", "flower"][index] + rank, value]);
    const rivals = sight.rivalsOf(seat);
    const waiting = rivals.filter((other) => !(phase === LAYING ? stacks : passed)[other]);
    const canBid = phase === OPENING || phase === BIDDING;
    const makes = (other, number) => level(ranges.clean(other, number) * ranges.odds(other, number)[0]);
    const best = (seats) => Math.max(0, ...(canBid ? seats : []).map((other) => makes(other, bid + 1)));
    const odds = (number) => (canBid ? level(ranges.odds(seat, number)[0]) : 0);
    const turns = phase === TURNING ? ranges.safest(seat, weights.map((_, other) => ranges.left(other))) : [];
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
    const facts = {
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
    return [facts, turns.map(([owner]) => owner)];
  }
}

class SkullTable {
  constructor(about, find, trees) {
    Object.assign(this, { about, find, trees });
  }

  /** `moves` are those that the seat saw: from the match's start, or from the standing given. */
  lookup({ seat, moves = [], discs, scores, starter = 0, hasSkull = true }) {
    const { rules, book } = this.about;
    const each = (count) => Array(rules.players).fill(count);
    const sight = new Sight(rules, seat, discs ?? each(rules.flowers + 1), scores ?? each(0), starter, hasSkull);
    if (this.trees) sight.ranges = new Ranges(sight);
    let pages = this.#entry(sight);
    for (const move of moves) pages = this.#follow(sight, pages, move);
    check(!sight.isOver && sight.seat === seat && sight.phase < LOSING && !sight.mustTurnOwn, `seat ${seat} has no choice to make now`);
    const legal = sight.legalMoves();
    if (legal.length === 1) return { moves: { [legal[0]]: 1 }, fallback: false };
    if (sight.rivalsOf(seat).length + 1 >= (book?.fewest_players ?? Infinity)) {
      const found = this.trees ? this.trees.moves(sight.ranges) : bookMoves(book, this.find, ...this.#summarise(sight));
      return { moves: found ?? { [legal[0]]: 1 }, fallback: !found };
    }
    const mix = {};
    for (const [page, weight] of pages) {
      for (const [move, chance] of this.#row(sight, page)) mix[move] = (mix[move] ?? 0) + weight * chance;
    }
    return { moves: mix, fallback: pages.every(([page]) => !this.#storedRow(sight, page)) };
  }

  #chapter(sight) {
    const pair = [sight.me, ...sight.rivalsOf(sight.me)];
    if (pair.length !== 2 || !sight.discs[sight.me]) return null;
    const [discs, scores] = [sight.discs, sight.scores].map((counts) => pair.map((seat) => counts[seat]).join("v"));
    return `${discs} discs, ${scores} scores, ${sight.starter === sight.me ? "you" : "they"} start`;
  }

  #place = (sight) => `${sight.onTable} down; bids ${sight.bids.join(" ") || "none"}`;
  #beliefs = (chapter, page) =>
    ["you hold your skull", "they hold theirs"].map((belief) => this.find(chapter, page)?.[belief]);
  #storedRow = (sight, page) => this.find(
    this.#chapter(sight), `${page}; ${this.#place(sight)}`, sight.phase === GIVING_UP ? "giving up" : SECRETS[sight.secret]);
  #row = (sight, page) => Object.entries(this.#storedRow(sight, page) ?? { [sight.legalMoves()[0]]: 1 });

  #nearestPage(chapter, own, opposing) {
    let [nearest, least] = [null, Infinity];
    for (let number = 0; this.find(chapter, `page ${number}`); number++) {
      const [p, q] = this.#beliefs(chapter, `page ${number}`);
      const distance = 1000 * Math.abs(p - own) + Math.abs(q - opposing);
      if (distance < least) [nearest, least] = [`page ${number}`, distance];
    }
    return nearest;
  }

  #entry(sight) {
    const [own, opposing] = [sight.me, ...sight.rivalsOf(sight.me)].map((seat) => sight.ranges?.holdsAtStart(seat) ?? 1 - sight.doubts[seat] / CERTAIN);
    const unsure = own % 1 ? Math.min(Math.max(own, 0.25), 0.75) : own;
    return [[this.#nearestPage(this.#chapter(sight), unsure, opposing), 1]];
  }

  /** The chance of being on each page, once the sight has seen one more move. */
  #follow(sight, before, move) {
    let pages = before;
    const [chapter, place] = [this.#chapter(sight), this.#place(sight)];
    if (chapter && sight.seat === sight.me && ![TURNING, LOSING].includes(sight.phase)) {
      const chanceOn = (page) => this.#row(sight, page).find(([made]) => made === move)?.[1] ?? 0;
      const given = normalised(pages.map(([page, weight]) => [page, weight * chanceOn(page)]));
      if (given.length) pages = given;
    }
    sight.check(move);
    this.trees?.read(sight.ranges, move);
    const ending = sight.see(move);
    if (ending) sight.ranges?.pickUp();
    if (!ending || !chapter) return ending ? this.#entry(sight) : pages;
    const [next, holds, following] = [this.#chapter(sight), sight.secret !== NO_SKULL, new Map()];
    for (const [page, weight] of pages) {
      const lottery = normalised(Object.entries(this.find(chapter, `${page}; ${place}`, ending) ?? {}).map(([other, share]) => {
        const [p] = this.#beliefs(next, other);
        return [other, share * (holds ? p : 1 - p)];
      }));
      for (const [other, share] of lottery.length ? lottery : [[this.#nearestPage(next, Number(holds), 0.5), 1]]) {
        following.set(other, (following.get(other) ?? 0) + weight * share);
      }
    }
    return [...following];
  }

  #summarise(sight) {
    const { me, phase, bid, bidder, stacks, scores, discs, turned, onTable } = sight;
    const doubt = (seat) => [0, 70, 130, CERTAIN - 1].filter((edge) => sight.doubts[seat] > edge).length;
    const stance = (seat) => (sight.hasBid[seat] ? 0 : 1 + sight.passed[seat]);
    const rivals = sight.rivalsOf(me);
    const stillIn = rivals.filter((seat) => !sight.passed[seat]);
    const atStake = (test, most) => Math.min(sum(rivals.filter(test).map((seat) => Math.max(stacks[seat], 1))), most);
    const kindOfSeat = (seat) => 1 + (((doubt(seat) * 3 + stance(seat)) * 5 + stacks[seat]) * 4 + discs[seat] - 1) * 2 + scores[seat];
    const kindOfStack = (seat) => (((4 - doubt(seat)) * 3 + stance(seat)) * 2 + !turned[seat] + 1) * 4 - stacks[seat] + turned[seat];
    const choices = rivals.filter((seat) => phase === TURNING && turned[seat] < stacks[seat]).sort((a, b) => kindOfStack(a) - kindOfStack(b));
    const facts = {
      phase, bid, skull: sight.secret, stack: stacks[me], discs: discs[me], score: scores[me],
      doubt: doubt(me), has_bid: sight.hasBid[me], on_table: onTable, players: rivals.length + 1,
      bids: sum(sight.bids.map((made) => 2 ** (made - 1))),
      need: clipped(bid + 1 - stacks[me], -1, 6),
      room: clipped(onTable - bid, 1, 4),
      waiting: phase === LAYING ? rivals.filter((seat) => !stacks[seat]).length : stillIn.length,
      threats: Math.min(stillIn.filter((seat) => scores[seat] === sight.rules.wins - 1).length, 2),
      bidder_score: phase === BIDDING ? scores[bidder] : 0,
      bidder_need: phase === BIDDING ? clipped(bid - stacks[bidder], 0, 5) : 0,
      danger: [0, 1, 3].filter((edge) => sight.surplus > edge).length,
      wary: Number(sight.surplus > 1),
      harmless: atStake((seat) => doubt(seat) === 4, 3),
      vouched: atStake((seat) => stance(seat) === 0 && doubt(seat) < 4, 4),
      doubtful: atStake((seat) => [2, 3].includes(doubt(seat)), 3),
      ...(phase > BIDDING && { skull: 0, stack: 0, room: 0, waiting: 0, need: clipped(bid - sum(turned), 0, 3) }),
    };
    for (const index of range(0, 5)) {
      facts[`seat_${index + 1}`] = index < rivals.length ? kindOfSeat(rivals[index]) : 0;
      facts[`choice_${index}`] = index < choices.length ? 1 + kindOfStack(choices[index]) : 0;
    }
    return [facts, sight.menu(sight.secret, choices)];
  }
}
