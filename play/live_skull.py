"""A person's match of Skull. What they are shown is rebuilt from the moves that they have seen."""

import functools
from collections.abc import Callable
from typing import cast

from bluffkit.play.advice import AdviceResult, skull_advice
from bluffkit.play.live_match import YOU, LiveMatch, View
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import PHASES
from bluffkit.rules.skull.observation import after_seen
from bluffkit.rules.skull.words import ACTIONS, match_seen, read_move, spell_action
from bluffkit.runtime.errors import InputError


class LiveSkull(LiveMatch):
    _rules: SkullRules

    def _begin(self) -> None:
        self._seen: list[str] = []
        self._waiting: list[str] = []  # made, but not yet shown
        self._secret, self._rounds = skull.IN_HAND, 0
        self._begin_round(self._rules.start)

    def _begin_round(self, standing: skull.Standing) -> None:
        self._position, self._secret = skull.opening(standing), skull.picked_up(self._secret)
        self._rounds += 1
        self._laid: list[str] = []
        self._turned: list[list[str]] = [[] for _ in self.names]
        self._bids = [0] * len(self.names)

    @property
    def _standing(self) -> skull.Standing:
        is_over = self._position.phase >= skull.SUCCEEDED
        return skull.standing_after(self._position) if is_over else self._position.standing

    @property
    def is_your_turn(self) -> bool:
        is_choice = not self._waiting and self._position.phase < skull.LOSING
        return is_choice and self._position.seat == YOU

    @property
    def is_out(self) -> bool:
        return not tally.count(self._standing.discs, YOU)

    @property
    def winner(self) -> int | None:
        return self._standing.starter if skull.is_won(self._standing) else None

    @property
    def _round(self) -> int:
        return self._rounds

    def _step(self) -> None:
        if self._position.phase >= skull.SUCCEEDED:
            self._begin_round(self._standing)
        elif self._waiting:
            self._show_next()
        else:
            self._apply(self._next_action())

    def _apply(self, action: int) -> None:
        super()._apply(action)
        self._waiting = match_seen(self._state.match, YOU)[len(self._seen) :]
        self._show_next()

    def _show_next(self) -> None:
        move, before = self._waiting.pop(0), self._position
        seen, seat = read_move(move), before.seat
        self._position, self._secret = after_seen(self._rules, before, YOU, self._secret, seen)
        self._seen.append(move)
        if seen.action <= skull.LAY_SKULL:
            self._laid += [move] * (seat == YOU)
            line = self._says(seat, "lay", "the skull" if move == "skull" else f"a {move}")
        elif seen.action > skull.BID:
            self._bids[seat] = seen.action - skull.BID
            line = self._says(seat, "bid", str(self._bids[seat]))
        elif seen.action == skull.PASS:
            line = self._says(seat, "pass")
        elif seen.action >= skull.TURN:
            owner, disc = seen.action - skull.TURN, move.split()[-1]
            self._turned[owner].append(disc)
            whose = (
                "your" if owner == YOU else "its own" if owner == seat else f"{self.names[owner]}'s"
            )
            line = self._says(seat, "turn", f"{whose} {disc}")
        else:
            disc = {"lose flower": "a flower", "lose skull": "the skull"}.get(move, "a disc")
            line = self._says(before.auction.bidder, "lose", disc)
        if self._position.phase == skull.SUCCEEDED:
            line += f". {self._says(seat, 'score')}"
        self.log.append(f"{line}.")

    def _legal(self) -> list[int]:
        legal = skull.legal_actions(self._position, self._secret)
        return skull.actions_in(legal) if self.is_your_turn else []

    def _details(self) -> View:
        position, standing, auction = self._position, self._standing, self._position.auction
        seats = [
            {
                "discs": tally.count(standing.discs, seat),
                "score": tally.count(standing.scores, seat),
                "stack": tally.count(position.stacks, seat),
                "turned": self._turned[seat],  # from the top down
                "bid": self._bids[seat],
                "passed": bool(tally.count(auction.passed, seat)),
            }
            for seat in range(len(self.names))
        ]
        owned, has_skull = tally.count(standing.discs, YOU), self._secret != skull.NO_SKULL
        return {
            "seats": seats,
            "phase": PHASES[position.phase],
            "turn": position.seat if position.phase < skull.LOSING else None,
            "bid": auction.bid,
            "bidder": auction.bidder,
            "on_table": tally.total(position.stacks),
            "laid": self._laid,  # from the bottom up
            "flowers": owned - has_skull,
            "has_skull": has_skull,
            "legal": list(map(spell_action, self._legal())),
            "out": self.is_out,
        }

    def _read(self, text: str) -> tuple[int, str]:
        words = " ".join(text.lower().split())
        if words not in ACTIONS and read_move(text).is_hidden:
            raise InputError("say which disc: the flower or the skull")
        action = ACTIONS[words] if words in ACTIONS else read_move(text).action
        self._state.match.after(action)  # which says why not, if it is illegal
        return action, spell_action(action)

    def _advice(self) -> Callable[[], AdviceResult]:
        return functools.partial(skull_advice, cast(SkullTable, self._adviser), YOU, self._seen[:])
