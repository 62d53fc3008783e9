// How `person` and the levels play Skull. docs/players.md has the formulas in words.

import { clamp, gathered, near, normalised, sum } from "./common.js";
import { BIDDING, GIVING_UP, IN_HAND, LAYING, NO_SKULL, OPENING, TURNING } from "./skull-rules.js";

const [CERTAIN, BID_TELL, PASS_TELL, LEARNING, ANY_DISC, URGENCY] = [240, 0.3, 1.6, 0.5, 0.6, 0.5];
const UNKNOWN = { doubt: 0, flowers: 0, skulls: 0 };

/** What the seat to move makes of the table. `seen` has what anyone could have noticed of each seat. */
class Outlook {
  constructor(sight, trust, seen, hasBid) {
    const { me, stacks, discs, secret } = sight;
    Object.assign(this, { sight, stack: stacks[me], flowers: discs[me] - stacks[me] - (secret === IN_HAND) });
    this.sure = secret === IN_HAND || secret === NO_SKULL ? stacks[me] : stacks[me] - secret;
    this.isThreatened = sight.bid > 0 && sight.isAtMatchPoint(sight.bidder);
    this.isLast = stacks.filter(Boolean).length - sum(sight.passed) === 2;
    this.risks = stacks.map((stack, owner) => {
      const { doubt, flowers, skulls } = seen[owner] ?? UNKNOWN;
      const habit = (1 - trust + LEARNING * skulls) / (1 + LEARNING * (skulls + flowers));
      const down = (stack === discs[owner] ? 1 : 1 - (1 - habit) ** stack) * (1 - doubt / CERTAIN);
      const tell = hasBid[owner] ? BID_TELL : PASS_TELL ** sight.passed[owner];
      return (down * tell) / (down * tell + 1 - down) / stack;
    });
  }

  /** The rival whose next disc is least likely to be a skull, and that chance. */
  safest(turned) {
    const { sight, risks } = this;
    return sight.rivalsOf(sight.me).filter((owner) => turned[owner] < sight.stacks[owner])
      .map((owner) => [owner, risks[owner] / (1 - turned[owner] * risks[owner])]).reduce((best, each) => (each[1] < best[1] ? each : best));
  }

  /** Where the odds of turning only flowers fall to the least that it dares. It need not be whole. */
  highestBid(least, reading) {
    const turned = this.sight.stacks.map(() => 0);
    if (this.sure < this.stack) return this.sure;
    for (let bid = this.sure, odds = 1; bid < this.sight.onTable; bid++) {
      const [owner, risk] = this.safest(turned);
      const after = odds * (1 - ANY_DISC - reading * (risk - ANY_DISC));
      if (after < least) return bid + (odds - least) / (odds - after);
      [odds, turned[owner]] = [after, turned[owner] + 1];
    }
    return this.sight.onTable + 0.5;
  }

  lay(chance, withSkull) {
    const skull = this.sight.secret !== IN_HAND ? 0 : this.flowers > 0 ? withSkull : 1;
    return [["skull", chance * skull], ["flower", chance * (1 - skull)]];
  }

  /** The chance of laying another disc, for one who would otherwise do so with this chance. */
  lays(chance, skullLater) {
    const hasOnlySkull = this.sight.secret === IN_HAND && this.flowers === 0;
    return this.stack < this.sight.discs[this.sight.me] ? chance * (hasOnlySkull ? skullLater : 1) : 0;
  }
}

/** A person, who follows the match as a table's reads do. */
export class PersonReads {
  constructor(sight, traits) {
    Object.assign(this, { sight, traits, seen: sight.discs.map(() => ({ ...UNKNOWN })) });
  }

  read(move) {
    const { sight, seen } = this;
    const [verb, owner, disc] = move.split(" ");
    if (disc === "skull") seen[owner].doubt = 0;
    if (verb === "turn" && !sight.mustTurnOwn) seen[owner][`${disc}s`] += 1;
    // Someone who can choose is taken to part with the skull half as often as chance would.
    const ways = sight.discs[sight.bidder] * (sight.phase === GIVING_UP ? 2 : 1);
    if (verb === "lose") seen[sight.bidder].doubt += Math.floor((CERTAIN - seen[sight.bidder].doubt) / ways);
  }

  endRound() {}

  play() {
    const { sight, traits } = this;
    return [gathered(normalised(personMoves(traits, new Outlook(sight, traits.trust, this.seen, sight.hasBid)))), {}];
  }
}

