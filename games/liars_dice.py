"""Liar's Dice as the OpenSpiel game `bluffkit_liars_dice`."""

from collections.abc import Sequence

from bluffkit.games.adapter import Observation, RefereedGame, Sampler, View, put_counts
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.match import DiceMatch, Showdown
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.portable import Buffer

_LEDGER = ("palifico", "palificos_due", "calza_rounds", "lives")
_EXACT_CALLS = {"calza": "Calza", "spot_on": "Spot on"}


class LiarsDiceGame(RefereedGame):
    long_name = "Liar's Dice"

    rules: DiceRules
    first_match: DiceMatch

    def _dice_each_round(self) -> list[int]:
        """The dice on the table in each round of the longest match."""
        first, kept = self.first_match.first_ladder.dice, self.rules.start.ledger.calzas
        if self.rules.lives:
            return [first] * (kept + self.rules.lives * self.rules.players - 1)
        return [*[first] * kept, *range(first, first - 1 if self.rules.single_round else 1, -1)]

    def sizes(self) -> dict[str, int]:
        sides = self.rules.sides
        return {
            "num_distinct_actions": self.first_match.action_count,
            "max_chance_outcomes": sides,
            "max_game_length": sum(count * sides + 1 for count in self._dice_each_round()),
        }

    def max_chance_nodes_in_history(self) -> int:
        return sum(self._dice_each_round())

    def tensor_shapes(self, public: bool, recall: bool) -> dict[str, tuple[int, ...]]:
        players, sides = self.rules.players, self.rules.sides
        bids = dice.bid_count(self.first_match.first_ladder)
        rounds = len(self._dice_each_round()) if recall else 1
        shapes: dict[str, tuple[int, ...]] = {
            "hands": (players, sides),
            "past_hands": (rounds, players, sides),
        }
        if public:
            shapes |= {"dice": (players,), "opener": (players,), "turn": (players,)}
            shapes |= {
                "bids": (bids,),
                "past_bids": (rounds, bids),
                "past_loser": (rounds, players),
            }
            if self.rules.palifico:
                shapes |= {"palifico": (1,), "palificos_due": (players,)}
            if self.rules.calza:
                shapes |= {"calza_rounds": (1,), "past_calza": (rounds, players)}
            if self.rules.spot_on:
                shapes |= {"past_spot_on": (rounds, players)}
            if self.rules.lives:
                shapes |= {"lives": (players,)}
        return shapes

    def rounds_recalled(self, match: DiceMatch, recall: bool) -> tuple[Showdown, ...]:
        return match.past if recall else match.past[-1:] * (match.turn == TERMINAL)

    def fill_now(self, match: DiceMatch, view: View, flat: Buffer) -> None:
        at, players, position = view.at, self.rules.players, match.position
        self._fill_hands(match.hands, view.seats, at["hands"], flat)
        if not view.public:
            return
        put_counts(flat, at["dice"], position.dice, players)
        flat[at["opener"] + match.opening.seat] = 1.0
        if not match.to_roll:
            flat[at["turn"] + position.seat] = 1.0
        for bid in match.bids:
            flat[at["bids"] + bid] = 1.0
        if "palifico" in at:
            flat[at["palifico"]] = float(position.ladder.is_palifico)
            put_counts(flat, at["palificos_due"], position.ledger.palificos, players)
        if "calza_rounds" in at:
            flat[at["calza_rounds"]] = float(position.ledger.calzas)
        if "lives" in at:
            put_counts(flat, at["lives"], position.ledger.lives, players)

    def fill_past(self, past: Showdown, index: int, view: View, flat: Buffer) -> None:
        at, players = view.at, self.rules.players
        start = at["past_hands"] + index * players * self.rules.sides
        self._fill_hands(past.hands, range(players) if view.public else view.seats, start, flat)
        if not view.public:
            return
        start = at["past_bids"] + index * dice.bid_count(self.first_match.first_ladder)
        for bid in past.bids:
            flat[start + bid] = 1.0
        if (loser := past.loser) is not None:
            flat[at["past_loser"] + index * players + loser] = 1.0
        if past.is_exact:
            start = at["past_calza" if self.rules.calza else "past_spot_on"]
            flat[start + index * players + past.caller] = 1.0

    def _fill_hands(
        self, hands: Sequence[int], seats: Sequence[int], start: int, flat: Buffer
    ) -> None:
        sides = self.rules.sides
        for seat in seats:
            put_counts(flat, start + seat * sides, hands[seat] // tally.one(1), sides)

    def spell(self, observation: Observation) -> str:
        rounds = [_spell_round(showdown) for showdown in observation.get("past", ())]
        now = _spell_round(observation)
        if "dice" in observation:
            now = f"{'v'.join(map(str, observation['dice']))} opener {observation['opener']} {now}"
        ledger = [f"{name} {observation[name]}" for name in _LEDGER if name in observation]
        now = " ".join([*ledger, now])
        return " | ".join([*rounds, now])

    def resample(self, history: list[int], player: int, sampler: Sampler) -> list[int]:
        match, hidden = self.first_match, []
        for index, action in enumerate(history):
            if match.turn == CHANCE and match.roller != player:
                hidden.append(index)
            elif match.turn != CHANCE and not dice.is_bid(match.first_ladder, action):
                hidden.clear()
            match = match.after(action)
        sides, rerolled = self.rules.sides, list(history)
        for index in hidden:
            rerolled[index] = min(int(sampler() * sides), sides - 1)
        return rerolled


def _spell_round(shown: Observation) -> str:
    hands = ("?" if faces is None else "".join(map(str, faces)) for faces in shown["hands"])
    words = [f"[{','.join(hands)}]", *(f"{q}-{face}" for q, face in shown.get("bids", ()))]
    if "loser" in shown:
        loser = "nobody" if shown["loser"] is None else shown["loser"]
        call = next((said for name, said in _EXACT_CALLS.items() if name in shown), "Liar")
        words.append(f"{call}, {loser} loses")
    return " ".join(words)
