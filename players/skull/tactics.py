"""The ten human tactics, each as the moves that it calls for in a position."""

from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position

TACTICS = {
    "trapper": "opens at 1 on a lone skull",
    "decoy": "opens at 1 on a lone flower",
    "blind": "picks the first disc without looking",
    "sentry": "adds the skull, and never covers it",
    "habit": "begins with the same disc as last round",
    "bluffer": "raises by 1 with its skull down",
    "turtle": "bids only its own flowers until a rival is poorer",
    "feigner": "passes on a low bid with only flowers down",
    "berserker": "opens at every disc while few are down",
    "gardener": "adds a flower to its flowers",
}


def tactics_at(position: Position, secret: int, last_first: int | None) -> dict[str, list[int]]:
    """Those that have an occasion here. `blind` takes its two moves as the discs fall."""
    phase, seat, bid = position.phase, position.seat, position.auction.bid
    legal = skull.actions_in(skull.legal_actions(position, secret))
    stack, on_table = tally.count(position.stacks, seat), tally.total(position.stacks)
    is_down, found = skull.IN_HAND < secret < skull.NO_SKULL, dict[str, list[int]]()
    if phase == skull.LAYING and len(legal) > 1:
        found = {"blind": legal} | ({} if last_first is None else {"habit": [last_first]})
    if phase == skull.OPENING:
        if stack == 1 and secret != skull.NO_SKULL:
            found["trapper" if is_down else "decoy"] = [skull.BID + 1]
        if secret == skull.IN_HAND:
            found["sentry"] = [skull.LAY_SKULL]
        elif secret == stack and skull.LAY_FLOWER in legal:
            found["sentry"] = legal[1:]
        if not is_down and on_table <= tally.occupied(position.stacks) + 1:
            found["berserker"] = [skull.BID + on_table]
        if not is_down and skull.LAY_FLOWER in legal:
            found["gardener"] = [skull.LAY_FLOWER]
    if phase == skull.BIDDING and is_down and bid + 1 < on_table:
        found["bluffer"] = [skull.BID + bid + 1]
    if phase == skull.BIDDING and not is_down and 2 * bid <= on_table:
        found["feigner"] = [skull.PASS]
    if phase in (skull.OPENING, skull.BIDDING) and not skull.has_poorer_rival(position):
        most = skull.BID + skull.sure_flowers(position, secret)
        if safe := [action for action in legal if action <= most]:
            found["turtle"] = safe
    return found
