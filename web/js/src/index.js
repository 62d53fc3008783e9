// Play Liar's Dice, Perudo or Skull from a bluffkit table, in a browser or in Node.

import { readArchive } from "./archive.js";
import { check, isWhole } from "./common.js";
import { DiceMatch } from "./dice-rules.js";
import { checkedTurn, diceAnswer } from "./dice-table.js";
import { exportedParts } from "./exported.js";
import { isDiceGame, rulesOf, startingDice, variantOf } from "./parameters.js";
import { levelParts, personParts } from "./players.js";
import { SkullMatch } from "./skull-rules.js";
import { skullAnswer } from "./skull-table.js";
import { storedBlueprint, storedHeadsUp } from "./stored.js";

export { draw } from "./common.js";

const VERSIONS = { table: 3, export: 4 };
const RULES_VERSION = 1;
const KINDS = ["bid_trie", "pages", "layers", "network", "range_network", "trees"];

const partsOf = new WeakMap(); // by table

/** A table file, gzipped or not. */
export async function openTable(source, { headsUp, players, dice } = {}) {
  const [about, tensors] = await readArchive(source);
  const rules = fitted(rulesIn(about, "table"), players, dice);
  const hasEndings = Object.keys(tensors).some((name) => name !== "sha256" && !name.startsWith("book/"));
  const endings = hasEndings ? tensors : headsUp && (await sharedEndings(headsUp, rules));
  const part = endings && storedHeadsUp(isDiceGame(rules), endings);
  const parts = storedBlueprint(about.kind, isDiceGame(rules), tensors);
  parts.headsUp = () => {
    if (!part) throw new Error(`with two left this file plays by ${headsUpName(rules)}; give that to openTable as headsUp`);
    return part;
  };
  return new Table(about, rules, parts);
}

/** An export in JSON, as text or parsed. */
export function loadTable(document) {
  const { about, rows } = typeof document === "string" ? JSON.parse(document) : document;
  const rules = rulesIn(about, "export");
  return new Table(about, rules, exportedParts(about, isDiceGame(rules), rows));
}

/** A referee, for a table's `rules` or a game string. */
export function newMatch(game, random = Math.random) {
  const rules = rulesOf(game);
  return isDiceGame(rules) ? new DiceMatch(rules, random) : new SkullMatch(rules, random);
}

/** A level, which plays a table less well, or a person, who needs only the rules. */
export function newPlayer(table, name, random = Math.random) {
  const rules = rulesOf(table.rules ?? table);
  return new Table(table.about, rules, name === "person" ? personParts(rules, random) : levelParts(rules, partsOf.get(table), name));
}

/** The chance that a bid on dice is true, by the position's hand alone. */
export function oddsOfBid(game, position, bid = position.bids?.at(-1)) {
  const rules = rulesOf(game);
  check(isDiceGame(rules) && bid, "give a game of dice, and a position with a bid");
  const { ladder, hand, bids } = checkedTurn(rules, position);
  if (bid !== bids.at(-1)) ladder.checkRaise(bids.at(-1), bid);
  return ladder.odds(hand, bid);
}

class Table {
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
}

/** The parameters of the header's game string. */
function rulesIn(about, format) {
  if (about?.format !== format) throw new Error(`this is not a bluffkit ${format}`);
  if (about.version > VERSIONS[format]) throw new Error(`this ${format} has version ${about.version}; upgrade bluffkit.js`);
  const isKeyed = ["information_states", "histories", "observations"].includes(about.kind);
  if (!/^bluffkit_(liars_dice|skull)\(/.test(about.game) || isKeyed) throw new Error("this is not a table of dice or Skull");
  if (!KINDS.includes(about.kind) || about.rules_version > RULES_VERSION) throw new Error("this table is newer than bluffkit.js; upgrade it");
  return rulesOf(about.game);
}

/** A dice table also plays a smaller start. Under lives, or for one round, the dice stay as they are. */
function fitted(rules, players = rules.players, dice = undefined) {
  if (players === rules.players && dice === undefined) return rules;
  check(isDiceGame(rules), "this table does not play that number of players or dice");
  const most = Math.min(...startingDice(rules));
  const smaller = { ...rules, players, dice: dice ?? most, dice_by_seat: "even" };
  const [fewest, least] = [rules.single_round && rules.players > 2 ? 3 : 2, rules.single_round || rules.lives ? most : 1];
  check(isWhole(players, fewest, rules.players) && isWhole(smaller.dice, least, most), "this table does not play that number of players or dice");
  return smaller;
}

const headsUpVariant = (rules) => variantOf({ ...rules, players: 2 });
const headsUpName = (rules) => `${isDiceGame(rules) ? "dice" : "skull"}-2-${headsUpVariant(rules)}.safetensors.gz`;

async function sharedEndings(source, rules) {
  const [about, tensors] = await readArchive(source);
  const theirs = rulesIn(about, "table");
  const lastTwo = (each) => (isDiceGame(each) ? startingDice(each).sort().slice(-2) : []);
  const hasRounds = lastTwo(rules).every((count, place) => count <= lastTwo(theirs)[place]) && !theirs.single_round;
  const isAlike = theirs.players === 2 && headsUpVariant(theirs) === headsUpVariant(rules);
  if (!isAlike || !hasRounds) throw new Error(`headsUp must be a table like ${headsUpName(rules)}, not one for ${about.game}`);
  return tensors;
}
