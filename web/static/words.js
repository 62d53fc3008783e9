// Numbers and moves in plain words.

import { capital } from "./ui.js";

const FACES = ["one", "two", "three", "four", "five", "six"];
const NAMED_MOVES = {
  challenge: "Call liar",
  calza: "Call calza",
  "spot on": "Call spot on",
  flower: "Lay a flower",
  skull: "Lay the skull",
  disc: "Lay a disc",
  pass: "Pass",
  lose: "Lose a disc",
  "lose flower": "Give up a flower",
  "lose skull": "Give up the skull",
};
const ROUNDING = 1e-6;
const RARE = 0.005;

export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
export const sayFace = (face) => FACES[face - 1];
export const sayFaces = (face) => (face === 6 ? "sixes" : `${sayFace(face)}s`);
export const sayBid = (quantity, face) => plural(quantity, sayFace(face), sayFaces(face));
export const namesIn = (view) => view.seats.map((seat) => seat.name);

/** A quantity and a face, or null if the move is no bid on dice. */
export const diceBid = (move) => (/^\d+x\d$/.test(move) ? move.split("x").map(Number) : null);

/** Only what is certain reads 0% or 100%. */
export function percent(chance) {
  if (chance < ROUNDING || chance > 1 - ROUNDING) return `${100 * Math.round(chance)}%`;
  if (chance < 0.001 || chance > 0.999) return chance < 0.001 ? "under 0.1%" : "over 99.9%";
  return `${(100 * chance).toFixed(chance < 0.01 || chance > 0.99 ? 1 : 0)}%`;
}

/** The pairs of a move and its chance that are worth showing, the likeliest first. */
export const usualMoves = (mix) => Object.entries(mix).filter(([, chance]) => chance >= RARE).sort((a, b) => b[1] - a[1]);

export function sayMove(move, names) {
  const [verb, rest, disc] = move.split(" ");
  if (diceBid(move)) return `Bid ${sayBid(...diceBid(move))}`;
  if (verb === "turn") return `Turn ${names[rest] === "You" ? "your" : `${names[rest]}'s`} ${disc ?? "disc"}`;
  return NAMED_MOVES[move] ?? `Bid ${rest}`;
}

/** "Sailor loses", or "You lose". */
export function does(view, seat, verb) {
  const { name } = view.seats[seat];
  return `${name} ${name === "You" ? verb : `${verb}s`}`;
}

export const VERDICTS = { sound: "Good", close: "Close enough", slip: "Slip", mistake: "Mistake", blunder: "Blunder" };

/** A difference between chances, in hundredths. */
export const points = (chance) => (100 * chance).toFixed(1);
export const signedPoints = (chance) => `${chance <= -0.0005 ? "−" : "+"}${points(Math.abs(chance))}`;

/** To a tenth, since moves differ by little. */
export const sayChance = (chance) => (chance < 0.001 || chance > 0.999 ? percent(chance) : `${points(chance)}%`);

export function saySecret(secret) {
  const height = secret.match(/^skull at (\d)/)?.[1];
  if (height) return `Skull laid ${["first", "second", "third", "fourth"][height - 1]}`;
  return capital(secret);
}
