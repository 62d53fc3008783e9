// The parts of a table, read from the rows of an export in JSON. docs/formats.md describes them.

import { ownIn, range } from "./common.js";
import { spellBid } from "./dice-rules.js";
import { NETWORK_ROWS, NETWORK_UNITS } from "./dice-network.js";
import { SCORED } from "./skull-rules.js";

const FULL_TABLE = "full table";
const ROW_HANDS = [
  "skull in hand", ...range(1, 5).map((height) => `skull at ${height}`), "no skull", "giving up",
  "after a score", "after the challenger's skull", "after the other's skull",
];

export function exportedParts({ kind, book, version }, isDice, given) {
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

const told = (layer, features, labels = {}) =>
  layer.map((name) => `${name}=${labels[name]?.[features[name]] ?? features[name]}`).join(" ");

function fromColumns({ layers, slots }, cells) {
  const chances = slots.map((slot) => [slot, cells[`p_${slot.replace(/\W+/g, "_")}`]]).filter(([, chance]) => chance);
  return { round: FULL_TABLE, position: layers.slice(0, cells.depth).map((layer) => told(layer, cells)).join("; "), moves: Object.fromEntries(chances) };
}

/** A node is the bids that lead to it, and there is one on the way to every row. */
function exportedTries(rows, find) {
  const nodes = new Set();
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
      row: (node, hand) => Object.entries(find(round, node || "opening", [...hand].sort().join(" ")) ?? {}),
    }),
  };
}

function exportedPages(find) {
  const nameOf = (standing) => {
    const [own, opposing] = [(standing >> 3) & 7, standing & 7];
    return `${1 + (own >> 1)}v${1 + (opposing >> 1)} discs, ${own & 1}v${opposing & 1} scores, ${standing >> 6 ? "they" : "you"} start`;
  };
  return {
    beliefs(standing) {
      const beliefs = [];
      for (let row; (row = find(nameOf(standing), `page ${beliefs.length}`));) beliefs.push([row["you hold your skull"], row["they hold theirs"]]);
      return beliefs;
    },
    row(standing, page, key) {
      const bids = range(1, 9).filter((bid) => (key >> (3 + bid)) & 1).join(" ") || "none";
      const row = Object.entries(find(nameOf(standing), `page ${page}; ${key >> 12} down; bids ${bids}`, ROW_HANDS[key % 16]) ?? {});
      return key % 16 < SCORED ? row : row.map(([name, chance]) => [Number(name.split(" ")[1]), chance]);
    },
  };
}

function exportedLayers({ layers, labels, slots, every_move: actions, own }, find) {
  return {
    view: { actions: Number(actions), own: ownIn(own && JSON.stringify(own)) },
    rowsAlong(features) {
      const path = layers.map((layer) => told(layer, features, labels));
      const rows = path.map((_, depth) => find(FULL_TABLE, path.slice(0, depth + 1).join("; ")) ?? {});
      return rows.map((row) => Object.entries(row).map(([slot, chance]) => [slots.indexOf(slot), chance]));
    },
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
    },
  };
}
