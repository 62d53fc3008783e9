// Hands of dice, in the order in which files number them.

import { range, sum } from "./common.js";

const choose = (n, k) => (k ? (choose(n - 1, k - 1) * n) / k : 1);
export const handIndex = (hand) => sum([...hand].sort().map((die, index) => choose(die + index - 1, index + 1)));

/** Each hand of so many dice, and the number of orders in which it can be rolled. */
export function handsOf(dice, sides) {
  if (!dice) return [[[], 1]];
  return range(1, sides + 1).flatMap((face) => handsOf(dice - 1, face)
    .map(([hand, orders]) => [[...hand, face], (orders * dice) / (1 + hand.filter((die) => die === face).length)]));
}