function personMoves(traits, outlook) {
  const { sight, sure, stack } = outlook;
  const { me, phase, bid, onTable, scores } = sight;
  if (phase === LAYING) {
    return outlook.lay(1, clamp(traits.skull_first + traits.greed * scores[me] + traits.guard * (sum(scores) > scores[me]), 0.02, 0.98));
  }
  if (phase === GIVING_UP) {
    const parts = { 1: 1, 2: 0.7 }[sight.discs[me]] ?? 0.1;
    return [["lose skull", parts], ["lose flower", 1 - parts]];
  }
  if (phase === TURNING) {
    const [owners, idly] = [sight.rivalsOf(me).filter(sight.left), 1 - traits.picky];
    const choices = [[outlook.safest(sight.turned)[0], traits.picky], [owners[0], idly * traits.left], [owners.at(-1), idly * (1 - traits.left)]];
    return choices.map(([owner, chance]) => [`turn ${owner}`, chance]);
  }
  const highest = outlook.highestBid(1 - traits.daring, traits.reading);
  const bids = (chance, creep) => [[`bid ${bid + 1}`, chance * creep],
    ...near(clamp(highest - 0.5, bid + 1, onTable)).map(([number, part]) => [`bid ${number}`, chance * (1 - creep) * part])];
  if (phase === OPENING) {
    const lays = outlook.lays(sure ? traits.lay_another : traits.cover_skull, traits.skull_later);
    const everything = (1 - lays) * traits.bid_everything * (sure === stack);
    return [...outlook.lay(lays, traits.skull_later), [`bid ${onTable}`, everything], ...bids(1 - lays - everything, traits.open_at_one)];
  }
  const stops = traits.stop * outlook.isThreatened;
  const dares = sure > bid ? 1 : 1 / (1 + 2 ** (-traits.steady * Math.max(highest + URGENCY * stops - bid - 1, -4)));
  let raises = sure === stack || sure > bid ? dares * (1 - traits.feign * (1 - stops)) : Math.min(traits.bluff * (1 - (bid + 1) / onTable), 1);
  if (outlook.isLast && sure >= bid - sight.stacks[sight.bidder]) raises += stops * (1 - raises); // its own discs are no defence
  return [["pass", 1 - raises], ...bids(raises, traits.creep)];
}

/** A bid of every disc with one's own skull down, unless it stops a bid for the match. */
export function isBlunder(sight, move) {
  const isDown = sight.secret !== IN_HAND && sight.secret !== NO_SKULL;
  return move === `bid ${sight.onTable}` && isDown && !(sight.bid > 0 && sight.isAtMatchPoint(sight.bidder));
}

/** A level's heuristic is a beginner with no memory. Pairs of a move and a weight. */
export function heuristicMoves(traits, sight) {
  const moves = beginnerMoves(traits, new Outlook(sight, traits.trust, [], [])).filter(([move, chance]) => chance > 0 && !isBlunder(sight, move));
  return moves.length ? moves : [[sight.bid ? "pass" : "bid 1", 1]];
}

function beginnerMoves(traits, outlook) {
  const { sight, sure, stack, isThreatened } = outlook;
  const { phase, bid, onTable } = sight;
  if (phase === LAYING) return outlook.lay(1, traits.skull_first);
  if (phase === TURNING) return [[`turn ${outlook.safest(sight.turned)[0]}`, 1]];
  if (phase === GIVING_UP) return [[sight.discs[sight.me] > 2 ? "lose flower" : "lose skull", 1]];
  const highest = Math.floor(outlook.highestBid((1 - traits.daring) / (isThreatened ? 2 : 1), 1));
  if (phase === BIDDING) {
    const mustStop = isThreatened && outlook.isLast && sure >= bid - sight.stacks[sight.bidder];
    const raises = highest > bid || mustStop ? 1 : (sure < stack) * traits.bluff * (1 - (bid + 1) / onTable);
    return [[`bid ${Math.max(highest, bid + 1)}`, raises], ["pass", 1 - raises]];
  }
  const lays = outlook.lays(sure ? traits.lay_another : traits.cover_skull * (1 - traits.bluff / 2), sure ? traits.skull_later : 1);
  const everything = traits.bid_everything * (onTable <= sight.stacks.filter(Boolean).length + 1 && sure === stack);
  return [...outlook.lay(lays, traits.skull_later), [`bid ${onTable}`, (1 - lays) * everything], [`bid ${Math.max(highest, 1)}`, (1 - lays) * (1 - everything)]];
}
