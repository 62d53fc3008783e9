"""What a `Policy` for Skull adds. Its memory lasts the match, and so do the ranges."""

from abc import abstractmethod
from typing import Any, Protocol

from bluffkit.policies.policy import NOTHING_PRIVATE, Memory, Mix, Policy, ask, new_mix
from bluffkit.policies.ranges import Inference, Ranges, bayes, fill_likelihood, normalise
from bluffkit.rules import skull
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, portable

MEMORY_FIELDS, MEMORY_INPUTS = 16, 8


class SkullPolicy(Policy, Protocol):
    def list_privates(
        self, end: Position, memory: Memory, private: int, seat: int, laid: int, kept: int, mix: Mix
    ) -> int:
        """Fill in the seat's private numbers for the next round, and their chances.

        Its secret was `laid` as the discs went down, and is `kept` now. Returns how many.
        """
        mix.moves[0], mix.chances[0] = NOTHING_PRIVATE, 1.0
        return 1

    def most_privates(self) -> int:
        """That a seat can have at one standing."""
        return 1

    @abstractmethod
    def memory_from(self, fields: Buffer) -> Memory:
        """A memory has at most MEMORY_FIELDS."""

    def describe_memory(self, memory: Memory, seat: int, inputs: Buffer) -> None:
        """What it makes of this seat, in up to MEMORY_INPUTS zeroed numbers, for a network."""
        return

    @abstractmethod
    def likely_memories(self, position: Position) -> list[tuple[Memory, int]]:
        """What the mover might remember heads-up, and its private number, by the standing alone."""


@portable
def observe_end(
    inference: Inference,
    state: Position,
    memory: Memory,
    outcome: int,
    ranges: Ranges,
    spare: Ranges,
) -> None:
    """As `observe`, for the outcome that ends a round, and on to the start of the next.

    The discs go back to their hands, and each seat draws its next private number.
    """
    game, _, _, mix, likelihood, laid_alone, kept = inference
    policy: Any = inference.policy
    end = game.after(state, outcome)
    last_memory = policy.remember(memory, state, end)
    for seat in range(game.seats):
        spare.part_count[seat] = 0
        for part in range(ranges.part_count[seat]):
            weights, private = ranges.parts[seat, part], ranges.private[seat, part]
            if seat == game.mover(state):
                actions = game.actions_behind(state, outcome)
                fill_likelihood(inference, state, memory, private, weights, actions)
            for laid in range(skull.SECRETS):
                if weights[laid] == 0:
                    continue
                for secret in range(skull.SECRETS):
                    laid_alone[secret] = weights[laid] * (secret == laid)
                bayes(game, state, outcome, seat, likelihood, laid_alone, kept)
                for secret in range(skull.SECRETS):
                    if kept[secret] > 0:
                        count = policy.list_privates(
                            end, last_memory, private, seat, laid, secret, mix
                        )
                        _enter(spare, seat, skull.picked_up(secret), kept[secret], mix, count)
        ranges.part_count[seat] = spare.part_count[seat]
        for part in range(spare.part_count[seat]):
            ranges.private[seat, part] = spare.private[seat, part]
            for secret in range(skull.SECRETS):
                ranges.parts[seat, part, secret] = spare.parts[seat, part, secret]
        normalise(ranges, seat)


@portable
def _enter(ranges: Ranges, seat: int, secret: int, weight: float, mix: Mix, count: int) -> None:
    for index in range(count):
        part = 0
        while part < ranges.part_count[seat] and ranges.private[seat, part] != mix.moves[index]:
            part += 1
        if part == ranges.part_count[seat]:
            ranges.part_count[seat], ranges.private[seat, part] = part + 1, mix.moves[index]
            for other in range(skull.SECRETS):
                ranges.parts[seat, part, other] = 0.0
        ranges.parts[seat, part, secret] += weight * mix.chances[index]


def likely_chances(policy: SkullPolicy, position: Position, secret: int) -> dict[int, float]:
    """How a heads-up player is likely to act, for all that the standing says of its memory."""
    memories, mix, chances = policy.likely_memories(position), new_mix(), dict[int, float]()
    for memory, private in memories:
        for action, chance in ask(policy, position, memory, private, secret, mix)[0].items():
            chances[action] = chances.get(action, 0.0) + chance / len(memories)
    return chances
