// Made from web/js/src by npm run build. Edit the files there.
var __defProp = Object.defineProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};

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
var clamp = (number, low, high) => Math.min(Math.max(number, low), high);
var clipped = (number, low, high) => clamp(number, low, high) - low;
var near = (aim) => [[Math.floor(aim), 1 - aim % 1], [Math.ceil(aim), aim % 1]];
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

// src/parameters.js
var SWITCH = [false, true];
var PARAMETERS = {
  dice: {
    players: range(2, 9),
    dice: [5, 1, 2, 3, 4],
    dice_by_seat: ["even"],
    sides: [6, 2, 3, 4, 5],
    bidding: ["face_first", "quantity_first", "perudo", "bluff", "ones_high"],
    wild: ["none", "ones", "highest", "ones_until_bid"],
    single_round: SWITCH,
    palifico: SWITCH,
    calza: SWITCH,
    spot_on: SWITCH,
    penalty: ["one", "difference"],
    lives: range(0, 6),
    opener: ["loser", "winner", "next"]
  },
  skull: { players: [3, 2, 4, 5, 6], flowers: [3, 1, 2], wins: [2, 1] }
};
var GAMES = {
  perudo: ["dice", { bidding: "perudo", wild: "ones", palifico: true }],
  bluff: ["dice", { bidding: "bluff", wild: "highest", penalty: "difference", opener: "winner" }],
  dahua: ["dice", { bidding: "ones_high", wild: "ones_until_bid", single_round: true }],
  dice: ["dice"],
  bluffkit_liars_dice: ["dice"],
  skull: ["skull"],
  bluffkit_skull: ["skull"]
};
var isDiceGame = (rules) => "dice" in rules;
var startingDice = ({ players, dice, dice_by_seat: uneven }) => uneven === "even" ? Array(players).fill(dice) : uneven.split("v").map(Number);
var hasVariedLosses = (rules) => rules.penalty === "difference" && !rules.single_round;
function rulesOf(given) {
  const [game, stated] = typeof given === "string" ? parsed(given) : ["flowers" in given || "wins" in given ? "skull" : "dice", given];
  const known = PARAMETERS[game];
  for (const [name, value] of Object.entries(stated)) {
    check(Object.hasOwn(known, name), `${game} has no rule called ${name}; it has ${Object.keys(known).join(", ")}`);
    const isUneven = name === "dice_by_seat" && /^[1-5](v[1-5]){1,7}$/.test(value);
    check(isUneven || known[name].includes(value), `${name} cannot be ${value}; it can be ${[...known[name]].sort().join(", ")}`);
  }
  const rules = { ...Object.fromEntries(Object.entries(known).map(([name, [usual]]) => [name, usual])), ...stated };
  return game === "dice" ? checkedTogether({ ...rules, players: startingDice(rules).length }) : rules;
}
function parsed(text) {
  const [, name, list = ""] = /^\s*(\w+)\s*(?:\((.*)\))?\s*$/.exec(text) ?? [];
  check(Object.hasOwn(GAMES, name), `the game must be perudo, bluff, dahua, dice or skull, as in "perudo(players=4)", not "${text}"`);
  const typed = (value) => /^(true|false)$/i.test(value) ? /^t/i.test(value) : /^\d+$/.test(value) ? Number(value) : value;
  const pairs = list.split(",").filter((pair) => pair.trim()).map((pair) => pair.split("=").map((part) => part.trim()));
  return [GAMES[name][0], { ...GAMES[name][1], ...Object.fromEntries(pairs.map(([key, value]) => [key, typed(value)])) }];
}
function checkedTogether(rules) {
  const wild = { perudo: "ones", bluff: "highest" }[rules.bidding] ?? rules.wild;
  check(rules.wild === wild, `bidding=${rules.bidding} needs wild=${wild}`);
  check(!(rules.calza && rules.spot_on), "calza and spot_on are two rules for the same call, so choose one");
  check(!(rules.palifico && rules.lives), "palifico is for a player's last die, and with lives nobody loses dice");
  const maySeveralLose = rules.players > 2 && (rules.spot_on || rules.penalty !== "one");
  check(!(rules.single_round && (rules.calza || rules.lives || maySeveralLose)), "a single round has one loser, so it cannot have these rules");
  return rules;
}
function variantOf(rules) {
  if (!isDiceGame(rules)) return `${rules.flowers}-flowers-${rules.wins}-wins`;
  const [isMatch, isTable] = [!rules.single_round, !rules.single_round && rules.players > 2];
  const isDahua = !isMatch && rules.bidding === "ones_high" && rules.wild === "ones_until_bid";
  const start = startingDice(rules);
  return [
    rules.bidding,
    rules.wild,
    isTable && rules.palifico && "palifico",
    isTable && rules.calza && "calza",
    rules.spot_on && "spot_on",
    hasVariedLosses(rules) && "lose_the_difference",
    rules.lives && `${rules.lives}_lives`,
    isMatch && rules.opener !== "loser" && `${rules.opener}_opens`,
    rules.sides !== 6 && `${rules.sides}-sides`,
    (rules.lives || isDahua) && start.slice(0, new Set(start).size > 1 ? 8 : 2).join("v"),
    isDahua && "one_round"
  ].filter(Boolean).join("-");
}

