// The fixed rule by which a Skull table plays where it has no row. docs/formats.md states it.

import { BIDDING, GIVING_UP, IN_HAND, LAYING, NO_SKULL, TURNING } from "./skull-rules.js";

export function fallbackMove(sight) {
  const { me, phase, secret, bid, bidder, discs, stacks } = sight;
  const rivals = sight.rivalsOf(me);
  if (phase === GIVING_UP) return discs[me] > 2 ? "lose flower" : "lose skull";
  if (phase === TURNING) return `turn ${rivals.filter(sight.left).sort((a, b) => discs[a] - discs[b])[0]}`;
  const hasFlower = sight.legalMoves().includes("flower");
  if (phase === LAYING) return hasFlower ? "flower" : "skull";
  const isClean = secret === IN_HAND || secret === NO_SKULL;
  const safe = isClean ? stacks[me] : stacks[me] - secret;
  const [rival] = rivals;
  const canBeOutbid = rivals.length === 1 && sight.isAtMatchPoint(rival) && stacks[rival] < Math.max(discs[rival], 2);
  if (isClean && canBeOutbid) return `bid ${sight.onTable}`;
  if (safe > bid) return `bid ${safe}`;
  if (phase !== BIDDING) return hasFlower ? "flower" : "bid 1";
  const isLast = rivals.filter((seat) => !sight.passed[seat]).length === 1;
  const mustStop = isLast && sight.isAtMatchPoint(bidder) && bid <= stacks[bidder] + safe;
  return mustStop && (isClean || discs[me] > 1) ? `bid ${bid + 1}` : "pass";
}
