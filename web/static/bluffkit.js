// Made from web/js/src by npm run build. Edit the files there.

// src/archive.js
var TENSOR_TYPES = {
  I8: Int8Array,
  U8: Uint8Array,
  U16: Uint16Array,
  F16: Uint16Array,
  U32: Uint32Array,
  I32: Int32Array,
  I64: BigInt64Array,
  F64: Float64Array
};
var MOST_PACKING = 1032;
async function readArchive(source) {
  const given = await bytesOf(source);
  const isPacked = given[0] === 31 && given[1] === 139;
  if (isPacked && !globalThis.DecompressionStream) {
    throw new Error("this browser has no DecompressionStream, so it cannot unpack a .gz table: update it, or serve the table unpacked");
  }
  try {
    const bytes = isPacked ? await unpacked(given) : given.byteOffset % 8 ? new Uint8Array(given) : given;
    const start = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
    const { __metadata__: { bluffkit: text }, ...layout } = JSON.parse(new TextDecoder().decode(bytes.subarray(8, start)));
    const tensors = {};
    for (const [name, { dtype, data_offsets: [first, end] }] of Object.entries(layout)) {
      if (start + end > bytes.length) throw new Error("it is cut short");
      const Type = TENSOR_TYPES[dtype] ?? Uint8Array;
      tensors[name] = new Type(bytes.buffer, bytes.byteOffset + start + first, (end - first) / Type.BYTES_PER_ELEMENT);
    }
    if (!isPacked) await checkDigest(text, tensors);
    return [JSON.parse(text), tensors];
  } catch (cause) {
    throw new Error("this file is damaged, or is not a bluffkit table; an export in JSON is for loadTable", { cause });
  }
}
async function bytesOf(source) {
  if (source?.ok === false) throw new Error(`${source.url} could not be fetched: status ${source.status}`);
  const data = source?.arrayBuffer ? await source.arrayBuffer() : source;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data?.byteLength === void 0) throw new TypeError("give a table file's bytes, a Blob or a Response");
  return new Uint8Array(data);
}
async function unpacked(packed) {
  const size = new DataView(packed.buffer, packed.byteOffset).getUint32(packed.length - 4, true);
  const bytes = new Uint8Array(Math.min(size, MOST_PACKING * packed.length));
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let filled = 0, chunk; !(chunk = await reader.read()).done; filled += chunk.value.length) {
    bytes.set(chunk.value, filled);
  }
  return bytes;
}
async function checkDigest(header, { sha256, ...tensors }) {
  if (!globalThis.crypto?.subtle) return;
  const parts = Object.keys(tensors).sort().flatMap((name) => [name, tensors[name]]);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await new Blob([header, ...parts]).arrayBuffer()));
  if (digest.some((byte, index) => byte !== sha256[index])) throw new Error("its checksum does not match");
}

// src/common.js
var sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
var clipped = (number, low, high) => Math.min(Math.max(number, low), high) - low;
var isWhole = (number, low, high) => Number.isInteger(number) && low <= number && number <= high;
function range(first, end) {
  const numbers = [];
  for (let number = first; number < end; number++) numbers.push(number);
  return numbers;
}
function check(holds, why) {
  if (!holds) throw new RangeError(why);
}
function normalised(entries) {
  const whole = sum(entries.map(([, weight]) => weight));
  return entries.filter(([, weight]) => weight > 0).map(([key, weight]) => [key, weight / whole]);
}
function gathered(entries) {
  const weights = {};
  for (const [key, weight] of entries) weights[key] = (weights[key] ?? 0) + weight;
  return weights;
}
function ownIn(bytes) {
  const own = bytes?.length ? JSON.parse(typeof bytes === "string" ? bytes : new TextDecoder().decode(bytes)) : { features: {}, actions: {} };
  for (const each of [...Object.values(own.features), ...Object.values(own.actions)]) {
    each.values = each.values.flatMap((value, run) => Array(each.repeats[run]).fill(value));
  }
  return own;
}
function derive({ own }, sizes, features) {
  const answer = ({ inputs, values }) => values[inputs.reduce((index, name) => index * sizes[name] + features[name], 0)];
  for (const [name, tabulated] of Object.entries(own.features)) features[name] = answer(tabulated);
  return Object.values(own.actions).map(answer);
}
function layeredMoves(layers, features, menu) {
  const offered = layers.rowsAlong(features).map((row2) => row2.filter(([slot]) => menu[slot]));
  const row = offered.findLast((each) => each.length);
  return row && gathered(normalised(row.map(([slot, weight]) => [menu[slot], weight])));
}
function draw({ moves }, random = Math.random) {
  let left = random();
  return Object.keys(moves).find((move) => (left -= moves[move]) < 0) ?? Object.keys(moves).at(-1);
}

// src/dice-rules.js
var CALZA_ROUNDS = 100;
var spellBid = (bid) => bid.join("x");
var readBid = (move) => move.split("x").map(Number);
var startingDice = ({ players, dice, dice_by_seat: uneven = "even" }) => uneven === "even" ? Array(players).fill(dice) : uneven.split("v").map(Number);
function checkKnown(rules) {
  const known = {
    bidding: ["face_first", "quantity_first", "perudo"],
    wild: ["none", "ones", "highest"],
    spot_on: [false],
    penalty: ["one"],
    lives: [0],
    opener: ["loser"]
  };
  for (const [name, values] of Object.entries(known)) {
    check(!(name in rules) || values.includes(rules[name]), `bluffkit.js cannot play ${name}=${rules[name]}`);
  }
}
var Ladder = class {
  constructor(rules, counts, isPalifico = false, mayCalza = true) {
    Object.assign(this, { sides: rules.sides, order: rules.bidding, dice: sum(counts), isPalifico });
    this.faces = range(1, rules.sides + 1);
    this.wild = isPalifico ? 0 : { none: 0, ones: 1, highest: rules.sides }[rules.wild];
    const hasCalza = rules.calza && mayCalza && !isPalifico && counts.length > 2;
    this.calls = hasCalza ? ["challenge", "calza"] : ["challenge"];
  }
  held = (hand, face) => hand.filter((die) => die === face || die === this.wild).length;
  /** How many of a die's sides count for this face. */
  hits = (face) => this.wild && this.wild !== face ? 2 : 1;
  usual = (face) => Math.floor(this.dice * this.hits(face) / this.sides);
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
  legalMoves = (bid) => [...this.raises(bid).map(spellBid), ...bid ? this.calls : []];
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
  isRight = (call, [quantity], count) => call === "calza" ? count === quantity : count < quantity;
};
var DiceMatch = class {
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
  legalMoves = () => this.turn === null ? [] : this.ladder.legalMoves(this.bids.at(-1));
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
};

// src/dice-counting.js
var SIZES = [2, 3, 4, 6, 8, 11, 15, 21, 29, 40];
var FACE_NAMES = ["ones", "twos", "threes", "fours", "fives", "sixes"];
var COUNTING_FEATURES = {
  facing: 3,
  margin: 9,
  best_margin: 9,
  wild_margin: 9,
  dice_up_to: SIZES.length,
  held: 6,
  best_held: 6,
  wild_held: 6,
  left_over: 3,
  best_support: 3,
  heads_up: 2,
  quantity: 41,
  best_face: 7,
  ...Object.fromEntries(FACE_NAMES.map((name) => [name, 6]))
};
var expected = ({ ladder, hand }, face) => ladder.held(hand, face) + Math.floor((ladder.dice - hand.length) * ladder.hits(face) / ladder.sides);
var support = ({ bids }, face) => Math.min(bids.filter((bid) => bid[1] === face).length, 2);
var canBid = ({ ladder, bid }, face) => face > 0 && ladder.least(bid, face) <= ladder.dice;
function facesOf(turn) {
  const { ladder, hand, bid } = turn;
  const [same, merit] = [bid?.[1] ?? 0, (face) => 2 * (ladder.held(hand, face) - ladder.least(bid, face)) + support(turn, face)];
  const others = ladder.faces.filter((face) => face !== same && face !== ladder.wild && canBid(turn, face));
  const [best = 0, second = 0] = others.sort((a, b) => merit(b) - merit(a) || b - a);
  return [same, best, second, ladder.wild === same ? 0 : ladder.wild];
}
function countingFeatures(turn) {
  const { ladder, hand, counts, bid } = turn;
  const [same, best, , wild] = facesOf(turn);
  const held = (face) => face && ladder.held(hand, face);
  const marginOf = (face) => canBid(turn, face) ? clipped(expected(turn, face) - ladder.least(bid, face), -4, 4) : 0;
  return {
    facing: same && 1 + (same === ladder.wild),
    margin: clipped(same && expected(turn, same) - bid[0], -4, 4),
    best_margin: marginOf(best),
    wild_margin: marginOf(wild),
    dice_up_to: SIZES.findIndex((most) => ladder.dice <= most),
    held: held(same),
    best_held: held(best),
    wild_held: held(ladder.wild),
    left_over: (ladder.dice - hand.length) % 3,
    best_support: support(turn, best),
    heads_up: Number(counts.length === 2),
    quantity: bid?.[0] ?? 0,
    best_face: best,
    ...Object.fromEntries(FACE_NAMES.map((name, index) => [name, hand.filter((die) => die === index + 1).length]))
  };
}
function countingMenu(turn) {
  const { ladder, bid } = turn;
  const bidsOf = (face) => range(0, 5).map((step) => {
    if (!canBid(turn, face)) return null;
    return spellBid([Math.min(Math.max(ladder.least(bid, face), step && expected(turn, face) + step - 3), ladder.dice), face]);
  });
  const [challenge, calza] = bid ? ladder.calls : [];
  return [challenge, ...facesOf(turn).flatMap(bidsOf), calza];
}

