"""A match of Skull, move by move. The challenger's own discs are turned with no action."""

import functools
from collections.abc import Collection
from typing import Any, NamedTuple, Self

from bluffkit.rules import skull, tally
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.runtime.errors import InputError, check_whole

PHASES = ("laying", "opening", "bidding", "turning", "giving_up", "losing", "succeeded", "failed")
SECRET_NAMES = ("hand", *range(1, skull.MAX_DISCS + 1), "lost")
_PLAIN_ACTIONS = (
    {"type": "lay", "disc": "flower"},
    {"type": "lay", "disc": "skull"},
    {"type": "pass"},
    {"type": "give_up", "disc": "flower"},
    {"type": "give_up", "disc": "skull"},
)
_DUTIES = {
    skull.LAYING: "lay a first disc",
    skull.OPENING: "lay a disc or open the bidding",
    skull.BIDDING: "raise or pass",
    skull.TURNING: "turn a disc",
    skull.GIVING_UP: "give up a disc",
    skull.LOSING: "lose a disc",
}


class Round(NamedTuple):
    """A round so far, or a finished one."""

    position: Position
    secrets: int  # as the discs were laid, whatever was lost afterwards
    moves: tuple[tuple[Position, int], ...]  # each action, with the position before it

    @property
    def positions(self) -> list[Position]:
        return [*(position for position, _ in self.moves), self.position]


class SkullMatch(NamedTuple):
    rules: SkullRules
    now: Round
    past: tuple[Round, ...]

    @classmethod
    def begin(cls, rules: SkullRules, opener: int = 0) -> Self:
        return cls(rules, Round(skull.opening(rules.start._replace(starter=opener)), 0, ()), ())

    @property
    def first_opening(self) -> Position:
        return (*self.past, self.now)[0].positions[0]

    @property
    def turn(self) -> int:
        position = self.now.position
        if not self.now.moves and skull.is_won(position.standing):
            return TERMINAL
        return CHANCE if position.phase == skull.LOSING else position.seat

    def secret(self, seat: int) -> int:
        return tally.count(self.now.secrets, seat)

    def legal_actions(self) -> list[int]:
        position = self.now.position
        if position.phase == skull.LOSING:
            return [action for action, _ in self.chance_outcomes()]
        return list(_legal_actions(position, self.secret(position.seat)))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        position = self.now.position
        chance = skull.chance_of_losing_skull(position, self.secret(position.auction.bidder))
        outcomes = (skull.GIVE_UP_FLOWER, 1 - chance), (skull.GIVE_UP_SKULL, chance)
        return [outcome for outcome in outcomes if outcome[1] > 0]

    def after(self, action: int) -> "SkullMatch":
        if self.turn == TERMINAL:
            raise InputError("the match is over, so nobody can move")
        if action not in self.legal_actions():
            raise InputError(objection(self.now.position, action))
        rules, now, past = self
        position, secrets = skull.after(now.position, now.secrets, action)
        moves = (*now.moves, (now.position, action))
        if position.phase < skull.SUCCEEDED:
            return SkullMatch._make((rules, Round(position, secrets, moves), past))
        opening = skull.opening(skull.standing_after(position))
        following = Round(opening, skull.picked_up(secrets), ())
        return SkullMatch._make((rules, following, (*past, Round(position, now.secrets, moves))))

    def returns(self) -> list[float]:
        if self.turn != TERMINAL:
            return [0.0] * self.rules.players
        winner = self.now.position.standing.starter
        return [self.rules.payoffs[seat == winner] for seat in range(self.rules.players)]

    def seen(self, seats: Collection[int], public: bool, recall: bool) -> dict[str, Any]:
        observation = self._seen_round(self.now, seats, public)
        if public:
            standing = self.now.position.standing
            observation["discs"] = tally.unpack(standing.discs, self.rules.players)
            observation["scores"] = tally.unpack(standing.scores, self.rules.players)
            observation["turn"] = self.turn
        if recall:
            observation["past"] = [self._seen_round(round_, seats, public) for round_ in self.past]
        return observation

    def _seen_round(self, round_: Round, seats: Collection[int], public: bool) -> dict[str, Any]:
        everyone, position = range(self.rules.players), round_.position
        observation: dict[str, Any] = {
            "skulls": [
                SECRET_NAMES[tally.count(round_.secrets, seat)] if seat in seats else None
                for seat in everyone
            ]
        }
        if not public:
            return observation
        moves, skull_shown = (
            round_.moves,
            position.phase in (skull.GIVING_UP, skull.LOSING, skull.FAILED),
        )
        own_turns = [position.auction.bidder] * tally.count(
            position.turned, position.auction.bidder
        )
        return observation | {
            "starter": position.standing.starter,
            "phase": PHASES[position.phase],
            "stacks": tally.unpack(position.stacks, self.rules.players),
            "bids": [[before.seat, a - skull.BID] for before, a in moves if a > skull.BID],
            "passed": [before.seat for before, a in moves if a == skull.PASS],
            "turned": own_turns
            + [a - skull.TURN for _, a in moves if skull.TURN <= a <= skull.BID],
            "skull_shown": skull_shown,  # as the last disc turned
        }

    def describe_action(self, player: int, action: int) -> dict[str, Any]:
        return describe(action)

    def action_of(self, description: dict[str, Any]) -> int:
        if description.get("type") == "bid":
            check_whole("number", description.get("number"), 1, tally.total(self.rules.start.discs))
            return skull.BID + int(description["number"])
        if description.get("type") == "turn":
            check_whole("seat", description.get("seat"), 0, self.rules.players - 1)
            return skull.TURN + int(description["seat"])
        if description not in _PLAIN_ACTIONS:
            raise InputError(f"{description!r:.80} is not an action of Skull")
        return _PLAIN_ACTIONS.index(description)

    def name_action(self, player: int, action: int) -> str:
        words = " ".join(map(str, self.describe_action(player, action).values()))
        return words.replace("give_up", "lose" if player == CHANCE else "give up").capitalize()


@functools.lru_cache(4096)
def _legal_actions(position: Position, secret: int) -> list[int]:
    return skull.actions_in(skull.legal_actions(position, secret))


def describe(action: int) -> dict[str, Any]:
    if action > skull.BID:
        return {"type": "bid", "number": action - skull.BID}
    if action >= skull.TURN:
        return {"type": "turn", "seat": action - skull.TURN}
    return dict(_PLAIN_ACTIONS[action])


def objection(position: Position, action: int) -> str:
    """Why this illegal action cannot be made."""
    phase, on_table = position.phase, tally.total(position.stacks)
    seat = skull.mover(position)
    if not 0 <= action < skull.MAX_ACTIONS:
        return f"there is no action {action}"
    described = describe(action)
    kind = described["type"]
    if kind == "lay" and phase in (skull.LAYING, skull.OPENING):
        return f"seat {seat} has no {described['disc']} in hand to lay"
    if kind == "give_up" and phase in (skull.GIVING_UP, skull.LOSING):
        return f"seat {seat} has no {described['disc']} to give up"
    if kind == "turn" and phase == skull.TURNING:
        return f"seat {described['seat']} has no face-down disc to turn"
    if kind == "bid" and phase in (skull.OPENING, skull.BIDDING):
        return (
            f"a bid must be above {position.auction.bid} and at most the {on_table} discs "
            f"on the table, not {described['number']}"
        )
    return f"seat {seat} must {_DUTIES[phase]} now, and cannot {kind.replace('_', ' ')}"
