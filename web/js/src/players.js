// What turns a table's parts into those of a level, or of a person.

import { check, gathered, normalised } from "./common.js";
import * as dice from "./dice-players.js";
import { isDiceGame, variantOf } from "./parameters.js";
import { HEURISTICS, LEVELS, SHARES, TRAITS } from "./player-settings.js";
import * as skull from "./skull-players.js";

/** Each trait is drawn from its quantiles among people. */
export function personParts(rules, random) {
  const traits = Object.fromEntries(Object.entries(TRAITS[isDiceGame(rules) ? "dice" : "skull"]).map(([name, quantiles]) => {
    const place = random() * (quantiles.length - 1);
    const [low, high] = quantiles.slice(Math.floor(place));
    return [name, low + (high - low) * (place % 1)];
  }));
  if (isDiceGame(rules)) return { person: (turn) => ({ moves: dice.personMoves(traits, turn), fallback: false, features: {} }) };
  return { fewest: 0, person: (sight) => new skull.PersonReads(sight, traits) };
}

/** `blend` mixes a share of a heuristic into the table's moves, less any blunder. */
export function levelParts(rules, parts, name) {
  check(LEVELS.includes(name), `the player must be ${LEVELS.join(", ")} or person, not ${name}`);
  check(parts, `${name} plays from a table, so give it one and not only the rules`);
  const [game, nickname] = isDiceGame(rules) ? [dice, "dice"] : [skull, "skull"];
  const share = (SHARES[`${nickname}-${variantOf(rules)}`]?.[rules.players] ?? SHARES.other)[LEVELS.indexOf(name)];
  const heuristic = HEURISTICS[nickname][Number(rules.players > 2)];
  const blend = (turn, moves) => gathered(normalised([
    ...normalised(game.heuristicMoves(heuristic, turn)).map(([move, chance]) => [move, share * chance]),
    ...Object.entries(moves).filter(([move]) => !game.isBlunder(turn, move)).map(([move, chance]) => [move, (1 - share) * chance]),
  ]));
  return { ...parts, blend };
}
