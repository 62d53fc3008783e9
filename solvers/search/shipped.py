"""The networks that ship for `search`, and their file."""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from bluffkit.networks.single import to_panels
from bluffkit.policies.skull.beliefs import new_workspace
from bluffkit.policies.solved import shipped_path
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.runtime.archive import Format, read_archive, reading, write_archive
from bluffkit.solvers.search.adapting import Adapting
from bluffkit.solvers.search.lookahead import Effort, Lookahead, new_buffers
from bluffkit.solvers.search.policy import SearchPolicy
from bluffkit.solvers.search.stand_ins import table_for
from bluffkit.solvers.self_play.learner import Networks, new_networks

SEARCH = "search"
NETWORKS_FORMAT = Format("networks", 1)
_LEAST_CHANCE = 0.02


def networks_path(rules: SkullRules) -> Path:
    """The networks for the rules in the box play a smaller deck too, as if discs had been lost."""
    table = shipped_path(SkullRules(players=rules.players))
    return table.with_name(f"search-{table.stem}")


def write_networks(rules: SkullRules, networks: Networks, entropy: float) -> None:
    arrays = {
        f"layer{index}": each.astype(np.float16) for index, each in enumerate(networks.layers)
    }
    write_archive(networks_path(rules), NETWORKS_FORMAT, {"entropy": entropy}, arrays)


def read_networks(rules: SkullRules) -> tuple[Networks, float]:
    """Also returns the entropy bonus with which they were trained."""
    path, networks = networks_path(rules), new_networks(rules.players, 0)
    header, arrays = read_archive(path, NETWORKS_FORMAT)
    with reading(path, NETWORKS_FORMAT):
        for index, layer in enumerate(networks.layers):
            layer[:] = arrays[f"layer{index}"]
        return networks, float(header["entropy"])


@functools.lru_cache(4)
def load_search(rules: SkullRules) -> Any:
    """For three or more players."""
    return search_policy(rules, *read_networks(rules))


def search_policy(rules: SkullRules, networks: Networks, entropy: float) -> Any:
    game, (values, policy) = rules.public_game(), map(to_panels, networks)
    lookahead = Lookahead(game, values, policy, entropy, Effort(), new_buffers(values, policy))
    endings = table_for(rules.heads_up())._subgames
    return SearchPolicy(lookahead, Adapting(), _LEAST_CHANCE, endings, new_workspace())