// src/dice-layers.js
var DICE_FEATURES = {
  face: 7,
  height: 11,
  odds: 16,
  crowd: 4,
  players: 9,
  dice: 41,
  own_dice: 6,
  held_0: 6,
  held_1: 6,
  held_2: 6,
  held_3: 6,
  rise: 5,
  earlier_rise: 5,
  earliest_rise: 5,
  support: 5,
  next_dice: 6,
  bidder_dice: 6,
  earlier_bidder_dice: 6,
  seating: 6 ** 8,
  hand: 252,
  bids: 2 ** 24,
  palifico: 2,
  ...COUNTING_FEATURES
};
var choose = (n, k) => k ? choose(n - 1, k - 1) * n / k : 1;
var handIndex = (hand) => sum([...hand].sort().map((die, index) => choose(die + index - 1, index + 1)));
function summariseDice(turn, view) {
  const { ladder, hand, counts, bids } = turn;
  const [quantity, face] = turn.bid ?? [0, 0];
  const faces = menuFaces(turn);
  const rise = (back) => {
    const [bid, under] = [bids.at(-back), bids.at(-back - 1)];
    if (!under) return 0;
    return bid[1] === under[1] ? Math.min(1 + bid[0] - under[0], 4) : 1;
  };
  const features = {
    face,
    dice: ladder.dice,
    height: clipped(quantity - ladder.usual(face), -6, 4),
    odds: face && oddsOf(ladder, face, ladder.dice - hand.length, quantity - ladder.held(hand, face)),
    crowd: clipped(counts.length, 3, 6),
    players: counts.length,
    own_dice: hand.length,
    ...Object.fromEntries(faces.map((shown, place) => [`held_${place}`, shown && ladder.held(hand, shown)])),
    rise: rise(1),
    earlier_rise: rise(2),
    earliest_rise: rise(3),
    support: Math.min(bids.filter((bid) => bid[1] === face).length, 4),
    next_dice: counts[1],
    bidder_dice: counts.at(-1),
    earlier_bidder_dice: counts.at(-2),
    seating: counts.reduce((code, count) => 6 * code + count),
    hand: handIndex(hand),
    bids: bids.reduce((bits, bid) => bits | 1 << ladder.rank(bid) % 24, 0),
    palifico: Number(ladder.isPalifico),
    ...countingFeatures(turn)
  };
  const codes = derive(view, DICE_FEATURES, features);
  return [features, [diceMenu, movesByRank, countingMenu][view.actions]?.(turn, faces) ?? ownMenu(turn, codes)];
}
function ownMenu({ ladder, bid }, codes) {
  const raises = ladder.raises(bid).map(spellBid);
  const move = (code) => code < 8 ? bid && ladder.calls[code] : raises.find((each) => each === spellBid([code >> 3, code & 7]));
  return codes.map(move);
}
function menuFaces({ ladder, hand, bid }) {
  const [faces, isFaceFirst] = [[bid?.[1] ?? 0], ladder.order === "face_first"];
  const promise = (face) => 2 * ladder.held(hand, face) + 16 * (face !== ladder.wild);
  for (const place of bid ? [1, 2, 3] : [1, 2, 3, 0]) {
    const left = range(isFaceFirst && bid ? bid[1] + 1 : 1, ladder.sides + 1).filter((face) => !faces.includes(face));
    if (!isFaceFirst || place % 3 === 0) left.sort((a, b) => promise(a) - promise(b));
    faces[place] = left.at(-1) ?? 0;
  }
  return faces;
}
function oddsOf(ladder, face, unseen, needed) {
  const [hits, sides] = [ladder.hits(face), ladder.sides];
  if (needed <= 0 || needed > unseen || hits === sides) return needed > unseen ? 0 : 15;
  const spare = unseen * hits - (needed - 0.5) * sides;
  return 1 + clipped(Math.floor(4 * spare / Math.sqrt(unseen * hits * (sides - hits))), -7, 6);
}
function diceMenu({ ladder, bid }, faces) {
  const bidsOf = (face) => range(0, 6).map((step) => {
    const [least, usual] = [ladder.least(bid, face), ladder.usual(face)];
    const quantity = step ? Math.max(least, usual - 4) + step : least;
    return face && quantity <= Math.min(Math.max(least + 1, usual + 3), ladder.dice) && spellBid([quantity, face]);
  });
  const [challenge, calza] = bid ? ladder.calls : [];
  return [challenge, ...faces.flatMap(bidsOf), calza];
}
function movesByRank({ ladder, bid }) {
  const menu = Array(ladder.dice * ladder.sides).fill(null);
  for (const raise of ladder.raises(bid)) menu[ladder.rank(raise)] = spellBid(raise);
  return [...menu, ...bid ? ladder.calls : []];
}

