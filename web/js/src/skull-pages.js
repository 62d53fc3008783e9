// How a heads-up Skull table plays: the chance that it is on each page, given its own moves.

import { gathered, normalised, sum } from "./common.js";
import { fallbackMove } from "./skull-fallback.js";
import { GIVING_UP, NO_SKULL, TURNING } from "./skull-rules.js";

const ABOUT_GIVING_UP = 6;

/** The number of the standing, with two players left. */
function standingOf(sight) {
  const digits = (number, seat) => (number * 4 + sight.discs[seat] - 1) * 2 + sight.scores[seat];
  return [sight.me, ...sight.rivalsOf(sight.me)].reduce(digits, Number(sight.starter !== sight.me));
}

const keyFrom = (down, bids, about) => 4096 * down + 16 * sum(bids.map((bid) => 2 ** (bid - 1))) + about;

export class PageTracker {
  /** It enters by the beliefs that the seat and its rival hold their skulls. */
  constructor(sight, pages, blend, own, opposing) {
    Object.assign(this, { sight, pages, blend, standing: standingOf(sight) });
    // A page that is sure has no rows for the other case.
    this.chances = [[this.#nearest(own % 1 ? Math.min(Math.max(own, 0.25), 0.75) : own, opposing), 1]];
  }

  #nearest(own, opposing) {
    const distances = this.pages.beliefs(this.standing).map(([p, q]) => 1000 * Math.abs(p - own) + Math.abs(q - opposing));
    return distances.indexOf(Math.min(...distances));
  }

  get #key() {
    const { phase, secret, onTable, bids } = this.sight;
    return keyFrom(onTable, bids, phase === GIVING_UP ? ABOUT_GIVING_UP : secret);
  }

  #stored(page) {
    const legal = this.sight.legalMoves();
    return normalised(this.pages.row(this.standing, page, this.#key).filter(([move]) => legal.includes(move)));
  }

  #row(page) {
    const row = this.#stored(page);
    if (this.blend) return Object.entries(this.blend(this.sight, gathered(row)));
    return row.length ? row : [[fallbackMove(this.sight), 1]];
  }

  /** The mix, if any of the pages has a row, and what it was found by. */
  play() {
    const mix = this.chances.flatMap(([page, weight]) => this.#row(page).map(([move, chance]) => [move, weight * chance]));
    const hasRow = this.blend || this.chances.some(([page]) => this.#stored(page).length);
    return [hasRow ? gathered(mix) : null, { standing: this.standing, key: this.#key, pages: gathered(this.chances) }];
  }

  /** Before the sight itself sees the move. A move that no page would make says nothing about the page. */
  read(move) {
    const { seat, me, phase, onTable, bids } = this.sight;
    this.lastKey = keyFrom(onTable, bids, 0);
    if (seat !== me || (phase >= TURNING && phase !== GIVING_UP)) return;
    const given = normalised(this.chances.map(([page, weight]) => [page, weight * (gathered(this.#row(page))[move] ?? 0)]));
    if (given.length) this.chances = given;
  }

  /** Draw the next round's page by lot. */
  endRound(ending) {
    const [before, holds] = [this.standing, this.sight.secret !== NO_SKULL];
    this.standing = standingOf(this.sight);
    const fits = this.pages.beliefs(this.standing).map(([own]) => (holds ? own : 1 - own));
    const following = this.chances.flatMap(([page, weight]) => {
      const lottery = normalised(this.pages.row(before, page, this.lastKey + ending).map(([next, share]) => [next, share * (fits[next] ?? 0)]));
      return (lottery.length ? lottery : [[this.#nearest(Number(holds), 0.5), 1]]).map(([next, share]) => [next, weight * share]);
    });
    this.chances = Object.entries(gathered(following)).map(([page, weight]) => [Number(page), weight]);
  }
}
