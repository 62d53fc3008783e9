"""Write web/js/vectors/: for each kind of table, a small one and what it answers in some positions.

A table that is there is kept, so that a port's own tests go on passing. With no arguments this
writes every kind's vectors, the players' vectors and the players' settings for JavaScript.
Otherwise it writes the vectors that it is given the names of.
"""

import json
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import bluffkit
from bluffkit.abstractions import dice_features, dice_inputs, skull_features, skull_range_features
from bluffkit.abstractions.layers import Abstraction
from bluffkit.abstractions.subgame_keys import index_of_standing, key_of
from bluffkit.evaluation.benchmark.peers import plain_position
from bluffkit.games.loading import load_game
from bluffkit.games.saved_match import checked_rules
from bluffkit.players.dice import roster as dice_roster
from bluffkit.players.levels import calibration
from bluffkit.players.people import dice as dice_people
from bluffkit.players.people import skull as skull_people
from bluffkit.players.skull import roster as skull_roster
from bluffkit.policies.dice.trie import default_move
from bluffkit.policies.policy import new_mix
from bluffkit.policies.skull.beliefs import ranges_in
from bluffkit.policies.skull.subgames import NO_SUBGAME
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.words import spell_move
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.pruning.fitting import pruner

ROOT = Path(__file__).resolve().parent.parent
STORED, VECTORS = ROOT / "tests/policies/stored", ROOT / "web/js/vectors"
VERSION, COUNT, STRAYING = 1, 60, 0.15
PEOPLES_GAMES = "perudo(players=4,calza=true)", "bluff(players=3)", "skull(players=4)"
Features = dict[str, Any]


def dice_state(table: Any, position: Features) -> tuple[dice.Position, Any, int, list[int]]:
    opening, bids, at = table.position(**{"palifico": False} | position)
    policy = table.quick_policy
    memory = policy.first_memory(opening)
    for bid in bids:
        before, opening = opening, dice.after_bid(opening, bid)
        memory = policy.remember(memory, before, opening)
    return at, memory, dice.hand_of(position["hand"]), bids


def of_trie(table: Any, position: Features) -> Features:
    at, _, hand, bids = dice_state(table, position)
    counts = tally.unpack(at.dice, 2)[:: -1 if len(bids) % 2 else 1]
    return {
        "round": "{}v{}".format(*counts),
        "hand": hand_index(hand),
        "bids": bids,
        "default_move": spell_move(at.ladder, default_move(at.ladder, hand, at.bid)),
    }


def of_dice_layers(table: Any, position: Features) -> Features:
    (at, memory, hand, _), scratch = dice_state(table, position), new_mix().scratch
    every = Abstraction([list(dice_features.FEATURES)]).view(dice_features.FEATURES)
    dice_features.summarise(at, memory.trail, hand, every, 0, scratch)
    return dict(zip(dice_features.FEATURES, map(int, scratch.features), strict=False))


def of_network(table: Any, position: Features) -> Features:
    (at, memory, _, _), inputs = dice_state(table, position), dice_inputs.new_inputs()
    actions = np.zeros((dice_inputs.MOST_ACTIONS, 3), np.int64)
    options, _ = dice_inputs.describe(at, memory.summaries, inputs, actions)
    names = np.array(dice_inputs.INPUT_NAMES)
    return {
        "reads": [
            dice_inputs.spell_summary(summary)
            for summary in memory.summaries[: tally.occupied(at.dice)]
        ][::-1],
        "inputs": [
            dict(zip(names[inputs.number[row]].tolist(), inputs.value[row].tolist(), strict=True))
            for row in (-1, *range(options))
        ],
    }


def of_pages(table: Any, position: Features) -> Features:
    seat, at, secret, _, subgames = table.follower.follow(**position)
    standing = index_of_standing(at.standing, seat)
    first = int(table.subgames.first_page[standing])
    pages = {page if page == NO_SUBGAME else page - first: p for page, p in subgames.items()}
    return {"standing": standing, "key": key_of(at, secret), "pages": pages}


def of_skull_layers(table: Any, position: Features) -> Features:
    (_, at, secret, summaries, _), scratch = table.follower.follow(**position), new_mix().scratch
    table.policy.summarise_at(at, summaries, secret, scratch)
    return dict(zip(skull_features.FEATURES, map(int, scratch.features), strict=False))


def of_trees(table: Any, position: Features) -> Features:
    (_, at, secret, beliefs, _), scratch = table.follower.follow(**position), new_mix().scratch
    skull_range_features.summarise_ranges(at, beliefs.has_bid, ranges_in(beliefs), scratch)
    skull_range_features.add_secret(at, secret, scratch)
    named = dict(zip(skull_range_features.FEATURES, map(int, scratch.features), strict=False))
    return named | {"ranges": ranges_in(beliefs)[: table.rules.players]}


def of_range_network(table: Any, position: Features) -> Features:
    beliefs = table.follower.follow(**position).memory
    return {"ranges": ranges_in(beliefs)[: table.rules.players]}


def of_states(table: Any, position: Features) -> Features:
    return {"key": position["information_state"]}