// src/dice-network.js
var POSITION_FEATURES = { own_dice: 5, next_dice: 5, bidder_dice: 5, crowd: 7, size: 10, palifico: 2, standing_face: 7, standing_height: 8, rise: 5 };
var POSITION_MEASURES = [
  "dice",
  "third_dice",
  "excess",
  "standing_own",
  "standing_next",
  "standing_bidder",
  "wild_own",
  "wild_next",
  "wild_others",
  "bidder_oddness",
  "oddness"
];
var OPTION_FEATURES = { face: 6, move: 6, room: 9, expected: 8, parity: 2, said: 3, next_said: 3 };
var OPTION_MEASURES = [
  "fraction",
  "own",
  "next",
  "third",
  "bidder",
  "others",
  "own_elsewhere",
  "others_elsewhere",
  "next_lower",
  "next_higher",
  "table_lower",
  "table_higher",
  "total"
];
var spelledOut = (features) => Object.entries(features).flatMap(([name, size]) => range(0, size).map((value) => `${name}=${value}`));
var INPUTS = [...spelledOut(POSITION_FEATURES), ...POSITION_MEASURES, ...spelledOut(OPTION_FEATURES), ...OPTION_MEASURES];
var NETWORK_UNITS = range(0, 64).map((unit) => `unit ${unit}`);
var NETWORK_ROWS = [INPUTS, NETWORK_UNITS, NETWORK_UNITS, NETWORK_UNITS].map((names) => [...names, "bias"]);
var INPUT_NUMBERS = new Map(INPUTS.map((name, number) => [name, number]));
var TABLE_SIZES = [3, 4, 5, 6, 8, 11, 15, 21, 29];
var READ_UNIT = 32;
var [WIDEST_SCORE, SURE_WEIGHT, RAREST_MOVE, BID_TREMBLE] = [50, 1e30, 2 ** -9, 3e-4];
var UNREAD = { face: 0, rise: 0, oddness: 0, surplus: Array(7).fill(0) };
function networkMoves(layers, turn) {
  const { ladder, counts, bids, hand, most } = turn;
  const turned = (items, by) => items.map((_, place) => items[(place + by) % items.length]);
  let seats = turned(counts, counts.length - bids.length % counts.length).map((dice) => ({ dice, ...UNREAD }));
  bids.forEach((bid, index) => {
    const state = { ladder, seats, bid: bids[index - 1], most };
    seats = [...seats.slice(1), readAfter(state, nodeOf(layers, state).actions, bid)];
  });
  const { inputs, actions } = nodeOf(layers, { ladder, seats, bid: turn.bid, most });
  const weights = actions.map(({ move, face, weight }) => [move, weight[ladder.held(hand, face)]]);
  const best = Math.max(...weights.map(([, weight]) => weight));
  const reads = seats.map(({ face, rise, oddness, surplus }) => ({ face, rise, oddness, surplus: surplus.slice(1) }));
  return [gathered(normalised(weights.filter(([, weight]) => weight >= RAREST_MOVE * best))), { reads, inputs }];
}
function nodeOf(layers, state) {
  const { ladder, seats, bid, most } = state;
  const common = positionInputs(state);
  const calls = (bid ? ladder.calls : []).map((call) => [bid[1], bid[0], call === "calza" ? 4 + (seats[0].dice === most) : 3, call]);
  const raises = ladder.faces.map((face) => [face, ladder.least(bid, face), bid ? 1 + (face !== bid[1]) : 0]);
  const options = [...raises, ...calls].filter(([, least]) => least <= ladder.dice).map(([face, least, move, call]) => {
    const [own, expected2] = [optionInputs(state, face, least, move), Math.floor(expectedUnits(state, face) / READ_UNIT)];
    const scores = scoresOf(layers, { ...common, ...own });
    const weightOf = (quantity) => scores.slice(6 * clipped(quantity - expected2, -5, 4)).slice(0, 6).map((score) => 2 ** score);
    if (call) return [own, [{ move: call, face, weight: settledCall(state, call, weightOf(least)) }]];
    const quantities = [least, ...range(Math.max(least + 1, expected2 - 4), Math.min(expected2 + 3, ladder.dice) + 1)];
    return [own, quantities.map((quantity) => ({ move: spellBid([quantity, face]), face, weight: weightOf(quantity) }))];
  });
  return { inputs: [common, ...options.map(([own]) => own)], actions: options.flatMap(([, actions]) => actions) };
}
function scoresOf([first, ...others], inputs) {
  const through = (layer, terms) => {
    const sums = [...layer.at(-1)];
    for (const [row, value] of terms) for (let unit = 0; value && unit < sums.length; unit++) sums[unit] += value * layer[row][unit];
    return sums;
  };
  let units = through(first, Object.entries(inputs).map(([name, value]) => [INPUT_NUMBERS.get(name), value]));
  for (const layer of others) units = through(layer, units.map((unit, row) => [row, Math.max(unit, 0)]));
  return units.map((score) => Math.min(Math.max(score, -WIDEST_SCORE), WIDEST_SCORE));
}
function settledCall({ ladder, seats, bid }, call, weights) {
  return weights.map((weight, held) => {
    const outcomes = range(held, held + ladder.dice - seats[0].dice + 1).map((count) => ladder.isRight(call, bid, count));
    return !outcomes.includes(true) ? 0 : outcomes.includes(false) ? weight : SURE_WEIGHT;
  });
}
function readAfter({ ladder, seats: [own], bid: standing }, actions, bid) {
  const usual = own.dice / ladder.faces.length;
  const loads = own.surplus.map((surplus) => Math.max(READ_UNIT * usual + surplus, 0.5));
  const made = actions.find(({ move }) => move === spellBid(bid));
  const shown = Array(7).fill(0);
  let [before, after] = [0, 0];
  for (const [hand, orders] of handsOf(own.dice, ladder.faces.length)) {
    const held = [0, ...ladder.faces.map((face) => ladder.held(hand, face))];
    const whole = actions.reduce((total, { face, weight }) => total + weight[held[face]], 0);
    const prior = hand.reduce((chance, die) => chance * loads[die], orders);
    const mass = prior * ((made ? made.weight[held[bid[1]]] / whole : 0) + BID_TREMBLE * (1 + held[bid[1]]));
    [before, after] = [before + prior, after + mass];
    for (const die of hand) shown[die] += mass;
  }
  return {
    dice: own.dice,
    face: bid[1],
    rise: standing ? 1 + 2 * (bid[1] === standing[1]) + (bid[0] > ladder.least(standing, bid[1])) : 0,
    oddness: Math.max(Math.min(Math.trunc(-4 * Math.log2(after / before)), 48), own.oddness),
    surplus: shown.map((mass, face) => ladder.faces.includes(face) ? Math.floor(READ_UNIT * (mass / after - usual) + 0.5) : 0)
  };
}
function handsOf(dice, sides) {
  if (!dice) return [[[], 1]];
  return handsOf(dice - 1, sides).flatMap(([hand, orders]) => range(hand.at(-1) ?? 1, sides + 1).map((face) => [[...hand, face], orders * dice / (1 + hand.filter((die) => die === face).length)]));
}
var surplusOf = (ladder, { surplus }, face) => face ? surplus[face] + (face === ladder.wild ? 0 : surplus[ladder.wild]) : 0;
var othersSurplus = ({ ladder, seats }, face) => sum(seats.slice(1).map((seat) => surplusOf(ladder, seat, face)));
var oneHot = (features) => Object.fromEntries(Object.entries(features).map(([name, value]) => [`${name}=${value}`, 1]));
function expectedUnits(state, face) {
  const { ladder } = state;
  const usual = Math.floor(READ_UNIT * ladder.dice * ladder.hits(face) / ladder.faces.length);
  return Math.max(usual + othersSurplus(state, face), 0) + 3;
}
function positionInputs(state) {
  const { ladder, seats, bid } = state;
  const [[own, next], bidder, face] = [seats, seats.at(-1), bid?.[1] ?? 0];
  const excess = bid ? bid[0] - expectedUnits(state, face) / READ_UNIT : 0;
  const dice = (seat, of) => surplusOf(ladder, seat, of) / READ_UNIT;
  return {
    ...oneHot({
      own_dice: own.dice - 1,
      next_dice: next.dice - 1,
      bidder_dice: (bid ? bidder : own).dice - 1,
      crowd: seats.length - 2,
      size: TABLE_SIZES.filter((most) => ladder.dice > most).length,
      palifico: Number(ladder.isPalifico),
      standing_face: face,
      standing_height: clipped(Math.ceil(excess), -4, 3),
      rise: bidder.rise
    }),
    dice: Math.log2(ladder.dice / 10),
    third_dice: (seats[2 % seats.length].dice - 3) / 2,
    excess: Math.min(Math.max(excess / Math.sqrt(ladder.dice / 5), -3), 3),
    standing_own: dice(own, face),
    standing_next: dice(next, face),
    standing_bidder: dice(bidder, face),
    wild_own: 2 * dice(own, ladder.wild),
    wild_next: 2 * dice(next, ladder.wild),
    wild_others: 2 * othersSurplus(state, ladder.wild) / READ_UNIT,
    bidder_oddness: bidder.oddness / 24,
    oddness: Math.max(...seats.slice(1).map((seat) => seat.oddness)) / 24
  };
}
function optionInputs(state, face, least, move) {
  const { ladder, seats } = state;
  const [[own, next], units] = [seats, expectedUnits(state, face)];
  const expected2 = Math.floor(units / READ_UNIT);
  const dice = (seat) => (of) => surplusOf(ladder, seat, of) / READ_UNIT;
  const others = (of) => othersSurplus(state, of) / READ_UNIT;
  const seenByNext = (of) => others(of) + dice(own)(of) - dice(next)(of);
  const elsewhere = ladder.faces.filter((other) => other !== face && other !== ladder.wild);
  const [lower, higher] = [elsewhere.filter((other) => other < face), elsewhere.filter((other) => other > face)];
  const largest = (faces, measure) => Math.max(0, ...faces.map(measure));
  const said = (seat) => (seat.face > 0) + (seat.face === face);
  return {
    ...oneHot({
      face: face - 1,
      move,
      room: clipped(least - expected2, -5, 3),
      expected: Math.min(expected2, 7),
      parity: expected2 % 2,
      said: said(own),
      next_said: said(next)
    }),
    fraction: 2 * (units % READ_UNIT) / READ_UNIT - 1,
    own: dice(own)(face),
    next: dice(next)(face),
    third: dice(seats[2 % seats.length])(face),
    bidder: dice(seats.at(-1))(face),
    others: others(face),
    own_elsewhere: largest(elsewhere, dice(own)),
    others_elsewhere: largest(elsewhere, others),
    next_lower: largest(lower, dice(next)),
    next_higher: largest(higher, dice(next)),
    table_lower: largest(lower, seenByNext),
    table_higher: largest(higher, seenByNext),
    total: expected2 / 8
  };
}