// src/dice-rules.js
var CALZA_ROUNDS = 100;
var spellBid = (bid) => bid.join("x");
var readBid = (move) => move.split("x").map(Number);
var Ladder = class {
  constructor(rules, counts, isPalifico = false, mayCalza = true, bids = []) {
    Object.assign(this, { sides: rules.sides, order: rules.bidding, dice: sum(counts), isPalifico, hasVariedLosses: hasVariedLosses(rules) });
    this.faces = range(1, rules.sides + 1);
    this.hasLostWild = isPalifico || rules.wild === "ones_until_bid" && bids.some(([, face]) => face === 1);
    this.wild = this.hasLostWild ? 0 : { none: 0, highest: rules.sides }[rules.wild] ?? 1;
    [this.rare, this.lag] = { perudo: [1, 0], bluff: [rules.sides, 1] }[rules.bidding] ?? [0, 0];
    const hasCalza = rules.calza && mayCalza && !isPalifico && counts.length > 2;
    this.calls = ["challenge", hasCalza && "calza", rules.spot_on && "spot on"].filter(Boolean);
  }
  held = (hand, face) => hand.filter((die) => die === face || die === this.wild).length;
  /** How many of a die's sides count for this face. */
  hits = (face) => this.wild && this.wild !== face ? 2 : 1;
  usual = (face) => Math.floor(this.dice * this.hits(face) / this.sides);
  /** From 0, among the faces that are not rare. */
  #rankOf = (face) => this.order === "perudo" || this.order === "ones_high" ? (face - 2 + this.sides) % this.sides : face - 1;
  rank([quantity, face]) {
    const { dice, sides, rare, lag } = this;
    if (this.order === "face_first") return (face - 1) * dice + quantity - 1;
    if (!rare) return (quantity - 1) * sides + this.#rankOf(face);
    if (face === rare) return Math.min(2 * quantity - lag, dice) * (sides - 1) + quantity - 1;
    return (quantity - 1) * (sides - 1) + (quantity - 1 + lag >> 1) + this.#rankOf(face);
  }
  /** The least quantity of this face that raises the bid, if there is one; above the table's dice if none does. */
  least(bid, face) {
    const closed = this.dice + 1;
    if (!bid) return this.order === "perudo" && face === 1 && !this.isPalifico ? closed : 1;
    const [quantity, standing] = bid;
    if (face === standing) return quantity + 1;
    if (this.isPalifico) return closed;
    if (face === this.rare) return quantity + 1 + this.lag >> 1;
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
  isRight = (call, [quantity], count) => call === "challenge" ? count < quantity : count === quantity;
  /** That the bid is true, by this hand alone. */
  odds(hand, [quantity, face]) {
    const hit = this.hits(face) / this.sides;
    let tails = [1];
    for (let die = hand.length; die < this.dice; die++) tails = [1, ...tails.map((tail, k) => hit * tail + (1 - hit) * (tails[k + 1] ?? 0))];
    return tails[Math.max(quantity - this.held(hand, face), 0)] ?? 0;
  }
};
var DiceMatch = class {
  #random;
  #full;
  #owedPalifico;
  #opener;
  constructor(rules, random) {
    const dice = startingDice(rules);
    Object.assign(this, { rules, dice, lives: rules.lives ? dice.map(() => rules.lives) : null, round: 0, showdown: null, winner: null });
    this.#random = random;
    this.#full = [...this.lives ?? dice];
    this.#owedPalifico = dice.map((count) => rules.palifico && count > 1);
    this.#beginRound(0, false);
  }
  /** Those who are still in, from this seat on. */
  #seatsFrom = (seat) => range(seat, seat + this.dice.length).map((each) => each % this.dice.length).filter((each) => this.dice[each]);
  #beginRound(opener, palifico) {
    const roll = () => 1 + Math.floor(this.#random() * this.rules.sides);
    Object.assign(this, { turn: this.#opener = opener, bidder: null, bids: [], palifico, round: this.round + 1 });
    this.hands = this.dice.map((count) => range(0, count).map(roll).sort());
  }
  get ladder() {
    return new Ladder(this.rules, this.dice.filter(Boolean), this.palifico, this.round <= CALZA_ROUNDS, this.bids);
  }
  legalMoves = () => this.turn === null ? [] : this.ladder.legalMoves(this.bids.at(-1));
  position() {
    const seats = this.#seatsFrom(this.turn);
    return {
      hand: this.hands[this.turn],
      opposingDice: seats.slice(1).map((seat) => this.dice[seat]),
      bids: [...this.bids],
      palifico: this.palifico,
      calza: this.ladder.calls.includes("calza"),
      ...this.lives && { lives: seats.map((seat) => this.lives[seat]) }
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
    losses.forEach((loss, seat) => {
      if (!(stock[seat] -= loss)) this.dice[seat] = 0;
    });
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
};

// src/dice-hands.js
var choose = (n, k) => k ? choose(n - 1, k - 1) * n / k : 1;
var handIndex = (hand) => sum([...hand].sort().map((die, index) => choose(die + index - 1, index + 1)));
function handsOf(dice, sides) {
  if (!dice) return [[[], 1]];
  return range(1, sides + 1).flatMap((face) => handsOf(dice - 1, face).map(([hand, orders]) => [[...hand, face], orders * dice / (1 + hand.filter((die) => die === face).length)]));
}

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
function summariseDice(turn, view) {
  const { ladder, hand, counts, stock, bids } = turn;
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
    seating: stock.reduce((code, count) => 6 * code + count),
    hand: handIndex(hand),
    bids: bids.reduce((bits, bid) => bits | 1 << ladder.rank(bid) % 24, 0),
    palifico: Number(ladder.hasLostWild),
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
  const legal = ladder.legalMoves(bid);
  return ladder.moves.map((move) => legal.includes(move) && move);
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
  const { ladder, ladders, counts, areFull, bids, hand } = turn;
  const turned = (items, by) => items.map((_, place) => items[(place + by) % items.length]);
  let seats = turned(counts.map((dice, place) => ({ dice, isFull: areFull[place], ...UNREAD })), counts.length - bids.length % counts.length);
  bids.forEach((bid, index) => {
    const state = { ladder: ladders[index], seats, bid: bids[index - 1] };
    seats = [...seats.slice(1), readAfter(state, nodeOf(layers, state).actions, bid)];
  });
  const { inputs, actions } = nodeOf(layers, { ladder, seats, bid: turn.bid });
  const weights = actions.map(({ move, face, weight }) => [move, weight[ladder.held(hand, face)]]);
  const best = Math.max(...weights.map(([, weight]) => weight));
  const reads = seats.map(({ face, rise, oddness, surplus }) => ({ face, rise, oddness, surplus: surplus.slice(1) }));
  return [gathered(normalised(weights.filter(([, weight]) => weight >= RAREST_MOVE * best))), { reads, inputs }];
}
function nodeOf(layers, state) {
  const { ladder, seats, bid } = state;
  const common = positionInputs(state);
  const calls = (bid ? ladder.calls : []).map((call) => [bid[1], bid[0], call === "challenge" ? 3 : 4 + seats[0].isFull, call]);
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
    ...own,
    face: bid[1],
    rise: standing ? 1 + 2 * (bid[1] === standing[1]) + (bid[0] > ladder.least(standing, bid[1])) : 0,
    oddness: Math.max(Math.min(Math.trunc(-4 * Math.log2(after / before)), 48), own.oddness),
    surplus: shown.map((mass, face) => ladder.faces.includes(face) ? Math.floor(READ_UNIT * (mass / after - usual) + 0.5) : 0)
  };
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
      palifico: Number(ladder.hasLostWild),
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
  const { moves, fallback, features } = parts.person?.(turn) ?? tableAnswer(parts, turn);
  return parts.blend ? { moves: parts.blend(turn, fallback ? {} : moves), fallback: false, features } : { moves, fallback, features };
}
function tableAnswer(parts, turn) {
  if (turn.counts.length < parts.fewest) return trieAnswer(parts, turn);
  if (parts.network) {
    const [moves2, features2] = networkMoves(parts.network, turn);
    return { moves: moves2, fallback: false, features: features2 };
  }
  const [features, menu] = summariseDice(turn, parts.layers.view);
  const moves = layeredMoves(parts.layers, features, menu);
  const isForced = !turn.ladder.raises(turn.bid).length;
  return { moves: moves ?? { [defaultMove(turn, turn.bid)]: 1 }, fallback: !moves && !isForced, features };
}
function checkedTurn(rules, { hand, opposingDice, bids = [], palifico = false, calza = true, lives }) {
  check(Array.isArray(hand) && Array.isArray(bids) && bids.every(Array.isArray), "hand and bids must be lists, and a bid is a pair such as [3, 4]");
  check(hand.every((die) => isWhole(die, 1, rules.sides)), "no die has that face");
  const [counts, start] = [[hand.length, opposingDice].flat(), startingDice(rules)];
  const opener = (counts.length - bids.length % counts.length) % counts.length;
  const inOrder = (numbers) => [...numbers.slice(opener), ...numbers.slice(0, opener)].join("v");
  const most = [...start].sort().reverse();
  const canArise = [...counts].sort().reverse().every((count, rank) => isWhole(count, 1, most[rank]) && (!rules.lives || start.includes(count)));
  const isAllowed = counts.length > 1 && canArise && !(rules.single_round && inOrder(counts) !== start.join("v"));
  check(isAllowed, `this table has no round of ${inOrder(counts)} dice, from the opener on`);
  check(!palifico || rules.palifico, "this game has no palifico");
  check(!palifico || counts.length > 2 && counts[opener] === 1, "a palifico round has three or more players, and its opener has one die");
  check(!lives || rules.lives, "this game has no lives");
  check(!lives || lives.length === counts.length && lives.every((count) => isWhole(count, 1, rules.lives)), "give the lives of all who are in, with yours first");
  const stock = rules.lives ? lives ?? counts.map(() => rules.lives) : counts;
  const ladders = range(0, bids.length + 1).map((made) => new Ladder(rules, counts, Boolean(palifico), calza, bids.slice(0, made)));
  const ladder = ladders.at(-1);
  bids.forEach((bid, index) => ladder.checkRaise(bids[index - 1], bid));
  const round = [counts, ...rules.lives && ladder.hasVariedLosses ? [stock] : []].map(inOrder).join("-");
  const areFull = stock.map((count) => rules.calza && count === (rules.lives || most[0]));
  return { ladder, ladders, hand, counts, stock, areFull, bids, bid: bids.at(-1), round };
}
function trieAnswer(parts, turn) {
  const { ladder, ladders, hand, bids, round } = turn;
  const trie = parts.headsUp().of(round, bids.length % 2, ladders[0]);
  const movesAt = (node2, made) => {
    const row = node2 === null ? [] : trie.row(node2, hand);
    const left = 1 - sum(row.map(([, chance]) => chance));
    return gathered(left > ROUNDING ? [...row, [defaultMove({ ladder: ladders[made], hand }, bids[made - 1]), left]] : row);
  };
  let node = trie.root;
  bids.forEach((bid, index) => {
    const isAstray = !parts.blend && (bids.length - index) % 2 === 0 && !movesAt(node, index)[spellBid(bid)];
    node = node === null || isAstray ? null : trie.child(node, bid);
  });
  const features = { round, hand: handIndex(hand), bids: bids.map((bid) => ladder.rank(bid)), default_move: defaultMove(turn, turn.bid) };
  return { moves: movesAt(node, bids.length), fallback: node === null, features };
}
function defaultMove({ ladder, hand }, bid) {
  if (bid && (ladder.hasVariedLosses || ladder.held(hand, bid[1]) < bid[0])) return "challenge";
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

// src/dice-players.js
var dice_players_exports = {};
__export(dice_players_exports, {
  heuristicMoves: () => heuristicMoves,
  isBlunder: () => isBlunder,
  personMoves: () => personMoves
});
var [SURE, SAFE, WIDEST, LOGISTIC] = [20, 2, 50, 1.7];
function personMoves(traits, { ladder, hand, counts, bids, bid }) {
  const unseen = ladder.dice - hand.length;
  const [standing, ...others] = [bid?.[1] ?? 1, ...ladder.faces].map((face) => {
    const [least, hit] = [ladder.least(bid, face), ladder.hits(face) / ladder.sides];
    const held = traits.forgets > 0.5 ? hand.filter((die) => die === face).length : ladder.held(hand, face);
    const backers = new Set(bids.map((made, index) => made[1] === face && (bids.length - index) % counts.length).filter(Boolean)).size;
    const margin = (quantity) => held + traits.hope * unseen * hit + traits.trust * backers + 0.5 - quantity;
    return { face, least, held, margin, expected: unseen * hit, deviation: Math.sqrt(unseen * hit * (1 - hit) + 0.1) };
  });
  const open = others.filter(({ least }) => least <= ladder.dice);
  const calls = bid ? callsOf(traits, ladder, bid[0], unseen, standing, open) : [];
  const appeals = open.map((each) => 2 ** clamp(logitOf(traits, ladder, bid, each) + traits.holds * Math.min(each.held, 1), -2 * WIDEST, 2 * WIDEST));
  const raises = open.flatMap((each, place) => {
    const chance = (1 - sum(calls.map(([, called]) => called))) * ((1 - traits.bluff) * appeals[place] / sum(appeals) + traits.bluff / open.length);
    const aims = bid ? [[each.least + traits.jump, 1 - Math.min(traits.leap, 1)], [each.margin(0.5) + traits.reach, Math.min(traits.leap, 1)]] : [-1, 1].map((way) => [openingAim(traits, each, hand.length / unseen) + way * traits.waver, 0.5]);
    return aims.flatMap(([aim, share]) => near(clamp(aim, each.least, ladder.dice)).map(([quantity, part]) => [spellBid([quantity, each.face]), chance * share * part]));
  });
  return gathered(normalised([...calls, ...raises]));
}
function callsOf(traits, ladder, quantity, unseen, { held, margin }, open) {
  const safest = Math.max(-SURE, ...open.map((each) => each.margin(each.least)));
  const known = (held >= quantity) - (held + unseen < quantity);
  const ease = margin(quantity) + SURE * known + traits.cornered * Math.min(safest, 1) - traits.wary;
  const challenge = 1 / (1 + 2 ** clamp(traits.steady * ease, -WIDEST, WIDEST));
  const exact = (1 - challenge) * Math.max(1 - Math.abs(margin(quantity) - 0.5), 0) * traits.exact * (ladder.calls.length > 1);
  return [["challenge", open.length ? challenge : 1 - exact], [ladder.calls[1], exact]];
}
function logitOf(traits, ladder, bid, { face, least, held, margin, deviation }) {
  if (!bid) return traits.honest * held + traits.high * face;
  const steps = (ladder.rank([least, face]) - ladder.rank(bid)) / (ladder.order === "face_first" ? ladder.dice : 1);
  const liking = traits.same * (face === bid[1]) + traits.ones * (face === ladder.wild) - traits.creep * steps;
  return traits.care * Math.min(margin(least) / deviation, SAFE) + liking;
}
function openingAim(traits, { expected: expected2, held }, ownShare) {
  const usual = expected2 * ownShare;
  return (expected2 + usual) * (1 - traits.timid) + traits.height + traits.own * (held - usual);
}
function isBlunder({ ladder, hand, bid }, move) {
  const most = (face) => ladder.held(hand, face) + ladder.dice - hand.length;
  if (bid && most(bid[1]) < bid[0]) return move !== "challenge";
  if (!ladder.calls.includes(move)) return most(readBid(move)[1]) < readBid(move)[0];
  return !range(ladder.held(hand, bid[1]), most(bid[1]) + 1).some((count) => ladder.isRight(move, bid, count));
}
function heuristicMoves({ temperature, optimism }, turn) {
  const { ladder, hand, bid } = turn;
  const odds = ([quantity, face]) => {
    const [unseen, hit] = [ladder.dice - hand.length, ladder.hits(face) / ladder.sides];
    const short = quantity - ladder.held(hand, face) - 0.5 - unseen * hit;
    return 1 / (1 + Math.exp(LOGISTIC * (short / Math.sqrt(Math.max(unseen * hit * (1 - hit), 0.1)) - optimism)));
  };
  const raises = ladder.faces.flatMap((face) => {
    const first = Math.max(ladder.least(bid, face), ladder.usual(face) - 1);
    return range(first, Math.min(first + 1, ladder.dice) + 1).map((quantity) => [spellBid([quantity, face]), odds([quantity, face])]);
  });
  const sensible = [...raises, ...bid ? [["challenge", 1 - odds(bid)]] : []].filter(([move]) => !isBlunder(turn, move));
  return sensible.length ? sensible.map(([move, safety]) => [move, Math.exp(safety / temperature)]) : [[ladder.legalMoves(bid)[0], 1]];
}

// src/player-settings.js
var TRAITS = { "dice": { "wary": [-1.8, -0.7, -0.25, 0.15, 1.2], "steady": [1, 2.5, 5, 10, 25], "cornered": [0, 0, 0.05, 0.45, 1.2], "trust": [0, 0, 0.1, 0.6, 1.2], "hope": [0.5, 0.92, 1, 1, 1.25], "forgets": [0, 0, 0, 0, 1], "exact": [0, 0, 0.02, 0.15, 0.6], "care": [0, 2, 5, 11, 24], "bluff": [0, 0, 0.03, 0.18, 0.6], "holds": [0, 0, 0, 2, 10], "same": [-1, 0, 0.3, 2, 9], "ones": [-8, -2, 0, 1, 4], "creep": [-0.6, -0.2, 0, 0.5, 7], "jump": [0, 0, 0, 0.1, 0.6], "leap": [0, 0, 0, 0.4, 1.4], "reach": [-2.5, -1.2, -0.6, -0.3, 0.6], "honest": [-2, 0.2, 2, 5, 9], "high": [-4, -0.2, 0.2, 0.7, 2], "height": [-3, -1.9, -1.1, -0.3, 1], "timid": [0, 0, 0, 0.15, 1], "own": [0, 0, 0, 0.6, 1.1], "waver": [0, 0, 0.2, 0.5, 1] }, "skull": { "skull_first": [0, 0.28, 0.5, 0.7, 0.95], "greed": [-0.7, -0.1, 0, 0, 0.3], "guard": [-0.1, 0, 0, 0.1, 0.6], "lay_another": [0, 0, 0.3, 0.6, 1], "cover_skull": [0, 0, 0.5, 1, 1], "skull_later": [0, 0.1, 0.4, 0.7, 1], "open_at_one": [0, 0, 0.4, 1, 1], "bid_everything": [0, 0, 0, 0, 0.9], "daring": [0, 0.62, 0.77, 0.85, 0.97], "steady": [1.5, 4, 7, 12, 20], "bluff": [0, 0, 0.05, 0.5, 1.2], "feign": [0, 0, 0, 0.15, 0.7], "creep": [0, 0, 0.7, 1, 1], "stop": [0, 0, 0.5, 1, 1], "reading": [0, 0, 0.7, 1, 1], "trust": [0.05, 0.17, 0.25, 0.45, 0.7], "picky": [0, 0.1, 0.8, 1, 1], "left": [0, 0, 0.1, 0.7, 1] } };
var LEVELS = ["novice", "casual", "sharp"];
var SHARES = { "dice-face_first-none": { "2": [0.755, 0.408, 0.126], "3": [0.808, 0.468, 0.157], "4": [0.807, 0.432, 0.132], "5": [0.764, 0.373, 0.107], "6": [0.732, 0.37, 0.108], "7": [0.67, 0.311, 0.087], "8": [0.578, 0.326, 0.105] }, "dice-face_first-ones": { "2": [1, 0.53, 0.147], "3": [0.874, 0.498, 0.163], "4": [0.755, 0.397, 0.119], "5": [0.715, 0.4, 0.128], "6": [0.637, 0.337, 0.102], "7": [0.566, 0.314, 0.099], "8": [0.538, 0.287, 0.088] }, "dice-perudo-ones": { "2": [0.444, 0.231, 0.069] }, "dice-perudo-ones-palifico": { "3": [0.768, 0.417, 0.129], "4": [0.565, 0.266, 0.075], "5": [0.438, 0.227, 0.068], "6": [0.424, 0.26, 0.095], "7": [0.382, 0.191, 0.055], "8": [0.355, 0.186, 0.056] }, "dice-perudo-ones-palifico-calza": { "3": [0.712, 0.386, 0.119], "4": [0.509, 0.262, 0.077], "5": [0.431, 0.242, 0.078], "6": [0.388, 0.228, 0.077], "7": [0.426, 0.204, 0.058], "8": [0.295, 0.152, 0.045] }, "dice-quantity_first-none": { "2": [0.428, 0.233, 0.072], "3": [0.674, 0.376, 0.12], "4": [0.517, 0.261, 0.076], "5": [0.408, 0.212, 0.063], "6": [0.412, 0.249, 0.089], "7": [0.297, 0.157, 0.048], "8": [0.306, 0.176, 0.058] }, "dice-quantity_first-ones": { "2": [0.453, 0.238, 0.071], "3": [0.709, 0.389, 0.122], "4": [0.495, 0.284, 0.094], "5": [0.424, 0.21, 0.06], "6": [0.324, 0.186, 0.062], "7": [0.307, 0.175, 0.058], "8": [0.272, 0.147, 0.045] }, "skull-3-flowers-2-wins": { "2": [0.926, 0.601, 0.247], "3": [0.562, 0.311, 0.098], "4": [0.392, 0.221, 0.071], "5": [0.294, 0.159, 0.049], "6": [0.267, 0.128, 0.036] }, "other": [0.5, 0.27, 0.08] };
var HEURISTICS = { "dice": [{ "temperature": 0.35, "optimism": 1.4 }, { "temperature": 0.15, "optimism": 0.5 }], "skull": [{ "skull_first": 0.1, "lay_another": 0.7, "skull_later": 0.2, "cover_skull": 1, "blind": 0, "repeat": 0, "open_at_one": 0, "daring": 0.8, "bluff": 0.4, "bid_everything": 0.06, "caution": 0, "feign": 0, "trust": 0.6, "learning": 0.5 }, { "skull_first": 0.1, "lay_another": 0.7, "skull_later": 0.2, "cover_skull": 1, "blind": 0, "repeat": 0, "open_at_one": 0, "daring": 0.8, "bluff": 0.4, "bid_everything": 0.06, "caution": 0, "feign": 0, "trust": 0.6, "learning": 0.5 }] };

// src/skull-players.js
var skull_players_exports = {};
__export(skull_players_exports, {
  PersonReads: () => PersonReads,
  heuristicMoves: () => heuristicMoves2,
  isBlunder: () => isBlunder2
});
var [CERTAIN, BID_TELL, PASS_TELL, LEARNING, ANY_DISC, URGENCY] = [240, 0.3, 1.6, 0.5, 0.6, 0.5];
var UNKNOWN = { doubt: 0, flowers: 0, skulls: 0 };
var Outlook = class {
  constructor(sight, trust, seen, hasBid) {
    const { me, stacks, discs, secret } = sight;
    Object.assign(this, { sight, stack: stacks[me], flowers: discs[me] - stacks[me] - (secret === IN_HAND) });
    this.sure = secret === IN_HAND || secret === NO_SKULL ? stacks[me] : stacks[me] - secret;
    this.isThreatened = sight.bid > 0 && sight.isAtMatchPoint(sight.bidder);
    this.isLast = stacks.filter(Boolean).length - sum(sight.passed) === 2;
    this.risks = stacks.map((stack, owner) => {
      const { doubt, flowers, skulls } = seen[owner] ?? UNKNOWN;
      const habit = (1 - trust + LEARNING * skulls) / (1 + LEARNING * (skulls + flowers));
      const down = (stack === discs[owner] ? 1 : 1 - (1 - habit) ** stack) * (1 - doubt / CERTAIN);
      const tell = hasBid[owner] ? BID_TELL : PASS_TELL ** sight.passed[owner];
      return down * tell / (down * tell + 1 - down) / stack;
    });
  }
  /** The rival whose next disc is least likely to be a skull, and that chance. */
  safest(turned) {
    const { sight, risks } = this;
    return sight.rivalsOf(sight.me).filter((owner) => turned[owner] < sight.stacks[owner]).map((owner) => [owner, risks[owner] / (1 - turned[owner] * risks[owner])]).reduce((best, each) => each[1] < best[1] ? each : best);
  }
  /** Where the odds of turning only flowers fall to the least that it dares. It need not be whole. */
  highestBid(least, reading) {
    const turned = this.sight.stacks.map(() => 0);
    if (this.sure < this.stack) return this.sure;
    for (let bid = this.sure, odds = 1; bid < this.sight.onTable; bid++) {
      const [owner, risk] = this.safest(turned);
      const after = odds * (1 - ANY_DISC - reading * (risk - ANY_DISC));
      if (after < least) return bid + (odds - least) / (odds - after);
      [odds, turned[owner]] = [after, turned[owner] + 1];
    }
    return this.sight.onTable + 0.5;
  }
  lay(chance, withSkull) {
    const skull = this.sight.secret !== IN_HAND ? 0 : this.flowers > 0 ? withSkull : 1;
    return [["skull", chance * skull], ["flower", chance * (1 - skull)]];
  }
  /** The chance of laying another disc, for one who would otherwise do so with this chance. */
  lays(chance, skullLater) {
    const hasOnlySkull = this.sight.secret === IN_HAND && this.flowers === 0;
    return this.stack < this.sight.discs[this.sight.me] ? chance * (hasOnlySkull ? skullLater : 1) : 0;
  }
};
var PersonReads = class {
  constructor(sight, traits) {
    Object.assign(this, { sight, traits, seen: sight.discs.map(() => ({ ...UNKNOWN })) });
  }
  read(move) {
    const { sight, seen } = this;
    const [verb, owner, disc] = move.split(" ");
    if (disc === "skull") seen[owner].doubt = 0;
    if (verb === "turn" && !sight.mustTurnOwn) seen[owner][`${disc}s`] += 1;
    const ways = sight.discs[sight.bidder] * (sight.phase === GIVING_UP ? 2 : 1);
    if (verb === "lose") seen[sight.bidder].doubt += Math.floor((CERTAIN - seen[sight.bidder].doubt) / ways);
  }
  endRound() {
  }
  play() {
    const { sight, traits } = this;
    return [gathered(normalised(personMoves2(traits, new Outlook(sight, traits.trust, this.seen, sight.hasBid)))), {}];
  }
};
function personMoves2(traits, outlook) {
  const { sight, sure, stack } = outlook;
  const { me, phase, bid, onTable, scores } = sight;
  if (phase === LAYING) {
    return outlook.lay(1, clamp(traits.skull_first + traits.greed * scores[me] + traits.guard * (sum(scores) > scores[me]), 0.02, 0.98));
  }
  if (phase === GIVING_UP) {
    const parts = { 1: 1, 2: 0.7 }[sight.discs[me]] ?? 0.1;
    return [["lose skull", parts], ["lose flower", 1 - parts]];
  }
  if (phase === TURNING) {
    const [owners, idly] = [sight.rivalsOf(me).filter(sight.left), 1 - traits.picky];
    const choices = [[outlook.safest(sight.turned)[0], traits.picky], [owners[0], idly * traits.left], [owners.at(-1), idly * (1 - traits.left)]];
    return choices.map(([owner, chance]) => [`turn ${owner}`, chance]);
  }
  const highest = outlook.highestBid(1 - traits.daring, traits.reading);
  const bids = (chance, creep) => [
    [`bid ${bid + 1}`, chance * creep],
    ...near(clamp(highest - 0.5, bid + 1, onTable)).map(([number, part]) => [`bid ${number}`, chance * (1 - creep) * part])
  ];
  if (phase === OPENING) {
    const lays = outlook.lays(sure ? traits.lay_another : traits.cover_skull, traits.skull_later);
    const everything = (1 - lays) * traits.bid_everything * (sure === stack);
    return [...outlook.lay(lays, traits.skull_later), [`bid ${onTable}`, everything], ...bids(1 - lays - everything, traits.open_at_one)];
  }
  const stops = traits.stop * outlook.isThreatened;
  const dares = sure > bid ? 1 : 1 / (1 + 2 ** (-traits.steady * Math.max(highest + URGENCY * stops - bid - 1, -4)));
  let raises = sure === stack || sure > bid ? dares * (1 - traits.feign * (1 - stops)) : Math.min(traits.bluff * (1 - (bid + 1) / onTable), 1);
  if (outlook.isLast && sure >= bid - sight.stacks[sight.bidder]) raises += stops * (1 - raises);
  return [["pass", 1 - raises], ...bids(raises, traits.creep)];
}
function isBlunder2(sight, move) {
  const isDown = sight.secret !== IN_HAND && sight.secret !== NO_SKULL;
  return move === `bid ${sight.onTable}` && isDown && !(sight.bid > 0 && sight.isAtMatchPoint(sight.bidder));
}
function heuristicMoves2(traits, sight) {
  const moves = beginnerMoves(traits, new Outlook(sight, traits.trust, [], [])).filter(([move, chance]) => chance > 0 && !isBlunder2(sight, move));
  return moves.length ? moves : [[sight.bid ? "pass" : "bid 1", 1]];
}
function beginnerMoves(traits, outlook) {
  const { sight, sure, stack, isThreatened } = outlook;
  const { phase, bid, onTable } = sight;
  if (phase === LAYING) return outlook.lay(1, traits.skull_first);
  if (phase === TURNING) return [[`turn ${outlook.safest(sight.turned)[0]}`, 1]];
  if (phase === GIVING_UP) return [[sight.discs[sight.me] > 2 ? "lose flower" : "lose skull", 1]];
  const highest = Math.floor(outlook.highestBid((1 - traits.daring) / (isThreatened ? 2 : 1), 1));
  if (phase === BIDDING) {
    const mustStop = isThreatened && outlook.isLast && sure >= bid - sight.stacks[sight.bidder];
    const raises = highest > bid || mustStop ? 1 : (sure < stack) * traits.bluff * (1 - (bid + 1) / onTable);
    return [[`bid ${Math.max(highest, bid + 1)}`, raises], ["pass", 1 - raises]];
  }
  const lays = outlook.lays(sure ? traits.lay_another : traits.cover_skull * (1 - traits.bluff / 2), sure ? traits.skull_later : 1);
  const everything = traits.bid_everything * (onTable <= sight.stacks.filter(Boolean).length + 1 && sure === stack);
  return [...outlook.lay(lays, traits.skull_later), [`bid ${onTable}`, (1 - lays) * everything], [`bid ${Math.max(highest, 1)}`, (1 - lays) * (1 - everything)]];
}

// src/players.js
function personParts(rules, random) {
  const traits = Object.fromEntries(Object.entries(TRAITS[isDiceGame(rules) ? "dice" : "skull"]).map(([name, quantiles]) => {
    const place = random() * (quantiles.length - 1);
    const [low, high] = quantiles.slice(Math.floor(place));
    return [name, low + (high - low) * (place % 1)];
  }));
  if (isDiceGame(rules)) return { person: (turn) => ({ moves: personMoves(traits, turn), fallback: false, features: {} }) };
  return { fewest: 0, person: (sight) => new PersonReads(sight, traits) };
}
function levelParts(rules, parts, name) {
  check(LEVELS.includes(name), `the player must be ${LEVELS.join(", ")} or person, not ${name}`);
  check(parts, `${name} plays from a table, so give it one and not only the rules`);
  const [game, nickname] = isDiceGame(rules) ? [dice_players_exports, "dice"] : [skull_players_exports, "skull"];
  const share = (SHARES[`${nickname}-${variantOf(rules)}`]?.[rules.players] ?? SHARES.other)[LEVELS.indexOf(name)];
  const heuristic = HEURISTICS[nickname][Number(rules.players > 2)];
  const blend = (turn, moves) => gathered(normalised([
    ...normalised(game.heuristicMoves(heuristic, turn)).map(([move, chance]) => [move, share * chance]),
    ...Object.entries(moves).filter(([move]) => !game.isBlunder(turn, move)).map(([move, chance]) => [move, (1 - share) * chance])
  ]));
  return { ...parts, blend };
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
var CERTAIN2 = 240;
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
    Object.assign(this, { sight, surplus: 0, doubts: sight.discs.map((count) => Math.floor(CERTAIN2 * (full - count) / full)) });
  }
  holdsAtStart = (seat) => 1 - this.doubts[seat] / CERTAIN2;
  /** Before the sight itself sees the move. */
  read(move) {
    const { phase, bidder, discs, turned } = this.sight;
    const [verb, number, disc] = move.split(" ");
    if (verb === "lose") {
      this.doubts[bidder] += Math.floor((CERTAIN2 - this.doubts[bidder]) / (discs[bidder] * (phase === GIVING_UP ? 2 : 1)));
    }
    if (verb !== "turn") return;
    const [owner, doubt] = [Number(number), this.doubts[number]];
    this.surplus += disc === "skull" ? 1 : -(owner !== bidder);
    if (disc === "skull") this.doubts[owner] = 0;
    else if (turned[owner] + 1 === discs[owner]) this.doubts[owner] = CERTAIN2;
    else if (owner !== bidder) this.doubts[owner] += Math.floor(doubt * (CERTAIN2 - doubt) / (2 * CERTAIN2));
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
  const doubt = (seat) => [0, 70, 130, CERTAIN2 - 1].filter((edge) => reads.doubts[seat] > edge).length;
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
  constructor(sight, pages, blend, own, opposing) {
    Object.assign(this, { sight, pages, blend, standing: standingOf(sight) });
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
    if (this.blend) return Object.entries(this.blend(this.sight, gathered(row)));
    return row.length ? row : [[fallbackMove(this.sight), 1]];
  }
  /** The mix, if any of the pages has a row, and what it was found by. */
  play() {
    const mix = this.chances.flatMap(([page, weight]) => this.#row(page).map(([move, chance]) => [move, weight * chance]));
    const hasRow = this.blend || this.chances.some(([page]) => this.#stored(page).length);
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
    if (parts.person) this.reads = parts.person(this.sight);
    else if (parts.networks) this.reads = new NetworkReads(this.sight, parts.networks);
    else this.reads = parts.trees ? new TreeReads(this.sight, parts.trees) : new Reads(this.sight);
    this.tracker = this.#enter();
  }
  leadsTo = (start, moves) => JSON.stringify(start) === this.start && this.moves.every((move, index) => move === moves[index]);
  #enter() {
    const { sight, parts, reads } = this;
    const seats = [sight.me, ...sight.rivalsOf(sight.me)];
    const isDuel = seats.length < parts.fewest && seats.length === 2 && sight.discs[sight.me];
    return isDuel ? new PageTracker(sight, parts.headsUp(), parts.blend, ...seats.map(reads.holdsAtStart)) : null;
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
    if (parts.blend && !isForced) return { moves: tracker ? found : parts.blend(sight, found ?? {}), fallback: false, features };
    return { moves: found && !isForced ? found : { [fallbackMove(sight)]: 1 }, fallback: !found && !isForced, features };
  }
};
function playLayers(layers, sight, reads) {
  const [features, menu] = summariseSkull(sight, reads, layers.view);
  return [layeredMoves(layers, features, menu), features];
}

// src/packed.js
var [WHOLE, UNIT] = [255, 257];
function packedTries(packed) {
  const starts = /* @__PURE__ */ new Map();
  let [node, group, entry] = [0, 0, 0];
  new TextDecoder().decode(packed.tries).split(" ").forEach((name, number) => {
    starts.set(name, { node, group, entry, nodes: packed.nodes[number] });
    const groups = sum(packed.groups.subarray(node, node += packed.nodes[number]));
    entry += sum(packed.size.subarray(group, group += groups));
  });
  return (name, ladder, dice) => unpacked2(packed, starts.get(name), ladder, dice);
}
function unpacked2(packed, { node: first, group, entry, nodes }, ladder, dice) {
  const [bids, children, groups] = ["node_bid", "children", "groups"].map((name) => packed[name].subarray(first, first + nodes));
  const hands = handsOf(dice, ladder.sides).map(([hand2]) => hand2);
  const held = ladder.moves.map((move) => hands.map((hand2) => ladder.calls.includes(move) ? 0 : ladder.held(hand2, readBid(move)[1])));
  const parents = [0, ...range(0, nodes).flatMap((node) => Array(children[node]).fill(node))];
  const [firstChild, firstEntry, rows] = [[1], [0], []];
  for (const node of range(0, nodes)) {
    const [parent, row, keys, left] = [parents[node], [], hands.map(() => 0), hands.map(() => WHOLE)];
    for (const [hand2, move] of parent ? rows[parents[parent]] : []) if (move === bids[parent]) keys[hand2] = -8;
    for (let move = bids[node], end = group + groups[node]; group < end; group++) {
      move += packed.rise[group];
      const order = range(0, hands.length).sort((a, b) => keys[a] - held[move][a] - (keys[b] - held[move][b]));
      for (let place = -1, last = entry + packed.size[group]; entry < last; entry++) {
        const hand2 = order[place += packed.gap[entry] + 1];
        const weight2 = packed.weight[entry] || left[hand2];
        row.push([hand2, move, UNIT * weight2]);
        if (!(left[hand2] -= weight2)) keys[hand2] = 8;
      }
    }
    rows.push(row.sort(([a], [b]) => a - b));
    firstChild.push(firstChild[node] + children[node]);
    firstEntry.push(firstEntry[node] + row.length);
  }
  const [hand, bid, weight] = range(0, 3).map((column) => rows.flat().map((each) => each[column]));
  return { node_bid: bids, first_child: firstChild, first_entry: firstEntry, entry_hand: hand, entry_bid: bid, entry_weight: weight };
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
  const trieOf = tensors["packed/tries"] ? packedTries(within("packed", tensors)) : (name) => within(name, tensors);
  const opened = /* @__PURE__ */ new Map();
  return {
    of(round, role, ladder) {
      const name = `${round}/${role ? "responder" : "opener"}`;
      if (!opened.has(name)) opened.set(name, [trieOf(name, ladder, Number(round[2 * role])), ladder.moves]);
      const [{ node_bid: bid, first_child: firstChild, first_entry: firstEntry, ...entries }, names] = opened.get(name);
      const { entry_hand: entryHand, entry_bid: entryBid, entry_weight: weight } = entries;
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
var VERSIONS = { table: 3, export: 4 };
var RULES_VERSION = 1;
var KINDS = ["bid_trie", "pages", "layers", "network", "range_network", "trees"];
var partsOf = /* @__PURE__ */ new WeakMap();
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
function newMatch(game, random = Math.random) {
  const rules = rulesOf(game);
  return isDiceGame(rules) ? new DiceMatch(rules, random) : new SkullMatch(rules, random);
}
function newPlayer(table, name, random = Math.random) {
  const rules = rulesOf(table.rules ?? table);
  return new Table(table.about, rules, name === "person" ? personParts(rules, random) : levelParts(rules, partsOf.get(table), name));
}
function oddsOfBid(game, position, bid = position.bids?.at(-1)) {
  const rules = rulesOf(game);
  check(isDiceGame(rules) && bid, "give a game of dice, and a position with a bid");
  const { ladder, hand, bids } = checkedTurn(rules, position);
  if (bid !== bids.at(-1)) ladder.checkRaise(bids.at(-1), bid);
  return ladder.odds(hand, bid);
}
var Table = class {
  constructor(about, rules, parts) {
    Object.assign(this, { about, rules });
    partsOf.set(this, parts);
  }
  lookup(position) {
    const { moves, fallback } = this.explain(position);
    return { moves, fallback };
  }
  explain(position) {
    return (isDiceGame(this.rules) ? diceAnswer : skullAnswer)(this.rules, partsOf.get(this), position);
  }
};
function rulesIn(about, format) {
  if (about?.format !== format) throw new Error(`this is not a bluffkit ${format}`);
  if (about.version > VERSIONS[format]) throw new Error(`this ${format} has version ${about.version}; upgrade bluffkit.js`);
  const isKeyed = ["information_states", "histories", "observations"].includes(about.kind);
  if (!/^bluffkit_(liars_dice|skull)\(/.test(about.game) || isKeyed) throw new Error("this is not a table of dice or Skull");
  if (!KINDS.includes(about.kind) || about.rules_version > RULES_VERSION) throw new Error("this table is newer than bluffkit.js; upgrade it");
  return rulesOf(about.game);
}
function fitted(rules, players = rules.players, dice = void 0) {
  if (players === rules.players && dice === void 0) return rules;
  check(isDiceGame(rules), "this table does not play that number of players or dice");
  const most = Math.min(...startingDice(rules));
  const smaller = { ...rules, players, dice: dice ?? most, dice_by_seat: "even" };
  const [fewest, least] = [rules.single_round && rules.players > 2 ? 3 : 2, rules.single_round || rules.lives ? most : 1];
  check(isWhole(players, fewest, rules.players) && isWhole(smaller.dice, least, most), "this table does not play that number of players or dice");
  return smaller;
}
var headsUpVariant = (rules) => variantOf({ ...rules, players: 2 });
var headsUpName = (rules) => `${isDiceGame(rules) ? "dice" : "skull"}-2-${headsUpVariant(rules)}.safetensors.gz`;
async function sharedEndings(source, rules) {
  const [about, tensors] = await readArchive(source);
  const theirs = rulesIn(about, "table");
  const lastTwo = (each) => isDiceGame(each) ? startingDice(each).sort().slice(-2) : [];
  const hasRounds = lastTwo(rules).every((count, place) => count <= lastTwo(theirs)[place]) && !theirs.single_round;
  const isAlike = theirs.players === 2 && headsUpVariant(theirs) === headsUpVariant(rules);
  if (!isAlike || !hasRounds) throw new Error(`headsUp must be a table like ${headsUpName(rules)}, not one for ${about.game}`);
  return tensors;
}
export {
  draw,
  loadTable,
  newMatch,
  newPlayer,
  oddsOfBid,
  openTable
};