# A stored run or a shipped game, the price at which it is pruned, and its features.
KINDS: dict[str, tuple[str | Path, float | None, Callable[[Any, Features], Features]]] = {
    "bid_trie": ("perudo(dice=3)", 3e-6, of_trie),
    "bid_trie-pass": ("dice(dice=3,bidding=quantity_first,wild=ones)", 3e-6, of_trie),
    "bid_trie-packed": ("dice(dice=2,bidding=quantity_first,wild=ones)", 3e-6, of_trie),
    "bid_trie-bluff": ("bluff(dice=2)", 3e-6, of_trie),
    "pages": ("skull(players=2)", 3e-4, of_pages),
    "layers-dice": (STORED / "v1-layers-dice", None, of_dice_layers),
    "layers-skull": (STORED / "v1-layers-skull", None, of_skull_layers),
    "network": ("perudo(players=5,dice=3,calza=true)", 3e-6, of_network),
    "range_network": ("skull(players=4)", 1e-3, of_range_network),
    "trees": (STORED.with_name("trees") / "v1-table.safetensors.gz", None, of_trees),
    "information_states": (STORED / "v1-information-states", None, of_states),
}


def positions(table: Any) -> Iterator[Features]:
    """Some of those in matches with a few random moves, in which the table's own kind plays."""
    game, draws = load_game(table.game), random.Random(0)
    policy, state = table.to_openspiel(game), game.new_initial_state()
    while True:
        state = game.new_initial_state() if state.is_terminal() else state
        if state.is_chance_node():
            chances = dict(state.chance_outcomes())
        else:
            if draws.random() < 0.3 and (position := position_at(table, state)):
                yield position
            is_stray = draws.random() < STRAYING
            chances = dict.fromkeys(state.legal_actions()[:8], 1) if is_stray else policy(state)
        state = state.child(draws.choices(list(chances), list(chances.values()))[0])


def position_at(table: Any, state: Any) -> Features | None:
    if not hasattr(state, "match"):
        key, legal = state.information_state_string(), state.legal_actions()
        return {"player": state.current_player(), "information_state": key, "legal_actions": legal}
    seen, position = state.to_dict(), plain_position(state.match)
    if table.blueprint and sum(map(bool, seen.get("dice") or seen["discs"])) < 3:
        return None
    return position


def write(name: str) -> None:
    (source, price, describe), path = KINDS[name], VECTORS / f"{name}.safetensors.gz"
    if not path.exists():
        whole: Any = (bluffkit.load_table if price is None else bluffkit.load_solved)(source)
        small = whole if price is None else pruner(whole, Workers())(price)
        small.exploitability = small.value = None
        bluffkit.export(small, path, max_size="1MB" if name.endswith("packed") else None)
    table: Any = bluffkit.load_table(path)
    lines = dict[str, None]()
    for position, _ in zip(positions(table), range(COUNT), strict=False):
        moves, fallback = table.lookup(**position)
        spelled = {"{}x{}".format(*m) if isinstance(m, tuple) else m: p for m, p in moves.items()}
        vector = {"position": position, "features": describe(table, position), "moves": spelled}
        lines[json.dumps(vector | {"fallback": fallback}, separators=(",", ":"))] = None
    about = {"format": "vectors", "version": VERSION, "kind": table.kind, "game": table.game}
    start = json.dumps(about | {"table": path.name})[:-1]
    vectors = ",\n".join(lines)
    path.with_name(f"{name}.json").write_text(f'{start}, "vectors": [\n{vectors}\n]}}\n', "utf-8")


def player_settings() -> str:
    families = {"dice": dice_people.FAMILY, "skull": skull_people.FAMILY}
    settings = {
        "TRAITS": {
            game: {name: trait.quantiles for name, trait in family.traits.items()}
            for game, family in families.items()
        },
        "LEVELS": list(calibration.LEVELS),
        "SHARES": json.loads(calibration.SHARES_FILE.read_bytes())
        | {"other": calibration.UNCALIBRATED},
        "HEURISTICS": {
            "dice": [dice_roster.HEADS_UP._asdict(), dice_roster.AT_A_TABLE._asdict()],
            "skull": [skull_roster.BEGINNER._asdict()] * 2,
        },
    }
    lines = (f"export const {name} = {json.dumps(value)};\n" for name, value in settings.items())
    return f"// Written by scripts/make_vectors.py, from Python's own.\n{''.join(lines)}"


def person_vectors(game: str, seed: int) -> Features:
    """A person with these ranks of its traits, in a match among its own kind."""
    rules, draws, vectors = checked_rules(game), random.Random(seed), list[Features]()
    ranks = [round(draws.random() * 0.99, 2) for _ in rules.spec.people.traits]
    chances_at = rules.spec.roster.chances(rules, rules.spec.people.people_at(np.array([ranks])))
    state = load_game(rules).new_initial_state()
    while not state.is_terminal() and len(vectors) < COUNT:
        chances = dict(state.chance_outcomes()) if state.is_chance_node() else {}
        if not chances:
            chances, match = chances_at(state, state.current_player()), state.match
            moves = {rules.spec.record.spell_action(match, a): p for a, p in chances.items()}
            vectors.append({"position": plain_position(match), "moves": moves})
        state.apply_action(draws.choices(list(chances), list(chances.values()))[0])
    return {"game": game, "ranks": ranks, "vectors": vectors}


if __name__ == "__main__":
    for name in sys.argv[1:] or KINDS:
        write(name)
    if not sys.argv[1:]:
        (ROOT / "web/js/src/player-settings.js").write_text(player_settings(), "utf-8")
        people = ",\n".join(json.dumps(person_vectors(game, 0)) for game in PEOPLES_GAMES)
        (VECTORS / "people.json").write_text(f"[\n{people}\n]\n", "utf-8")
