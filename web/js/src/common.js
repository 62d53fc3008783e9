// Small things that every part uses.

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const clamp = (number, low, high) => Math.min(Math.max(number, low), high);
/** The number held within these limits, and counted from the lower. */
export const clipped = (number, low, high) => clamp(number, low, high) - low;
/** The two whole numbers to which it may be rounded at random, each with its chance. */
export const near = (aim) => [[Math.floor(aim), 1 - (aim % 1)], [Math.ceil(aim), aim % 1]];
export const isWhole = (number, low, high) => Number.isInteger(number) && low <= number && number <= high;

export function range(first, end) {
  const numbers = [];
  for (let number = first; number < end; number++) numbers.push(number);
  return numbers;
}

export function check(holds, why) {
  if (!holds) throw new RangeError(why);
}

/** Pairs of a key and a weight, as pairs of a key and a chance above 0. */
export function normalised(entries) {
  const whole = sum(entries.map(([, weight]) => weight));
  return entries.filter(([, weight]) => weight > 0).map(([key, weight]) => [key, weight / whole]);
}

/** Pairs of a key and a weight, as an object. A key that comes twice gets the sum. */
export function gathered(entries) {
  const weights = {};
  for (const [key, weight] of entries) weights[key] = (weights[key] ?? 0) + weight;
  return weights;
}

/** A user's own features and actions, from their JSON in UTF-8. Each one's answers are in runs. */
export function ownIn(bytes) {
  const own = bytes?.length ? JSON.parse(typeof bytes === "string" ? bytes : new TextDecoder().decode(bytes)) : { features: {}, actions: {} };
  for (const each of [...Object.values(own.features), ...Object.values(own.actions)]) {
    each.values = each.values.flatMap((value, run) => Array(each.repeats[run]).fill(value));
  }
  return own;
}

/** Add a user's own features, which a file has as tables of their answers. Returns the codes of their own actions. */
export function derive({ own }, sizes, features) {
  const answer = ({ inputs, values }) => values[inputs.reduce((index, name) => index * sizes[name] + features[name], 0)];
  for (const [name, tabulated] of Object.entries(own.features)) features[name] = answer(tabulated);
  return Object.values(own.actions).map(answer);
}

/** A blueprint of layers plays by its deepest row that has a move on the menu, which is by slot. */
export function layeredMoves(layers, features, menu) {
  const offered = layers.rowsAlong(features).map((row) => row.filter(([slot]) => menu[slot]));
  const row = offered.findLast((each) => each.length);
  return row && gathered(normalised(row.map(([slot, weight]) => [menu[slot], weight])));
}

/** One move of a lookup's answer, at random with its chances. */
export function draw({ moves }, random = Math.random) {
  let left = random();
  return Object.keys(moves).find((move) => (left -= moves[move]) < 0) ?? Object.keys(moves).at(-1);
}