// src/dice-table.js
var ROUNDING = 1e-6;
function diceAnswer(rules, parts, position) {
  const turn = checkedTurn(rules, position);
  if (turn.counts.length < parts.fewest) return trieAnswer(parts.headsUp(), turn);
  if (parts.network) {
    const [moves2, features2] = networkMoves(parts.network, turn);
    return { moves: moves2, fallback: false, features: features2 };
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
  const opener = (counts.length - bids.length % counts.length) % counts.length;
  const inOrder = [...counts.slice(opener), ...counts.slice(0, opener)].join("v");
  const most = [...start].sort().reverse();
  const canArise = [...counts].sort().reverse().every((count, rank) => isWhole(count, 1, most[rank]));
  const isAllowed = counts.length > 1 && canArise && !(rules.single_round && inOrder !== start.join("v"));
  check(isAllowed, `this table has no round of ${inOrder} dice, from the opener on`);
  check(!palifico || rules.palifico, "this game has no palifico");
  check(!palifico || counts.length > 2 && counts[opener] === 1, "a palifico round has three or more players, and its opener has one die");
  const ladder = new Ladder(rules, counts, Boolean(palifico), calza);
  bids.forEach((bid, index) => ladder.checkRaise(bids[index - 1], bid));
  return { ladder, hand, counts, bids, bid: bids.at(-1), round: inOrder, most: most[0] };
}
function trieAnswer(tries, turn) {
  const { ladder, hand, bids, round } = turn;
  const trie = tries.of(round, bids.length % 2, ladder);
  const movesAt = (node2, bid) => {
    const row = node2 === null ? [] : trie.row(node2, hand);
    const left = 1 - sum(row.map(([, chance]) => chance));
    return gathered(left > ROUNDING ? [...row, [defaultMove(turn, bid), left]] : row);
  };
  let node = trie.root;
  bids.forEach((bid, index) => {
    const isAstray = (bids.length - index) % 2 === 0 && !movesAt(node, bids[index - 1])[spellBid(bid)];
    node = node === null || isAstray ? null : trie.child(node, bid);
  });
  const features = { round, hand: handIndex(hand), bids: bids.map((bid) => ladder.rank(bid)), default_move: defaultMove(turn, turn.bid) };
  return { moves: movesAt(node, turn.bid), fallback: node === null, features };
}
function defaultMove({ ladder, hand }, bid) {
  if (bid && ladder.held(hand, bid[1]) < bid[0]) return "challenge";
  const risk = ([quantity, face]) => {
    const missing = quantity - ladder.held(hand, face);
    return 2 * missing + (missing > 0 && face === ladder.wild);
  };
  const [safest] = ladder.faces.map((face) => [Math.max(ladder.held(hand, face), ladder.least(bid, face)), face]).filter(([quantity]) => quantity <= ladder.dice).sort((a, b) => risk(a) - risk(b) || ladder.rank(b) - ladder.rank(a));
  return safest ? spellBid(safest) : "challenge";
}

// src/skull-rules.js
var [LAYING, OPENING, BIDDING, TURNING, GIVING_UP, LOSING] = range(0, 6);
var [IN_HAND, NO_SKULL] = [0, 5];
var [SCORED, OWN_SKULL, OTHERS_SKULL] = [7, 8, 9];
var SKULL_ACTIONS = [
  "flower",
  "skull",
  "pass",
  "lose flower",
  "lose skull",
  ...range(0, 6).map((seat) => `turn ${seat}`),
  ...range(1, 25).map((bid) => `bid ${bid}`)
];
var Sight = class {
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
  get isOver() {
    return this.scores.includes(this.rules.wins) || !this.rivalsOf(this.starter).length;
  }
  get onTable() {
    return sum(this.stacks);
  }
  get mustTurnOwn() {
    return this.phase === TURNING && this.left(this.seat) > 0;
  }
  /** The seat to move, or the one for which chance does. */
  get mover() {
    return this.phase === LOSING ? this.bidder : this.seat;
  }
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
      const goesOn = next !== void 0 && next !== this.bidder && this.bid < this.onTable;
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
};
var SkullMatch = class {
  #random;
  #sights;
  constructor(rules, random) {
    this.#random = random;
    this.#sights = range(0, rules.players).map((seat) => new Sight(rules, { seat }));
    Object.assign(this, { rules, seen: this.#sights.map(() => []) });
  }
  get #public() {
    return this.#sights[0];
  }
  get turn() {
    return this.#public.isOver ? null : this.#public.seat;
  }
  get winner() {
    return this.#public.isOver ? this.#public.starter : null;
  }
  get discs() {
    return this.#public.discs;
  }
  get scores() {
    return this.#public.scores;
  }
  get stacks() {
    return this.#public.stacks;
  }
  get bid() {
    return this.#public.bid;
  }
  legalMoves = () => this.turn === null ? [] : this.#sights[this.turn].legalMoves();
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
};

// src/exported.js
var FULL_TABLE = "full table";
var ROW_HANDS = [
  "skull in hand",
  ...range(1, 5).map((height) => `skull at ${height}`),
  "no skull",
  "giving up",
  "after a score",
  "after the challenger's skull",
  "after the other's skull"
];
function exportedParts({ kind, book, version }, isDice, given) {
  const rows = kind === "layers" && version > 3 ? given.map((cells) => fromColumns(book, cells)) : given;
  const byPlace = new Map(rows.map((row) => [`${row.round}|${row.position}|${row.hand ?? ""}`, row.moves]));
  const find = (round, position, hand = "") => byPlace.get(`${round}|${position}|${hand}`);
  const headsUp = isDice ? exportedTries(rows, find) : exportedPages(find);
  const parts = { fewest: book?.fewest_players ?? Infinity, headsUp: () => headsUp };
  if (kind === "layers") parts.layers = exportedLayers(book, find);
  if (kind === "network") parts.network = exportedNetwork(find);
  if (kind === "trees") parts.trees = { reading: exportedTree(book, rows, "reading"), playing: exportedTree(book, rows, FULL_TABLE) };
  return parts;
}
var told = (layer, features, labels = {}) => layer.map((name) => `${name}=${labels[name]?.[features[name]] ?? features[name]}`).join(" ");
function fromColumns({ layers, slots }, cells) {
  const chances = slots.map((slot) => [slot, cells[`p_${slot.replace(/\W+/g, "_")}`]]).filter(([, chance]) => chance);
  return { round: FULL_TABLE, position: layers.slice(0, cells.depth).map((layer) => told(layer, cells)).join("; "), moves: Object.fromEntries(chances) };
}
function exportedTries(rows, find) {
  const nodes = /* @__PURE__ */ new Set();
  for (const { round, position } of rows.filter((row) => row.round !== FULL_TABLE)) {
    const bids = position === "opening" ? [] : position.split(" ");
    const name = (length) => `${round}|${bids.length % 2}|${bids.slice(0, length).join(" ")}`;
    for (let length = bids.length; length > 0 && !nodes.has(name(length)); length--) nodes.add(name(length));
  }
  return {
    of: (round, role) => ({
      root: "",
      child(node, bid) {
        const child = `${node} ${spellBid(bid)}`.trim();
        return nodes.has(`${round}|${role}|${child}`) ? child : null;
      },
      row: (node, hand) => Object.entries(find(round, node || "opening", [...hand].sort().join(" ")) ?? {})
    })
  };
}
function exportedPages(find) {
  const nameOf = (standing) => {
    const [own, opposing] = [standing >> 3 & 7, standing & 7];
    return `${1 + (own >> 1)}v${1 + (opposing >> 1)} discs, ${own & 1}v${opposing & 1} scores, ${standing >> 6 ? "they" : "you"} start`;
  };
  return {
    beliefs(standing) {
      const beliefs = [];
      for (let row; row = find(nameOf(standing), `page ${beliefs.length}`); ) beliefs.push([row["you hold your skull"], row["they hold theirs"]]);
      return beliefs;
    },
    row(standing, page, key) {
      const bids = range(1, 9).filter((bid) => key >> 3 + bid & 1).join(" ") || "none";
      const row = Object.entries(find(nameOf(standing), `page ${page}; ${key >> 12} down; bids ${bids}`, ROW_HANDS[key % 16]) ?? {});
      return key % 16 < SCORED ? row : row.map(([name, chance]) => [Number(name.split(" ")[1]), chance]);
    }
  };
}
function exportedLayers({ layers, labels, slots, every_move: actions, own }, find) {
  return {
    view: { actions: Number(actions), own: ownIn(own && JSON.stringify(own)) },
    rowsAlong(features) {
      const path = layers.map((layer) => told(layer, features, labels));
      const rows = path.map((_, depth) => find(FULL_TABLE, path.slice(0, depth + 1).join("; ")) ?? {});
      return rows.map((row) => Object.entries(row).map(([slot, chance]) => [slots.indexOf(slot), chance]));
    }
  };
}
function exportedNetwork(find) {
  const row = (moves) => NETWORK_UNITS.map((unit) => moves?.[unit] ?? 0);
  return NETWORK_ROWS.map((names, layer) => names.map((name) => row(find(FULL_TABLE, `layer ${layer}; ${name}`))));
}
function exportedTree({ slots }, rows, name) {
  const root = {};
  for (const { position, moves } of rows.filter((row) => row.round === name)) {
    let node = root;
    for (const [, feature, sign, threshold] of position.matchAll(/(\w+)(<|>=)(\d+)/g)) {
      Object.assign(node, { feature, threshold: Number(threshold) });
      node = node[sign] ??= {};
    }
    node.moves = moves;
  }
  return {
    weights(features) {
      let node = root;
      while (node?.feature) node = node[features[node.feature] < node.threshold ? "<" : ">="];
      return slots.map((slot) => Math.round(255 * (node?.moves?.[slot] ?? 0)));
    }
  };
}

// src/skull-fallback.js
function fallbackMove(sight) {
  const { me, phase, secret, bid, bidder, discs, stacks } = sight;
  const rivals = sight.rivalsOf(me);
  if (phase === GIVING_UP) return discs[me] > 2 ? "lose flower" : "lose skull";
  if (phase === TURNING) return `turn ${rivals.filter(sight.left).sort((a, b) => discs[a] - discs[b])[0]}`;
  const hasFlower = sight.legalMoves().includes("flower");
  if (phase === LAYING) return hasFlower ? "flower" : "skull";
  const isClean = secret === IN_HAND || secret === NO_SKULL;
  const safe = isClean ? stacks[me] : stacks[me] - secret;
  const [rival] = rivals;
  const canBeOutbid = rivals.length === 1 && sight.isAtMatchPoint(rival) && stacks[rival] < Math.max(discs[rival], 2);
  if (isClean && canBeOutbid) return `bid ${sight.onTable}`;
  if (safe > bid) return `bid ${safe}`;
  if (phase !== BIDDING) return hasFlower ? "flower" : "bid 1";
  const isLast = rivals.filter((seat) => !sight.passed[seat]).length === 1;
  const mustStop = isLast && sight.isAtMatchPoint(bidder) && bid <= stacks[bidder] + safe;
  return mustStop && (isClean || discs[me] > 1) ? `bid ${bid + 1}` : "pass";
}

// src/skull-layers.js
var CERTAIN = 240;
var SKULL_FEATURES = {
  phase: 5,
  skull: 6,
  stack: 5,
  discs: 5,
  score: 2,
  doubt: 5,
  has_bid: 2,
  need: 8,
  room: 4,
  players: 7,
  waiting: 6,
  threats: 3,
  bidder_score: 2,
  bidder_need: 6,
  harmless: 4,
  vouched: 5,
  doubtful: 4,
  on_table: 25,
  bid: 25,
  bids: 2 ** 24,
  seat_1: 601,
  seat_2: 601,
  seat_3: 601,
  seat_4: 601,
  seat_5: 601,
  choice_0: 121,
  choice_1: 121,
  choice_2: 121,
  danger: 4,
  wary: 2,
  backed: 4,
  short: 4,
  leaders: 3,
  bidder_discs: 5,
  heads_up: 2
};
var Reads = class {
  constructor(sight) {
    const full = sight.rules.flowers + 1;
    Object.assign(this, { sight, surplus: 0, doubts: sight.discs.map((count) => Math.floor(CERTAIN * (full - count) / full)) });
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
    else if (owner !== bidder) this.doubts[owner] += Math.floor(doubt * (CERTAIN - doubt) / (2 * CERTAIN));
  }
  endRound() {
  }
};
function skullMenu(sight, secret, choices) {
  const { bid, onTable } = sight;
  const raises = [...range(1, 5).map((step) => bid + step < onTable && `bid ${bid + step}`), `bid ${onTable}`];
  const menu = ["flower", "skull", "pass", "lose flower", "lose skull", ...raises, ...choices.map((seat) => `turn ${seat}`)];
  const legal = sight.legalMoves(secret);
  return menu.map((move) => legal.includes(move) && move);
}
function summariseSkull(sight, reads, view) {
  const { me, phase, bid, bidder, stacks, scores, discs, turned, onTable } = sight;
  const doubt = (seat) => [0, 70, 130, CERTAIN - 1].filter((edge) => reads.doubts[seat] > edge).length;
  const stance = (seat) => sight.hasBid[seat] ? 0 : 1 + sight.passed[seat];
  const rivals = sight.rivalsOf(me);
  const stillIn = rivals.filter((seat) => !sight.passed[seat]);
  const atStake = (test, most) => Math.min(sum(rivals.filter(test).map((seat) => Math.max(stacks[seat], 1))), most);
  const kindOfSeat = (seat) => 1 + (((doubt(seat) * 3 + stance(seat)) * 5 + stacks[seat]) * 4 + discs[seat] - 1) * 2 + scores[seat];
  const kindOfStack = (seat) => (((4 - doubt(seat)) * 3 + stance(seat)) * 2 + !turned[seat] + 1) * 4 - stacks[seat] + turned[seat];
  const order = view.actions ? (seat) => 8 * !sight.hasBid[seat] + discs[seat] : kindOfStack;
  const choices = rivals.filter((seat) => phase === TURNING && turned[seat] < stacks[seat]).sort((a, b) => order(a) - order(b));
  const faceDown = (test) => Math.min(sum(rivals.filter(test).map(sight.left)), 3);
  const features = {
    phase,
    bid,
    skull: sight.secret,
    stack: stacks[me],
    discs: discs[me],
    score: scores[me],
    doubt: doubt(me),
    has_bid: sight.hasBid[me],
    on_table: onTable,
    players: rivals.length + 1,
    bids: sum(sight.bids.map((made) => 2 ** (made - 1))),
    need: clipped(bid + 1 - stacks[me], -1, 6),
    room: clipped(onTable - bid, 1, 4),
    waiting: phase === LAYING ? rivals.filter((seat) => !stacks[seat]).length : stillIn.length,
    threats: Math.min(stillIn.filter(sight.isAtMatchPoint).length, 2),
    bidder_score: phase === BIDDING ? scores[bidder] : 0,
    bidder_need: phase === BIDDING ? clipped(bid - stacks[bidder], 0, 5) : 0,
    danger: [0, 1, 3].filter((edge) => reads.surplus > edge).length,
    wary: Number(reads.surplus > 1),
    backed: faceDown((seat) => sight.hasBid[seat]),
    short: faceDown((seat) => discs[seat] <= 2),
    leaders: Math.min(rivals.filter(sight.isAtMatchPoint).length, 2),
    bidder_discs: phase === BIDDING ? discs[bidder] : 0,
    heads_up: Number(rivals.length === 1),
    harmless: atStake((seat) => doubt(seat) === 4, 3),
    vouched: atStake((seat) => stance(seat) === 0 && doubt(seat) < 4, 4),
    doubtful: atStake((seat) => [2, 3].includes(doubt(seat)), 3),
    ...phase > BIDDING && { skull: 0, stack: 0, room: 0, waiting: 0, need: clipped(bid - sum(turned), 0, 3) }
  };
  for (const index of range(0, 5)) {
    features[`seat_${index + 1}`] = index < rivals.length ? kindOfSeat(rivals[index]) : 0;
    if (index < 3) features[`choice_${index}`] = index < choices.length ? 1 + kindOfStack(choices[index]) : 0;
  }
  const moves = derive(view, SKULL_FEATURES, features).map((code) => SKULL_ACTIONS[code]?.replace(/(?<=turn )\d/, (rank) => choices[rank]));
  return [features, moves.length ? moves.map((move) => sight.legalMoves().includes(move) && move) : skullMenu(sight, sight.secret, choices)];
}

// src/skull-ranges.js
var roundedUp = (weights) => {
  const whole = sum(weights);
  return weights.map((weight) => whole > 0 ? Math.ceil(1e3 * weight / whole) : 0);
};
var Ranges = class {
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
      return this.update(bidder, (secret) => secret === NO_SKULL ? [[secret, discs[bidder]]] : [[secret, discs[bidder] - 1], [NO_SKULL, 1]]);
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
    const moves = this.weights[seat].map((weight, secret) => weight ? ways(secret) : []);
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
    this.weights[owner] = this.weights[owner].map((weight, secret) => secret === height === isSkull ? weight : 0);
  }
  endRound() {
    this.weights = this.weights.map((own) => roundedUp([sum(own.slice(0, NO_SKULL)), 0, 0, 0, 0, own[NO_SKULL]]));
  }
};

// src/skull-network.js
var [TREMBLE, LEAST_CHANCE, SLOTS, PARTS] = [2e-3, 0.02, 15, 2 ** 16];
var NetworkReads = class extends Ranges {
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
    const parts = [[1 - trust, forward(playing, inputs)], ...trust ? [[trust, forward(crowd, inputs)]] : []];
    return (secret) => {
      const chances = gathered(parts.flatMap(([share, logits]) => this.#mix(logits, secret).map(([move, chance]) => [move, share * chance])));
      const legal = this.sight.legalMoves(secret);
      return (move) => legal.includes(move) ? Math.round(PARTS * Math.max(chances[move] ?? 0, TREMBLE)) / PARTS : 0;
    };
  }
  #mix(logits, secret) {
    const { sight } = this;
    const first = SLOTS * byDepth(sight, sight.seat, secret);
    const offered = skullMenu(sight, secret, sight.rivalsOf(sight.seat)).flatMap((move, slot) => move ? [[move, logits[first + slot]]] : []);
    const highest = Math.max(...offered.map(([, logit]) => logit));
    const softmax = normalised(offered.map(([move, logit]) => [move, Math.exp(Math.max(logit - highest, -700))]));
    return softmax.map(([move, chance]) => [move, TREMBLE + (1 - offered.length * TREMBLE) * chance]);
  }
};
var byDepth = (sight, seat, secret) => secret === IN_HAND || secret === NO_SKULL ? secret : (sight.left(seat) - secret + 4) % 4 + 1;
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
  const canBid2 = phase === OPENING || phase === BIDDING;
  const ones = [phase, 6 + clipped(seats.length, 2, 5), 44 + Math.min(sum(sight.scores), 3)];
  if (phase >= TURNING) ones.push(12 + clipped(bid - sum(sight.turned), 1, 4));
  if (bid) ones.push(38 + clipped(bid - stacks[bidder], -1, 4));
  if (canBid2) {
    ones.push(16 + clipped(onTable - bid, 1, 5), 21 + clipped(bid + 1 - stacks[seat], -1, 5), 28 + clipped(seats.length - sum(sight.passed), 2, 6));
    inputs.splice(33, 5, ...[...range(bid + 1, bid + 5), onTable].map((number) => ranges.odds(seat, number)[0]));
  }
  for (const input of ones) inputs[input] = 1;
  inputs.splice(10, 2, bid / 4, onTable / 6);
  const [odds, toBeTurned] = ranges.odds(bidder, bid);
  const safest = ranges.safest(bid ? bidder : seat, stacks.map((_, other) => sight.left(other)))[0]?.[1] ?? -1;
  seats.forEach((other, place) => {
    const own = [...describeSeat(ranges, other, safest, canBid2), sight.hasBid[other], toBeTurned[other]];
    inputs.splice(64 + 24 * place, 24, ...own);
    const clean = ranges.clean(bidder, bid);
    if (bid && other === bidder) inputs.splice(48, 16, ...own.slice(0, 12), odds, odds * clean, clean, odds * clean * own[4]);
  });
  return inputs;
}
function describeSeat(ranges, seat, safest, canBid2) {
  const { sight, weights } = ranges;
  const [left, isLeader, byHeight] = [sight.left(seat), sight.isAtMatchPoint(seat), []];
  weights[seat].forEach((weight, secret) => byHeight[byDepth(sight, seat, secret)] = 2 * weight / (sum(weights[seat]) + 1e-9));
  const [isWaiting, flower] = [sight.phase <= BIDDING && !sight.passed[seat], left && ranges.flower(seat, left)];
  return [
    ...range(1, 5).map((discs) => discs === sight.discs[seat]),
    isLeader,
    ...byHeight,
    sight.turned[seat],
    ...range(0, 4).map((height) => height < left),
    isWaiting,
    seat === sight.bidder,
    flower,
    left && Math.min(Math.max(1 + 6 * (flower - safest), 0), 1),
    canBid2 && isWaiting && ranges.odds(seat, sight.bid + 1)[0],
    isLeader && isWaiting
  ].map(Number);
}

