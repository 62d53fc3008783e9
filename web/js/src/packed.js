// The tries of a table that was pruned to a size, unpacked as each is first needed. docs/formats.md has the layout.

import { range, sum } from "./common.js";
import { handsOf } from "./dice-hands.js";
import { readBid } from "./dice-rules.js";

const [WHOLE, UNIT] = [255, 257];

/** Gives a function from a trie's name, its round's ladder and its player's dice to its plain arrays. */
export function packedTries(packed) {
  const starts = new Map();
  let [node, group, entry] = [0, 0, 0];
  new TextDecoder().decode(packed.tries).split(" ").forEach((name, number) => {
    starts.set(name, { node, group, entry, nodes: packed.nodes[number] });
    const groups = sum(packed.groups.subarray(node, (node += packed.nodes[number])));
    entry += sum(packed.size.subarray(group, (group += groups)));
  });
  return (name, ladder, dice) => unpacked(packed, starts.get(name), ladder, dice);
}

function unpacked(packed, { node: first, group, entry, nodes }, ladder, dice) {
  const [bids, children, groups] = ["node_bid", "children", "groups"].map((name) => packed[name].subarray(first, first + nodes));
  const hands = handsOf(dice, ladder.sides).map(([hand]) => hand);
  const held = ladder.moves.map((move) => hands.map((hand) => (ladder.calls.includes(move) ? 0 : ladder.held(hand, readBid(move)[1]))));
  const parents = [0, ...range(0, nodes).flatMap((node) => Array(children[node]).fill(node))];
  const [firstChild, firstEntry, rows] = [[1], [0], []];
  for (const node of range(0, nodes)) {
    const [parent, row, keys, left] = [parents[node], [], hands.map(() => 0), hands.map(() => WHOLE)];
    for (const [hand, move] of parent ? rows[parents[parent]] : []) if (move === bids[parent]) keys[hand] = -8;
    for (let move = bids[node], end = group + groups[node]; group < end; group++) {
      move += packed.rise[group];
      const order = range(0, hands.length).sort((a, b) => keys[a] - held[move][a] - (keys[b] - held[move][b]));
      for (let place = -1, last = entry + packed.size[group]; entry < last; entry++) {
        const hand = order[(place += packed.gap[entry] + 1)];
        const weight = packed.weight[entry] || left[hand];
        row.push([hand, move, UNIT * weight]);
        if (!(left[hand] -= weight)) keys[hand] = 8;
      }
    }
    rows.push(row.sort(([a], [b]) => a - b));
    firstChild.push(firstChild[node] + children[node]);
    firstEntry.push(firstEntry[node] + row.length);
  }
  const [hand, bid, weight] = range(0, 3).map((column) => rows.flat().map((each) => each[column]));
  return { node_bid: bids, first_child: firstChild, first_entry: firstEntry, entry_hand: hand, entry_bid: bid, entry_weight: weight };
}
