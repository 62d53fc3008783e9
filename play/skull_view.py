"""A match of Skull as a person sees it, rebuilt from the moves that they have seen."""

from collections.abc import Sequence
from contextlib import suppress

from bluffkit.play.narration import IllegalMove, Narrator, View
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import PHASES
from bluffkit.rules.skull.observation import after_seen
from bluffkit.rules.skull.words import (
    ACTIONS,
    HIDDEN_LAY,
    HIDDEN_LOSS,
    Seen,
    read_move,
    spell_action,
)
from bluffkit.runtime.errors import InputError

SPELLINGS = {
    read_move(move): move
    for action in (HIDDEN_LAY, HIDDEN_LOSS, *ACTIONS)
    for move in ([f"{action} flower", f"{action} skull"] if "turn" in action else [action])
}


class SkullWatcher:
    def __init__(
        self,
        rules: SkullRules,
        narrator: Narrator,
        standing: skull.Standing,
        has_skull: bool = True,
    ) -> None:
        self._rules, self._narrator, self._you = rules, narrator, narrator.you
        self._secret, self.round = skull.IN_HAND if has_skull else skull.NO_SKULL, 0
        self.position = skull.opening(standing)
        self.begin_round()

    def begin_round(self) -> None:
        self.position, self._secret = skull.opening(self.standing), skull.picked_up(self._secret)
        self.round += 1
        self._laid: list[str] = []
        self._turned: list[list[str]] = [[] for _ in range(self._rules.players)]
        self._bids = [0] * self._rules.players

    @property
    def is_round_over(self) -> bool:
        return self.position.phase >= skull.SUCCEEDED

    @property
    def standing(self) -> skull.Standing:
        return skull.standing_after(self.position) if self.is_round_over else self.position.standing

    @property
    def winner(self) -> int | None:
        return self.standing.starter if skull.is_won(self.standing) else None

    @property
    def is_your_turn(self) -> bool:
        is_choice = self.position.phase < skull.LOSING and not skull.must_turn_own(self.position)
        return is_choice and self.position.seat == self._you and self.winner is None

    def after(self, seen: Seen) -> tuple[skull.Position, int]:
        """Or an InputError, if that cannot be seen next."""
        return after_seen(self._rules, self.position, self._you, self._secret, seen)

    def see(self, move: str) -> str:
        """Returns a line for the log."""
        seen, seat, says = read_move(move), skull.mover(self.position), self._narrator.says
        self.position, self._secret = self.after(seen)
        disc = "a disc" if seen.is_hidden else "the skull" if "skull" in move else "a flower"
        if seen.action <= skull.LAY_SKULL:
            self._laid += [spell_action(seen.action)] * (seat == self._you)
            line = says(seat, "lay", disc)
        elif seen.action > skull.BID:
            self._bids[seat] = seen.action - skull.BID
            line = says(seat, "bid", str(self._bids[seat]))
        elif seen.action == skull.PASS:
            line = says(seat, "pass")
        elif seen.action >= skull.TURN:
            owner, face = seen.action - skull.TURN, disc.split()[-1]
            self._turned[owner].append(face)
            line = says(seat, "turn", f"{self._narrator.whose(owner, seat)} {face}")
        else:
            line = says(seat, "lose", disc)
        if self.position.phase == skull.SUCCEEDED:
            line += f". {says(seat, 'score')}"
        return f"{line}."

    def see_all(self, moves: Sequence[str]) -> list[list[str]]:
        """Returns a line for each, by round."""
        rounds: list[list[str]] = [[]]
        for index, move in enumerate(moves):
            try:
                rounds[-1].append(self.see(move))
            except InputError as error:
                raise IllegalMove(index, error) from None
            if self.is_round_over:
                self.begin_round()
                rounds.append([])
        return rounds

    def whole_view(self, rounds: list[list[str]]) -> View:
        """For a board on which the person enters every seat's moves."""
        view, onward = self.view(), []
        for seat, name in zip(view["seats"], self._narrator.names, strict=True):
            seat["name"] = name
        for seen, move in SPELLINGS.items():
            with suppress(InputError):
                self.after(seen)
                onward.append(move)
        return view | {
            "you": self._you,
            "your_turn": self.is_your_turn,
            "round": self.round,
            "winner": self.winner,
            "turn": view["turn"] if self.winner is None else None,
            "log": [line for lines in rounds for line in lines],
            "rounds": rounds,
            "onward": onward,
        }

    def view(self) -> View:
        position, standing, auction = self.position, self.standing, self.position.auction
        seats = [
            {
                "discs": tally.count(standing.discs, seat),
                "score": tally.count(standing.scores, seat),
                "stack": tally.count(position.stacks, seat),
                "turned": self._turned[seat],  # from the top down
                "bid": self._bids[seat],
                "passed": bool(tally.count(auction.passed, seat)),
            }
            for seat in range(self._rules.players)
        ]
        owned, has_skull = tally.count(standing.discs, self._you), self._secret != skull.NO_SKULL
        legal = skull.legal_actions(position, self._secret) if self.is_your_turn else 0
        return {
            "seats": seats,
            "phase": PHASES[position.phase],
            "turn": position.seat if position.phase < skull.LOSING else None,
            "starter": standing.starter,  # of the next round, once this one is over
            "bid": auction.bid,
            "bidder": auction.bidder,
            "on_table": tally.total(position.stacks),
            "laid": self._laid,  # from the bottom up
            "flowers": owned - has_skull,
            "has_skull": has_skull,
            "legal": list(map(spell_action, skull.actions_in(legal))),
        }
