// The parameters of both games. A rule that is not known here is never played as if it were absent.

import { check, range } from "./common.js";

const SWITCH = [false, true];
/** Each with its values, the default first. */
const PARAMETERS = {
  dice: {
    players: range(2, 9), dice: [5, 1, 2, 3, 4], dice_by_seat: ["even"], sides: [6, 2, 3, 4, 5],
    bidding: ["face_first", "quantity_first", "perudo", "bluff", "ones_high"], wild: ["none", "ones", "highest", "ones_until_bid"],
    single_round: SWITCH, palifico: SWITCH, calza: SWITCH, spot_on: SWITCH,
    penalty: ["one", "difference"], lives: range(0, 6), opener: ["loser", "winner", "next"],
  },
  skull: { players: [3, 2, 4, 5, 6], flowers: [3, 1, 2], wins: [2, 1] },
};
const GAMES = {
  perudo: ["dice", { bidding: "perudo", wild: "ones", palifico: true }],
  bluff: ["dice", { bidding: "bluff", wild: "highest", penalty: "difference", opener: "winner" }],
  dahua: ["dice", { bidding: "ones_high", wild: "ones_until_bid", single_round: true }],
  dice: ["dice"], bluffkit_liars_dice: ["dice"], skull: ["skull"], bluffkit_skull: ["skull"],
};

export const isDiceGame = (rules) => "dice" in rules;
export const startingDice = ({ players, dice, dice_by_seat: uneven }) =>
  (uneven === "even" ? Array(players).fill(dice) : uneven.split("v").map(Number));
export const hasVariedLosses = (rules) => rules.penalty === "difference" && !rules.single_round;

/** Every parameter, from a game string such as "perudo(players=4)", or from an object that has some. */
export function rulesOf(given) {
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
  const typed = (value) => (/^(true|false)$/i.test(value) ? /^t/i.test(value) : /^\d+$/.test(value) ? Number(value) : value);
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

/** What the shipped tables for these rules are called, whatever their size. */
export function variantOf(rules) {
  if (!isDiceGame(rules)) return `${rules.flowers}-flowers-${rules.wins}-wins`;
  const [isMatch, isTable] = [!rules.single_round, !rules.single_round && rules.players > 2];
  const isDahua = !isMatch && rules.bidding === "ones_high" && rules.wild === "ones_until_bid";
  const start = startingDice(rules);
  return [
    rules.bidding, rules.wild, isTable && rules.palifico && "palifico", isTable && rules.calza && "calza", rules.spot_on && "spot_on",
    hasVariedLosses(rules) && "lose_the_difference", rules.lives && `${rules.lives}_lives`, isMatch && rules.opener !== "loser" && `${rules.opener}_opens`,
    rules.sides !== 6 && `${rules.sides}-sides`, (rules.lives || isDahua) && start.slice(0, new Set(start).size > 1 ? 8 : 2).join("v"), isDahua && "one_round",
  ].filter(Boolean).join("-");
}
