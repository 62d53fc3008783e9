// How a Skull table answers: from its blueprint, and once two players are left, from its pages.

import { check, layeredMoves } from "./common.js";
import { fallbackMove } from "./skull-fallback.js";
import { Reads, summariseSkull } from "./skull-layers.js";
import { NetworkReads } from "./skull-network.js";
import { PageTracker } from "./skull-pages.js";
import { LOSING, Sight } from "./skull-rules.js";
import { TreeReads } from "./skull-trees.js";

/** A game loop asks again a few moves later, so each seat's match is kept, to go on from. */
const followed = new WeakMap();

export function skullAnswer(rules, parts, { moves = [], seat, discs, scores, starter, hasSkull }) {
  check(Array.isArray(moves), 'moves must be a list, such as ["flower", "disc", "bid 1"]');
  const start = { seat, discs, scores, starter, hasSkull };
  const bySeat = followed.get(parts) ?? followed.set(parts, new Map()).get(parts);
  const last = bySeat.get(seat);
  const follower = last?.leadsTo(start, moves) ? last : new Follower(rules, parts, start);
  bySeat.delete(seat); // an error may leave it half way through a move
  for (const move of moves.slice(follower.moves.length)) follower.see(move);
  bySeat.set(seat, follower);
  return follower.answer();
}

class Follower {
  constructor(rules, parts, start) {
    Object.assign(this, { parts, start: JSON.stringify(start), moves: [], sight: new Sight(rules, start) });
    if (parts.person) this.reads = parts.person(this.sight);
    else if (parts.networks) this.reads = new NetworkReads(this.sight, parts.networks);
    else this.reads = parts.trees ? new TreeReads(this.sight, parts.trees) : new Reads(this.sight);
    this.tracker = this.#enter();
  }

  leadsTo = (start, moves) => JSON.stringify(start) === this.start && this.moves.every((move, index) => move === moves[index]);

  #enter() {
    const { sight, parts, reads } = this;
    const seats = [sight.me, ...sight.rivalsOf(sight.me)];
    const isDuel = seats.length < parts.fewest && seats.length === 2 && sight.discs[sight.me];
    return isDuel ? new PageTracker(sight, parts.headsUp(), parts.blend, ...seats.map(reads.holdsAtStart)) : null;
  }

  see(move) {
    const { sight } = this;
    const memory = this.tracker ?? this.reads;
    sight.checkNext(move);
    memory.read(move);
    this.moves.push(move);
    const ending = sight.see(move);
    if (!ending || sight.isOver) return;
    memory.endRound(ending);
    this.tracker ??= this.#enter();
  }

  answer() {
    const { sight, parts, reads, tracker } = this;
    const hasChoice = !sight.isOver && sight.seat === sight.me && sight.phase < LOSING && !sight.mustTurnOwn;
    check(hasChoice, `seat ${sight.me} has no choice to make now`);
    const [found, features] = tracker?.play() ?? reads.play?.() ?? playLayers(parts.layers, sight, reads);
    const isForced = sight.legalMoves().length === 1;
    if (parts.blend && !isForced) return { moves: tracker ? found : parts.blend(sight, found ?? {}), fallback: false, features };
    return { moves: found && !isForced ? found : { [fallbackMove(sight)]: 1 }, fallback: !found && !isForced, features };
  }
}

function playLayers(layers, sight, reads) {
  const [features, menu] = summariseSkull(sight, reads, layers.view);
  return [layeredMoves(layers, features, menu), features];
}
