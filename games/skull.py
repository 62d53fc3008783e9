"""Skull as the OpenSpiel game `bluffkit_skull`."""

import functools
import math
from collections import defaultdict

from bluffkit.games.adapter import Observation, Offsets, RefereedGame, Sampler, View, put_counts
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import PHASES, Round, SkullMatch
from bluffkit.runtime.portable import Buffer

_HIDDEN_PAIRS = (skull.LAY_FLOWER, skull.LAY_SKULL), (skull.GIVE_UP_FLOWER, skull.GIVE_UP_SKULL)
_Story = tuple[float, tuple[int, ...]]  # the weight of a way to a secret, and its actions


class SkullGame(RefereedGame):
    long_name = "Skull"

    rules: SkullRules
    first_match: SkullMatch

    def _all_discs(self) -> int:
        return tally.total(self.rules.start.discs)

    def _most_rounds(self) -> int:
        return self._all_discs() - 1 + self.rules.players * (self.rules.wins - 1)

    def sizes(self) -> dict[str, int]:
        # In a round each disc can be laid, bid and turned, each seat can pass, and one can pay.
        longest_round = 3 * self._all_discs() + self.rules.players + 1
        return {
            "num_distinct_actions": skull.BID + self._all_discs() + 1,
            "max_chance_outcomes": skull.GIVE_UP_SKULL + 1,
            "max_game_length": self._most_rounds() * longest_round,
        }

    def max_chance_nodes_in_history(self) -> int:
        return self._all_discs() - 1

    def tensor_shapes(self, public: bool, recall: bool) -> dict[str, tuple[int, ...]]:
        seats, discs = (self.rules.players,), self._all_discs()
        shapes: dict[str, tuple[int, ...]] = {"skulls": (*seats, skull.SECRETS)}
        if public:
            shapes |= {"starter": seats, "phase": (len(PHASES),), "stacks": seats, "passed": seats}
            shapes |= {"bids": (discs, *seats), "turned": (discs, *seats)}
        if recall:
            shapes |= {
                f"past_{name}": (self._most_rounds(), *shape) for name, shape in shapes.items()
            }
        return shapes | ({"discs": seats, "scores": seats, "turn": seats} if public else {})

    def fill_now(self, match: SkullMatch, view: View, flat: Buffer) -> None:
        self._fill_round(match.now, view, view.at, flat)
        if view.public:
            standing, players = match.now.position.standing, self.rules.players
            put_counts(flat, view.at["discs"], standing.discs, players)
            put_counts(flat, view.at["scores"], standing.scores, players)
            if (turn := match.turn) >= 0:
                flat[view.at["turn"] + turn] = 1.0

    def fill_past(self, past: Round, index: int, view: View, flat: Buffer) -> None:
        sizes = self._round_sizes[view.public]
        at = {name: view.at[recalled] + index * size for name, recalled, size in sizes}
        self._fill_round(past, view, at, flat)

    @functools.cached_property
    def _round_sizes(self) -> list[list[tuple[str, str, int]]]:
        """[public] each part of a round, its name as a past one, and its size."""
        return [
            [
                (name.removeprefix("past_"), name, math.prod(shape[1:]))
                for name, shape in self.tensor_shapes(public, True).items()
                if name.startswith("past_")
            ]
            for public in (False, True)
        ]

    def _fill_round(self, round_: Round, view: View, at: Offsets, flat: Buffer) -> None:
        position, players = round_.position, self.rules.players
        for seat in view.seats:
            flat[at["skulls"] + seat * skull.SECRETS + tally.count(round_.secrets, seat)] = 1.0
        if not view.public:
            return
        flat[at["starter"] + position.standing.starter] = flat[at["phase"] + position.phase] = 1.0
        put_counts(flat, at["stacks"], position.stacks, players)
        bidder = position.auction.bidder
        turned = [bidder] * tally.count(position.turned, bidder)
        for before, action in round_.moves:
            if action > skull.BID:
                flat[at["bids"] + (action - skull.BID - 1) * players + before.seat] = 1.0
            elif action >= skull.TURN:
                turned.append(action - skull.TURN)
            elif action == skull.PASS:
                flat[at["passed"] + before.seat] = 1.0
        for order, seat in enumerate(turned):
            flat[at["turned"] + order * players + seat] = 1.0

    def spell(self, observation: Observation) -> str:
        now = _spell_round(observation)
        if "discs" in observation:
            discs, scores = _digits(observation["discs"]), _digits(observation["scores"])
            now = f"discs {discs} scores {scores} {now}"
        return " | ".join([*map(_spell_round, observation.get("past", ())), now])

    def resample(self, history: list[int], player: int, sampler: Sampler) -> list[int]:
        for seat in range(self.rules.players):
            if seat != player:
                history = self._resample_seat(history, seat, sampler)
        return history

    def _resample_seat(self, history: list[int], seat: int, sampler: Sampler) -> list[int]:
        """Follow each secret that the seat could have, keeping one sampled story of how.

        A choice is taken as even, and a random loss has its true chance.
        """
        match = self.first_match
        stories: dict[int, _Story] = {match.secret(seat): (1.0, ())}
        for action in history:
            real = match.after(action)
            ways: dict[int, list[_Story]] = defaultdict(list)
            for secret, (weight, actions) in stories.items():
                secrets = tally.with_count(match.now.secrets, seat, secret)
                supposed = match._replace(now=match.now._replace(secrets=secrets))
                for other, chance in _look_alikes(supposed, seat, action):
                    then = supposed.after(other)
                    if _last_position(then) == _last_position(real):
                        ways[then.secret(seat)].append((weight * chance, (*actions, other)))
            stories = {secret: _sample(found, sampler) for secret, found in ways.items()}
            match = real
        return list(_sample(list(stories.values()), sampler)[1])


def _look_alikes(match: SkullMatch, seat: int, action: int) -> list[tuple[int, float]]:
    """The actions that others would take for this one, with their chances."""
    position = match.now.position
    if position.phase == skull.LOSING:
        return match.chance_outcomes() if position.auction.bidder == seat else [(action, 1.0)]
    alike = next(
        (pair for pair in _HIDDEN_PAIRS if action in pair and position.seat == seat), (action,)
    )
    legal = [other for other in match.legal_actions() if other in alike]
    return [(other, 1 / len(legal)) for other in legal]


def _last_position(match: SkullMatch) -> skull.Position:
    return (match.now if match.now.moves else match.past[-1]).position


def _sample(stories: list[_Story], sampler: Sampler) -> _Story:
    """One of them by weight, with the weight of them all."""
    whole = sum(weight for weight, _ in stories)
    left = sampler() * whole if len(stories) > 1 else 0.0
    for weight, actions in stories:
        left -= weight
        if left < 0:
            return whole, actions
    return whole, stories[-1][1]


def _digits(numbers: list[int]) -> str:
    return "".join(map(str, numbers))


def _spell_round(shown: Observation) -> str:
    words = [f"[{','.join('?' if secret is None else str(secret) for secret in shown['skulls'])}]"]
    if "phase" in shown:
        words.append(f"starter {shown['starter']} stacks {_digits(shown['stacks'])}")
        words += [f"{seat}:{number}" for seat, number in shown["bids"]]
        words += [f"{name} {_digits(shown[name])}" for name in ("passed", "turned") if shown[name]]
        words.append(shown["phase"])
    return " ".join(words)
