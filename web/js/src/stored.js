// The parts of a table, read in place from a table file's tensors. docs/formats.md describes them.

import { ownIn, range } from "./common.js";
import { handIndex } from "./dice-hands.js";
import { DICE_FEATURES } from "./dice-layers.js";
import { NETWORK_ROWS, NETWORK_UNITS } from "./dice-network.js";
import { packedTries } from "./packed.js";
import { SKULL_FEATURES } from "./skull-layers.js";
import { SCORED, SKULL_ACTIONS } from "./skull-rules.js";
import { TREE_FEATURES } from "./skull-trees.js";

const [FULL_WEIGHT, LEAF, LEAF_WIDTH, FIRST_OWN] = [65535, 255, 15, 128];

export function storedBlueprint(kind, isDice, tensors) {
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

export const storedHeadsUp = (isDice, tensors) => (isDice ? storedTries(tensors) : storedPages(tensors));

function within(prefix, tensors) {
  const own = Object.entries(tensors).filter(([name]) => name.startsWith(`${prefix}/`));
  return Object.fromEntries(own.map(([name, tensor]) => [name.slice(prefix.length + 1), tensor]));
}

/** The places of this key, among those from `start` to `end`, which are sorted. */
function placesOf(keys, start, end, key) {
  let [first, stop] = [start, end];
  while (first < stop) {
    const middle = (first + stop) >>> 1;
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

/** Each layer's features, by name. */
function layersIn({ fact, first_fact: first }, known, own) {
  const names = Array.from(fact, (number) => featureAt(Object.keys(number < FIRST_OWN ? known : own), number % FIRST_OWN));
  return range(1, first.length).map((end) => names.slice(first[end - 1], first[end]));
}

const codeOf = (layer, sizes, features) => layer.reduce((code, name) => code * sizes[name] + features[name], 0);

function storedTries(tensors) {
  const trieOf = tensors["packed/tries"] ? packedTries(within("packed", tensors)) : (name) => within(name, tensors);
  const opened = new Map();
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
        row: (node, hand) => placesOf(entryHand, firstEntry[node], firstEntry[node + 1], handIndex(hand))
          .filter((entry) => weight[entry]).map((entry) => [names[entryBid[entry]], weight[entry] / FULL_WEIGHT]),
      };
    },
  };
}

function storedPages({ first_page: firstPage, own_belief: own, opposing_belief: opposing, ...entries }) {
  const { first_entry: first, entry_key: keys, entry_choice: choices, entry_weight: weights } = entries;
  return {
    beliefs: (standing) => range(firstPage[standing], firstPage[standing + 1]).map((page) => [own[page], opposing[page]]),
    row(standing, page, key) {
      if (page < 0) return [];
      const [start, end] = [0, 1].map((next) => Number(first[firstPage[standing] + page + next]));
      const named = (choice) => (key % 16 < SCORED ? SKULL_ACTIONS[choice] : choice);
      return placesOf(keys, start, end, key).map((entry) => [named(choices[entry]), weights[entry]]);
    },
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
      for (let row = 0; rows.length < layers.length;) {
        [row] = placesOf(code, firstChild[row], firstChild[row + 1], codeOf(layers[rows.length], sizes, features));
        if (row === undefined) break;
        rows.push(range(firstEntry[row], firstEntry[row + 1]).map((entry) => [slots[entry], weights[entry]]));
      }
      return rows;
    },
  };
}

/** Each layer has a row for each input, and then its bias. */
function storedNetwork(weight, sizes) {
  // Half floats, which not every browser has an array for
  const number = (bits) => (bits >> 15 ? -1 : 1) * (((bits >> 10) & 31 ? 1024 : 0) + (bits & 1023)) * 2 ** (Math.max((bits >> 10) & 31, 1) - 25);
  let next = 0;
  const layers = range(1, sizes.length).map((layer) => range(0, sizes[layer - 1] + 1).map(() => range(0, sizes[layer]).map(() => number(weight[next++]))));
  if (next !== weight.length) throw new Error("this table is damaged");
  return layers;
}

function storedTree({ fact, threshold, weight }) {
  const link = new Int32Array(fact.length); // a branch's first child, or where a leaf's row begins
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
    },
  };
}
