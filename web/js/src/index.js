// Play Liar's Dice, Perudo or Skull from a bluffkit table, in a browser or in Node.

import { readArchive } from "./archive.js";
import { check, isWhole } from "./common.js";
import { DiceMatch, checkKnown, startingDice } from "./dice-rules.js";
import { diceAnswer } from "./dice-table.js";
import { exportedParts } from "./exported.js";
import { SkullMatch } from "./skull-rules.js";
import { skullAnswer } from "./skull-table.js";
import { storedBlueprint, storedHeadsUp } from "./stored.js";

export { draw } from "./common.js";

const VERSIONS = { table: 2, export: 4 };
const RULES_VERSION = 1;
const KINDS = ["bid_trie", "pages", "layers", "network", "range_network", "trees"];

const isDiceGame = (rules) => "dice" in rules;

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

/** A referee for a table's `rules`. */
export function newMatch(rules, random = Math.random) {
  checkKnown(rules);
  return isDiceGame(rules) ? new DiceMatch(rules, random) : new SkullMatch(rules, random);
}

class Table {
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
}

/** The parameters of the header's game string. */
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

/** A dice table also plays any smaller start. */
function fitted(rules, players, dice) {
  if (players === undefined && dice === undefined) return rules;
  const start = isDiceGame(rules) && !rules.single_round ? startingDice(rules) : null;
  const smaller = { ...rules, players: players ?? rules.players, ...(start && { dice: dice ?? Math.min(...start), dice_by_seat: "even" }) };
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
