"""Tune a short card by small edits, each of which must win more whole matches on fresh luck."""

import dataclasses
import functools
import itertools
import math
import random
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bluffkit.evaluation.arenas import play_policies
from bluffkit.evaluation.score import Score
from bluffkit.games.loading import load_game
from bluffkit.players.cards.card import Card, Rule, merged
from bluffkit.players.cards.following import DIE
from bluffkit.players.cards.vocabulary import ANY, Condition
from bluffkit.players.resolving import resolve_player
from bluffkit.rules.parameters import parse_rules

SIZES = range(3, 7)
FIRST_SEED = 1_000_000  # no published figure uses it, or any after it
_STAGES = (240, 960, 3_840)  # matches at a table, for each unit of its weight
_DOUBTS = (-0.4, 0.3, 1.2)  # the standard errors by which an edit must lead after each stage
_MOST_CONDITIONS = 3


class Plan(NamedTuple):
    most_rules: int  # beside each section's last
    facts: Mapping[str, range]  # the plain ones, each with the values to compare it with
    options: tuple[str, ...]
    rivals: Mapping[str, float]  # by weight
    mixed: tuple[str, ...] = ()  # the sections that keep their rules, lest the card be read


@functools.cache
def table_of(game: str, players: int, name: str) -> tuple[Any, Any]:
    """The rules, and that player."""
    rules: Any = parse_rules(game)
    rules = dataclasses.replace(rules, players=players)
    return rules, resolve_player(name, load_game(rules)).for_arena


def played(card: Card, players: int, rival: str, seed: int, games: int) -> Score:
    rules, policy = table_of(card.game, players, rival)
    return play_policies(rules, [card.policy(rules), *[policy] * (players - 1)], seed, range(games))


def tuned(card: Card, plan: Plan, edits: int, seed: int) -> Iterator[Card]:
    """Each card that is better than the last."""
    draws, seeds = random.Random(seed), itertools.count(FIRST_SEED + seed * edits * 10)
    won = functools.lru_cache(64)(functools.partial(_won, plan))
    for edit in range(edits):
        if edit % 20 == 0:  # the card's own figures serve until then
            luck = [next(seeds) for _ in _STAGES]
        other, lead, played_in_all = _edited(card, plan, draws), 0.0, 0
        for games, doubt, stage in zip(_STAGES, _DOUBTS, luck, strict=True):
            lead += games * (won(other, games, stage) - won(card, games, stage))
            played_in_all += games
            # A share varies by about 2 a match at each size, and two cards share some luck.
            if not lead or lead < doubt * math.sqrt(played_in_all / sum(plan.rivals.values())):
                break
        else:
            yield (card := other)
            luck = [next(seeds) for _ in _STAGES]


def _won(plan: Plan, card: Card, games: int, seed: int) -> float:
    """The mean share. Once it is clearly more than fair, more counts for little."""
    shares = []
    for (rival, weight), size in itertools.product(plan.rivals.items(), SIZES):
        count = size * math.ceil(weight * games / size)
        share = size * played(card, size, rival, seed, count).wins(0) / count
        shares.append(weight * (share - 0.9 * max(share - 1.15, 0)))
    return sum(shares) / len(SIZES) / sum(plan.rivals.values())


def _edited(card: Card, plan: Plan, draws: random.Random) -> Card:
    rules = list(card.rules)
    free = [place for place, rule in enumerate(rules) if rule.moment not in plan.mixed]
    place, kind = draws.choice(free), draws.random()
    if kind < 0.8 and not card.is_closing(rule := rules[place]):
        rules[place] = _changed(card, rule, plan, draws)
    elif kind < 0.85 and not card.is_closing(rules[place]):
        rules.insert(draws.choice(free), rules.pop(place))
    else:
        new = rules[place]._replace(conditions=(), rolls=(DIE,) * len(card.columns))
        new = new._replace(option=_option(card, new, plan, draws))
        rules.insert(place, new._replace(conditions=_condition(card, new, plan, draws)))
        if len(card.optional_rules()) >= plan.most_rules:
            rules.remove(
                draws.choice([r for r in card.optional_rules() if r.moment not in plan.mixed])
            )
    sections = list(card.words.moments)
    rules.sort(key=lambda rule: (sections.index(rule.moment), card.is_closing(rule)))
    return card._replace(rules=tuple(rules))


def _changed(card: Card, rule: Rule, plan: Plan, draws: random.Random) -> Rule:
    conditions, kind = list(rule.conditions), draws.random()
    draws.shuffle(conditions)
    numbers = [each for each in conditions if not card.words.facts[each.fact].denied]
    if kind < 0.15 and plan.mixed and draws.random() < 0.4:
        return rule._replace(rolls=(draws.randint(1, DIE),) * len(card.columns))
    if kind < 0.15:
        return rule._replace(option=_option(card, rule, plan, draws))
    if kind < 0.45 and numbers:
        (fact, low, high), step = numbers[0], draws.choice((-1, 1))
        moved = (bound if abs(bound) == ANY else bound + step for bound in (low, high))
        conditions[conditions.index(numbers[0])] = Condition(fact, *moved)
    elif kind < 0.55:
        conditions = conditions[1:]
    else:
        kept = conditions[len(conditions) == _MOST_CONDITIONS :]
        conditions = [*kept, *_condition(card, rule, plan, draws)]
    return rule._replace(conditions=tuple(sorted(merged(tuple(conditions)))))


def _option(card: Card, rule: Rule, plan: Plan, draws: random.Random) -> str:
    options = card.words.moments[rule.moment].options
    return draws.choice([option for option in options if option in plan.options])


def _condition(card: Card, rule: Rule, plan: Plan, draws: random.Random) -> tuple[Condition, ...]:
    """One, if the section has a plain fact."""
    if not (
        facts := [each for each in card.words.moments[rule.moment].facts if each in plan.facts]
    ):
        return ()
    value = draws.choice(plan.facts[fact := draws.choice(facts)])
    if card.words.facts[fact].denied:
        return (Condition(fact, value, value),)
    return (draws.choice((Condition(fact, high=value), Condition(fact, low=value + 1))),)
