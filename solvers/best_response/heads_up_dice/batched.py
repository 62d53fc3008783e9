"""A response in one heads-up round to a policy that is asked about many tensors at once.

It follows the lines that it is likely to choose and the policy is likely to allow. Wherever it
stops, it challenges. So the chance that it reports is one that it really gets.
"""

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.policies.batches import BatchPolicy
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import all_hands

Vector = NDArray[np.float64]
_HOPE = 0.5  # the share of a lost challenge that it hopes to win back by raising
_TEMPERATURE = 0.025  # of a chance to win, in guessing which raise it will choose
_FAR_FETCHED = 0.02  # it tries no jump that stands less often with its best hand


class RoundResponse:
    def __init__(self, policy: BatchPolicy, state: pyspiel.State, seat: int, least: float) -> None:
        """From a state at the round's first move. A line with less reach is not followed."""
        match, game = state.match, state.get_game()
        self._policy, self._least, self._match = policy, least, match
        opening, ladder, rival = match.position, match.position.ladder, 1 - seat
        self._own, self._theirs = (
            all_hands(ladder, tally.count(opening.dice, each)) for each in (seat, rival)
        )
        moves = range(dice.challenge(ladder) + 1)
        self._actions = np.array([match.action_of_move(move) for move in moves])
        self._faces, self._quantities = (
            np.array([spell(ladder, bid) for bid in moves[:-1]])
            for spell in (dice.face_of, dice.quantity_of)
        )
        self._observer = game.make_py_observer(pyspiel.IIGObservationType(perfect_recall=True))
        self._observer.set_from(state, rival)
        parts = self._observer.dict
        parts["turn"][:] = np.arange(2) == rival
        self._tensor = self._observer.tensor.copy()
        self._observer.tensor[:] = np.arange(len(self._tensor))  # so the parts give their places
        self._hand_at, self._bid_at = parts["hands"][rival].astype(int), parts["bids"].astype(int)
        faces = range(1, ladder.sides + 1)
        self._counts = np.array([[tally.count(h, f) for f in faces] for h in self._theirs.tallies])
        self._width = game.num_distinct_actions()
        # By the round's bids: its move with each hand, and the policy's hands and their chances.
        self.choices: dict[tuple[int, ...], NDArray[np.intp]] = {}
        self.expected: dict[tuple[int, ...], tuple[NDArray[np.intp], NDArray[np.float32]]] = {}
        own, theirs = self._own.chances, self._theirs.chances
        if opening.seat == seat:
            values = self._respond(opening, (), own, theirs, np.zeros(len(own)))
        else:
            hands = np.arange(len(theirs))
            (chances,) = self._ask([opening], [()], hands)
            self.expected[()] = hands, chances.astype(np.float32)
            values = self._follow(opening, (), own, theirs[:, None] * chances, hands)
            values += self._if_it_challenges(theirs[:, None] * chances[None], hands)[0]
        self.chance = float(own @ values)

    def _ask(
        self, at: list[Position], lines: list[tuple[int, ...]], hands: NDArray[np.intp]
    ) -> Vector:
        """[line, hand, move]"""
        tensors = np.tile(self._tensor, (len(lines), len(hands), 1))
        legal = np.zeros((len(lines), len(hands), self._width), np.bool_)
        tensors[:, :, self._hand_at] = self._counts[hands]
        for index, (position, line) in enumerate(zip(at, lines, strict=True)):
            tensors[index, :, self._bid_at[self._actions[list(line)]]] = 1
            allowed = slice(position.bid + 1, None) if line else self._openings(position)
            legal[index, :, self._actions[allowed]] = True
        rows = len(lines) * len(hands)
        chances = self._policy.ask(tensors.reshape(rows, -1), legal.reshape(rows, -1))
        return chances[:, self._actions].reshape(len(lines), len(hands), -1)

    def _openings(self, position: Position) -> list[int]:
        bids = range(len(self._faces))
        return [bid for bid in bids if dice.is_legal(position.ladder, dice.NO_BID, bid)]

    def _stands(self, bids: NDArray[np.intp], weights: Vector, hands: NDArray[np.intp]) -> Vector:
        """[bid, own hand] the weight of the policy's hands, from [bid, hand], that make it true."""
        faces, counts = self._faces[bids], np.arange(dice.MAX_DICE + 1)
        needed = self._quantities[bids, None] - self._theirs.matches[faces][:, hands]
        by_count = np.einsum("bh,bhc->bc", weights, needed[:, :, None] <= counts)
        return np.take_along_axis(by_count, self._own.matches[faces], axis=1)

    def _if_it_challenges(self, mass: Vector, hands: NDArray[np.intp]) -> Vector:
        """[line, own hand] what it wins by challenging every raise in [line, hand, move]."""
        line, hand, bid = np.nonzero(mass[:, :, :-1])
        faces, shape = self._faces[bid], (len(mass), len(self._own.matches), dice.MAX_DICE + 2)
        needed = (self._quantities[bid] - self._theirs.matches[faces, hands[hand]]).clip(
            0, shape[2] - 1
        )
        places = np.ravel_multi_index((line, faces, needed), shape)
        by_need = np.bincount(places, mass[line, hand, bid], np.prod(shape)).reshape(shape)
        false = by_need[:, :, ::-1].cumsum(axis=2)[:, :, -2::-1]  # by the dice that it holds
        return np.asarray(false[:, np.arange(shape[1])[:, None], self._own.matches].sum(axis=1))

    def _follow(
        self,
        at: Position,
        line: tuple[int, ...],
        own: Vector,
        mass: Vector,
        hands: NDArray[np.intp],
    ) -> Vector:
        """What it gains over challenging, after the policy's raises in [hand, move]."""
        gains = np.zeros(len(own))
        for bid in np.flatnonzero(mass[:, :-1].sum(axis=0) * own.sum() > self._least).tolist():
            reach = np.zeros(len(self._counts))
            reach[hands] = mass[:, bid]
            called = reach.sum() - self._stands(np.array([bid]), mass[None, :, bid], hands)[0]
            if own @ (reach.sum() - called) > self._least and bid + 1 < len(self._faces):
                after = dice.after_bid(at, bid)
                gains += self._respond(after, (*line, bid), own, reach, called) - called
        return gains

    def _respond(
        self, at: Position, line: tuple[int, ...], own: Vector, reach: Vector, called: Vector
    ) -> Vector:
        """[own hand] its chance times the policy's reach. `own` is a guess at its own reach."""
        hands, whole = np.flatnonzero(reach), reach.sum()
        bids = np.arange(at.bid + 1, len(self._faces)) if line else np.array(self._openings(at))
        stands = self._stands(bids, np.tile(reach[hands], (len(bids), 1)), hands)
        bids = bids[(stands.max(axis=1) > _FAR_FETCHED * whole) | (bids == bids[0])]
        after, lines = (
            [dice.after_bid(at, bid) for bid in bids],
            [(*line, b) for b in bids.tolist()],
        )
        chances = self._ask(after, lines, hands)
        mass = reach[hands, None] * chances
        challenging = self._if_it_challenges(mass, hands)
        values = self._stands(bids, mass[:, :, -1], hands) + challenging
        hopes = _HOPE * (mass[:, :, :-1].sum(axis=(1, 2))[:, None] - challenging)
        guesses = np.vstack([values + hopes, called]) / (whole * _TEMPERATURE)
        weights = np.exp(guesses - guesses.max(axis=0))
        weights *= own / weights.sum(axis=0)
        for index in np.flatnonzero(weights[:-1].sum(axis=1) * whole > self._least):
            values[index] += self._follow(
                after[index], lines[index], weights[index], mass[index], hands
            )
        values = np.vstack([values, called - (not line)])
        best = values.argmax(axis=0)
        self.choices[line] = np.append(bids, len(self._faces))[best]
        for index in set(best.tolist()) - {len(bids)}:
            self.expected[lines[index]] = hands, chances[index].astype(np.float32)
        return np.asarray(values.max(axis=0))