// src/skull-pages.js
var ABOUT_GIVING_UP = 6;
function standingOf(sight) {
  const digits = (number, seat) => (number * 4 + sight.discs[seat] - 1) * 2 + sight.scores[seat];
  return [sight.me, ...sight.rivalsOf(sight.me)].reduce(digits, Number(sight.starter !== sight.me));
}
var keyFrom = (down, bids, about) => 4096 * down + 16 * sum(bids.map((bid) => 2 ** (bid - 1))) + about;
var PageTracker = class {
  /** It enters by the beliefs that the seat and its rival hold their skulls. */
  constructor(sight, pages, own, opposing) {
    Object.assign(this, { sight, pages, standing: standingOf(sight) });
    this.chances = [[this.#nearest(own % 1 ? Math.min(Math.max(own, 0.25), 0.75) : own, opposing), 1]];
  }
  #nearest(own, opposing) {
    const distances = this.pages.beliefs(this.standing).map(([p, q]) => 1e3 * Math.abs(p - own) + Math.abs(q - opposing));
    return distances.indexOf(Math.min(...distances));
  }
  get #key() {
    const { phase, secret, onTable, bids } = this.sight;
    return keyFrom(onTable, bids, phase === GIVING_UP ? ABOUT_GIVING_UP : secret);
  }
  #stored(page) {
    const legal = this.sight.legalMoves();
    return normalised(this.pages.row(this.standing, page, this.#key).filter(([move]) => legal.includes(move)));
  }
  #row(page) {
    const row = this.#stored(page);
    return row.length ? row : [[fallbackMove(this.sight), 1]];
  }
  /** The mix, if any of the pages has a row, and what it was found by. */
  play() {
    const mix = this.chances.flatMap(([page, weight]) => this.#row(page).map(([move, chance]) => [move, weight * chance]));
    const hasRow = this.chances.some(([page]) => this.#stored(page).length);
    return [hasRow ? gathered(mix) : null, { standing: this.standing, key: this.#key, pages: gathered(this.chances) }];
  }
  /** Before the sight itself sees the move. A move that no page would make says nothing about the page. */
  read(move) {
    const { seat, me, phase, onTable, bids } = this.sight;
    this.lastKey = keyFrom(onTable, bids, 0);
    if (seat !== me || phase >= TURNING && phase !== GIVING_UP) return;
    const given = normalised(this.chances.map(([page, weight]) => [page, weight * (gathered(this.#row(page))[move] ?? 0)]));
    if (given.length) this.chances = given;
  }
  /** Draw the next round's page by lot. */
  endRound(ending) {
    const [before, holds] = [this.standing, this.sight.secret !== NO_SKULL];
    this.standing = standingOf(this.sight);
    const fits = this.pages.beliefs(this.standing).map(([own]) => holds ? own : 1 - own);
    const following = this.chances.flatMap(([page, weight]) => {
      const lottery = normalised(this.pages.row(before, page, this.lastKey + ending).map(([next, share]) => [next, share * (fits[next] ?? 0)]));
      return (lottery.length ? lottery : [[this.#nearest(Number(holds), 0.5), 1]]).map(([next, share]) => [next, weight * share]);
    });
    this.chances = Object.entries(gathered(following)).map(([page, weight]) => [Number(page), weight]);
  }
};

// src/skull-trees.js
var OF_A_SEAT = ["match_point", "discs", "stack", "holds", "flower"];
var TREE_FEATURES = [
  "skull",
  "phase",
  "players",
  "on_table",
  "bid",
  "room",
  "need",
  "has_bid",
  "in_hand",
  ...OF_A_SEAT,
  "waiting",
  "threats",
  "leaders",
  "rival_discs",
  "rival_skulls",
  "rival_odds",
  "threat_odds",
  "odds_1",
  "odds_2",
  "odds_all",
  "lead_2",
  "lead_3",
  "bidder_match_point",
  "bidder_discs",
  "bidder_need",
  "bidder_clean",
  "bidder_odds",
  "bidder_makes",
  "bidder_turns_mine",
  ...[1, 2, 3].flatMap((rank) => OF_A_SEAT.map((name) => `${name}_${rank}`))
];
var level = (chance) => Math.min(Math.floor(32 * chance), 31);
var TreeReads = class extends Ranges {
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
    return skullMenu(this.sight, secret, choices).flatMap((move, slot) => move ? [[move, weights[slot]]] : []);
  }
  likelihoods() {
    const summary = summariseRanges(this);
    return (secret) => {
      const row = new Map(this.#row(this.trees.reading, summary, secret));
      return (move) => row.has(move) ? (row.get(move) + 1) / (sum([...row.values()]) + row.size) : Number(move.startsWith("bid"));
    };
  }
};
function summariseRanges(ranges) {
  const { sight, weights } = ranges;
  const { seat, phase, bid, bidder, stacks, discs, passed, onTable } = sight;
  const isLeader = (other) => Number(sight.isAtMatchPoint(other));
  const about = (other, rank = "") => (other === void 0 ? [0, 0, 0, 0, 0] : [
    isLeader(other),
    discs[other],
    sight.left(other),
    level(ranges.holds(other)),
    sight.left(other) && level(ranges.flower(other, sight.left(other)))
  ]).map((value, index) => [OF_A_SEAT[index] + rank, value]);
  const rivals = sight.rivalsOf(seat);
  const waiting = rivals.filter((other) => !(phase === LAYING ? stacks : passed)[other]);
  const canBid2 = phase === OPENING || phase === BIDDING;
  const makes = (other, number) => level(ranges.clean(other, number) * ranges.odds(other, number)[0]);
  const best = (seats) => Math.max(0, ...(canBid2 ? seats : []).map((other) => makes(other, bid + 1)));
  const odds = (number) => canBid2 ? level(ranges.odds(seat, number)[0]) : 0;
  const turns = phase === TURNING ? ranges.safest(seat, weights.map((_, other) => sight.left(other))) : [];
  const ranked = phase === TURNING ? turns.map(([owner]) => owner) : [...rivals].sort((a, b) => passed[a] - passed[b]);
  const lead = (rank) => turns[rank] ? level(2 * (turns[0][1] - turns[rank][1])) : 0;
  const ofBidder = {
    bidder_match_point: () => isLeader(bidder),
    bidder_discs: () => discs[bidder],
    bidder_need: () => Math.max(bid - stacks[bidder], 0),
    bidder_clean: () => level(ranges.clean(bidder, bid)),
    bidder_odds: () => level(ranges.odds(bidder, bid)[0]),
    bidder_makes: () => makes(bidder, bid),
    bidder_turns_mine: () => ranges.odds(bidder, bid)[1][seat]
  };
  const features = {
    phase,
    bid,
    players: rivals.length + 1,
    on_table: onTable,
    room: onTable - bid,
    has_bid: sight.hasBid[seat],
    need: phase === TURNING ? bid - sum(sight.turned) : bid + 4 - stacks[seat],
    in_hand: level(ranges.holdsAtStart(seat)),
    waiting: waiting.length,
    threats: sum(waiting.map(isLeader)),
    leaders: sum(rivals.map(isLeader)),
    rival_discs: sum(rivals.map((other) => discs[other])),
    rival_skulls: level(sum(rivals.map(ranges.holds)) / rivals.length),
    rival_odds: best(waiting),
    threat_odds: best(waiting.filter(isLeader)),
    odds_1: phase === TURNING ? level(ranges.odds(seat, bid)[0]) : odds(bid + 1),
    odds_2: odds(bid + 2),
    odds_all: odds(onTable),
    lead_2: lead(1),
    lead_3: lead(2),
    ...Object.fromEntries([
      ...about(seat),
      ...range(0, 3).flatMap((rank) => about(ranked[rank], `_${rank + 1}`)),
      ...Object.entries(ofBidder).map(([name, value]) => [name, phase === BIDDING ? value() : 0])
    ])
  };
  return [features, turns.map(([owner]) => owner)];
}

// src/skull-table.js
var followed = /* @__PURE__ */ new WeakMap();
function skullAnswer(rules, parts, { moves = [], seat, discs, scores, starter, hasSkull }) {
  check(Array.isArray(moves), 'moves must be a list, such as ["flower", "disc", "bid 1"]');
  const start = { seat, discs, scores, starter, hasSkull };
  const bySeat = followed.get(parts) ?? followed.set(parts, /* @__PURE__ */ new Map()).get(parts);
  const last = bySeat.get(seat);
  const follower = last?.leadsTo(start, moves) ? last : new Follower(rules, parts, start);
  bySeat.delete(seat);
  for (const move of moves.slice(follower.moves.length)) follower.see(move);
  bySeat.set(seat, follower);
  return follower.answer();
}
var Follower = class {
  constructor(rules, parts, start) {
    Object.assign(this, { parts, start: JSON.stringify(start), moves: [], sight: new Sight(rules, start) });
    if (parts.networks) this.reads = new NetworkReads(this.sight, parts.networks);
    else this.reads = parts.trees ? new TreeReads(this.sight, parts.trees) : new Reads(this.sight);
    this.tracker = this.#enter();
  }
  leadsTo = (start, moves) => JSON.stringify(start) === this.start && this.moves.every((move, index) => move === moves[index]);
  #enter() {
    const { sight, parts, reads } = this;
    const seats = [sight.me, ...sight.rivalsOf(sight.me)];
    const isDuel = seats.length < parts.fewest && seats.length === 2 && sight.discs[sight.me];
    return isDuel ? new PageTracker(sight, parts.headsUp(), ...seats.map(reads.holdsAtStart)) : null;
  }
  see(move) {
    const { sight } = this;
    const memory = this.tracker ?? this.reads;
    sight.checkNext(move);
    memory.read(move);
    this.moves.push(move);
    const ending = sight.see(move);
    if (!ending || sight.isOver) return;
    memory.endRound(ending);
    this.tracker ??= this.#enter();
  }
  answer() {
    const { sight, parts, reads, tracker } = this;
    const hasChoice = !sight.isOver && sight.seat === sight.me && sight.phase < LOSING && !sight.mustTurnOwn;
    check(hasChoice, `seat ${sight.me} has no choice to make now`);
    const [found, features] = tracker?.play() ?? reads.play?.() ?? playLayers(parts.layers, sight, reads);
    const isForced = sight.legalMoves().length === 1;
    return { moves: found && !isForced ? found : { [fallbackMove(sight)]: 1 }, fallback: !found && !isForced, features };
  }
};
function playLayers(layers, sight, reads) {
  const [features, menu] = summariseSkull(sight, reads, layers.view);
  return [layeredMoves(layers, features, menu), features];
}

// src/stored.js
var [FULL_WEIGHT, LEAF, LEAF_WIDTH, FIRST_OWN] = [65535, 255, 15, 128];
function storedBlueprint(kind, isDice, tensors) {
  const book = within("book", tensors);
  const fewest = book.fewest_players?.[0] ?? Infinity;
  if (kind === "layers") return { fewest, layers: storedLayers(book, isDice ? DICE_FEATURES : SKULL_FEATURES) };
  if (kind === "network") return { fewest, network: storedNetwork(book.weight, [...NETWORK_ROWS.map((rows) => rows.length - 1), NETWORK_UNITS.length]) };
  if (kind === "range_network") {
    const [playing, crowd] = ["playing", "crowd"].map((name) => within(name, book)).map(({ sizes, weight }) => sizes && storedNetwork(weight, sizes));
    return { fewest, networks: { playing, crowd, trust: book.trust[0] } };
  }
  if (kind !== "trees") return { fewest };
  return { fewest, trees: { reading: storedTree(within("reading", book)), playing: storedTree(within("playing", book)) } };
}
var storedHeadsUp = (isDice, tensors) => isDice ? storedTries(tensors) : storedPages(tensors);
function within(prefix, tensors) {
  const own = Object.entries(tensors).filter(([name]) => name.startsWith(`${prefix}/`));
  return Object.fromEntries(own.map(([name, tensor]) => [name.slice(prefix.length + 1), tensor]));
}
function placesOf(keys, start, end, key) {
  let [first, stop] = [start, end];
  while (first < stop) {
    const middle = first + stop >>> 1;
    if (keys[middle] < key) first = middle + 1;
    else stop = middle;
  }
  while (stop < end && keys[stop] === key) stop += 1;
  return range(first, stop);
}
function featureAt(names, number) {
  if (number >= names.length) throw new Error("this table asks about a feature that is newer than bluffkit.js; upgrade it");
  return names[number];
}
function layersIn({ fact, first_fact: first }, known, own) {
  const names = Array.from(fact, (number) => featureAt(Object.keys(number < FIRST_OWN ? known : own), number % FIRST_OWN));
  return range(1, first.length).map((end) => names.slice(first[end - 1], first[end]));
}
var codeOf = (layer, sizes, features) => layer.reduce((code, name) => code * sizes[name] + features[name], 0);
function storedTries(tensors) {
  return {
    of(round, role, ladder) {
      const [bid, firstChild, firstEntry, entryHand, entryBid, weight] = ["node_bid", "first_child", "first_entry", "entry_hand", "entry_bid", "entry_weight"].map((name) => tensors[`${round}/${role ? "responder" : "opener"}/${name}`]);
      const names = [];
      for (const face of ladder.faces) for (const quantity of range(1, ladder.dice + 1)) names[ladder.rank([quantity, face])] = spellBid([quantity, face]);
      const find = (node, rank) => range(firstChild[node], firstChild[node + 1]).find((child) => bid[child] === rank);
      return {
        root: 0,
        // Only an opening can be below its node's bid, which is then the pass that it is read as.
        child: (node, made) => find(node, ladder.rank(made)) ?? find(node, Math.max(ladder.rank(made), bid[node])) ?? null,
        row: (node, hand) => placesOf(entryHand, firstEntry[node], firstEntry[node + 1], handIndex(hand)).filter((entry) => weight[entry]).map((entry) => [names[entryBid[entry]], weight[entry] / FULL_WEIGHT])
      };
    }
  };
}
function storedPages({ first_page: firstPage, own_belief: own, opposing_belief: opposing, ...entries }) {
  const { first_entry: first, entry_key: keys, entry_choice: choices, entry_weight: weights } = entries;
  return {
    beliefs: (standing) => range(firstPage[standing], firstPage[standing + 1]).map((page) => [own[page], opposing[page]]),
    row(standing, page, key) {
      if (page < 0) return [];
      const [start, end] = [0, 1].map((next) => Number(first[firstPage[standing] + page + next]));
      const named = (choice) => key % 16 < SCORED ? SKULL_ACTIONS[choice] : choice;
      return placesOf(keys, start, end, key).map((entry) => [named(choices[entry]), weights[entry]]);
    }
  };
}
function storedLayers(book, known) {
  const { code, first_child: firstChild, first_entry: firstEntry, entry_slot: slots, entry_weight: weights } = book;
  const own = ownIn(book.own);
  const layers = layersIn(book, known, own.features);
  const sizes = { ...known, ...Object.fromEntries(Object.entries(own.features).map(([name, { labels }]) => [name, labels.length])) };
  return {
    view: { actions: book.every_move[0], own },
    rowsAlong(features) {
      const rows = [];
      for (let row = 0; rows.length < layers.length; ) {
        [row] = placesOf(code, firstChild[row], firstChild[row + 1], codeOf(layers[rows.length], sizes, features));
        if (row === void 0) break;
        rows.push(range(firstEntry[row], firstEntry[row + 1]).map((entry) => [slots[entry], weights[entry]]));
      }
      return rows;
    }
  };
}
function storedNetwork(weight, sizes) {
  const number = (bits) => (bits >> 15 ? -1 : 1) * ((bits >> 10 & 31 ? 1024 : 0) + (bits & 1023)) * 2 ** (Math.max(bits >> 10 & 31, 1) - 25);
  let next = 0;
  const layers = range(1, sizes.length).map((layer) => range(0, sizes[layer - 1] + 1).map(() => range(0, sizes[layer]).map(() => number(weight[next++]))));
  if (next !== weight.length) throw new Error("this table is damaged");
  return layers;
}
function storedTree({ fact, threshold, weight }) {
  const link = new Int32Array(fact.length);
  for (let node = 0, branches = 0; node < fact.length; node++) {
    if (fact[node] !== LEAF) featureAt(TREE_FEATURES, fact[node]);
    link[node] = fact[node] === LEAF ? LEAF_WIDTH * (node - branches) : 2 * ++branches - 1;
    if (fact[node] !== LEAF && (link[node] <= node || link[node] + 1 >= fact.length)) throw new Error("this table is damaged");
  }
  return {
    weights(features) {
      let node = 0;
      while (fact[node] !== LEAF) node = link[node] + (features[TREE_FEATURES[fact[node]]] >= threshold[node]);
      return weight.subarray(link[node], link[node] + LEAF_WIDTH);
    }
  };
}

// src/index.js
var VERSIONS = { table: 2, export: 4 };
var RULES_VERSION = 1;
var KINDS = ["bid_trie", "pages", "layers", "network", "range_network", "trees"];
var isDiceGame = (rules) => "dice" in rules;
async function openTable(source, { headsUp, players, dice } = {}) {
  const [about, tensors] = await readArchive(source);
  const rules = fitted(rulesIn(about, "table"), players, dice);
  const hasEndings = Object.keys(tensors).some((name) => name !== "sha256" && !name.startsWith("book/"));
  const endings = hasEndings ? tensors : headsUp && await sharedEndings(headsUp, rules);
  const part = endings && storedHeadsUp(isDiceGame(rules), endings);
  const parts = storedBlueprint(about.kind, isDiceGame(rules), tensors);
  parts.headsUp = () => {
    if (!part) throw new Error(`with two left this file plays by ${headsUpName(rules)}; give that to openTable as headsUp`);
    return part;
  };
  return new Table(about, rules, parts);
}
function loadTable(document) {
  const { about, rows } = typeof document === "string" ? JSON.parse(document) : document;
  const rules = rulesIn(about, "export");
  return new Table(about, rules, exportedParts(about, isDiceGame(rules), rows));
}
function newMatch(rules, random = Math.random) {
  checkKnown(rules);
  return isDiceGame(rules) ? new DiceMatch(rules, random) : new SkullMatch(rules, random);
}
var Table = class {
  #parts;
  constructor(about, rules, parts) {
    Object.assign(this, { about, rules });
    this.#parts = parts;
  }
  lookup(position) {
    const { moves, fallback } = this.explain(position);
    return { moves, fallback };
  }
  explain(position) {
    return (isDiceGame(this.rules) ? diceAnswer : skullAnswer)(this.rules, this.#parts, position);
  }
};
function rulesIn(about, format) {
  if (about?.format !== format) throw new Error(`this is not a bluffkit ${format}`);
  if (about.version > VERSIONS[format]) throw new Error(`this ${format} has version ${about.version}; upgrade bluffkit.js`);
  const [, parameters] = /^bluffkit_(?:liars_dice|skull)\((.*)\)$/.exec(about.game) ?? [];
  const isKeyed = ["information_states", "histories", "observations"].includes(about.kind);
  if (!parameters || isKeyed) throw new Error("this is not a table of dice or Skull");
  if (!KINDS.includes(about.kind) || about.rules_version > RULES_VERSION) throw new Error("this table is newer than bluffkit.js; upgrade it");
  const typed = (text) => ({ True: true, False: false })[text] ?? (/^\d+$/.test(text) ? Number(text) : text);
  const rules = Object.fromEntries(parameters.split(",").map((pair) => pair.split("=")).map(([name, text]) => [name, typed(text)]));
  checkKnown(rules);
  return rules;
}
function fitted(rules, players, dice) {
  if (players === void 0 && dice === void 0) return rules;
  const start = isDiceGame(rules) && !rules.single_round ? startingDice(rules) : null;
  const smaller = { ...rules, players: players ?? rules.players, ...start && { dice: dice ?? Math.min(...start), dice_by_seat: "even" } };
  const fits = start ? isWhole(smaller.players, 2, start.length) && isWhole(smaller.dice, 1, Math.min(...start)) : players === rules.players && !dice;
  check(fits, "this table does not play that number of players or dice");
  return smaller;
}
function headsUpName(rules) {
  const variant = isDiceGame(rules) ? `dice-2-${rules.bidding}-${rules.wild}` : `skull-2-${rules.flowers}-flowers-${rules.wins}-wins`;
  return `${variant}.safetensors.gz`;
}
async function sharedEndings(source, rules) {
  const [about, tensors] = await readArchive(source);
  const theirs = rulesIn(about, "table");
  const isAlike = ["bidding", "wild", "sides", "flowers", "wins"].every((name) => theirs[name] === rules[name]);
  const hasRounds = !isDiceGame(rules) || `${startingDice(rules).sort().slice(-2).join("v")}/opener/node_bid` in tensors;
  if (theirs.players !== 2 || !isAlike || !hasRounds) throw new Error(`headsUp must be a table like ${headsUpName(rules)}, not one for ${about.game}`);
  return tensors;
}
export {
  draw,
  loadTable,
  newMatch,
  openTable
};
