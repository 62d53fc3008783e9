"""The networks that ship for `search`, and their file."""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from bluffkit.policies.skull.network import RangeNetworkBlueprint
from bluffkit.policies.skull.network_policy import network_policy
from bluffkit.policies.solved import shipped_path, table_for
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.runtime.archive import Format, read_archive, reading, write_archive
from bluffkit.runtime.networks.layers import Layers
from bluffkit.runtime.networks.panels import to_panels
from bluffkit.solvers.search.lookahead import new_lookahead
from bluffkit.solvers.self_play.skull.learner import Networks, new_networks

SEARCH = "search"
NETWORKS_FORMAT = Format("networks", 1)


def networks_path(rules: SkullRules) -> Path:
    """The networks for the rules in the box play a smaller deck too, as if discs had been lost."""
    table = shipped_path(SkullRules(players=rules.players))
    return table.with_name(f"search-{table.stem}")


def write_layers(path: Path, layers: Layers, **header: float) -> None:
    arrays = {f"layer{index}": each.astype(np.float16) for index, each in enumerate(layers)}
    write_archive(path, NETWORKS_FORMAT, header, arrays)


def _read_into(layers: Layers, path: Path) -> dict[str, Any]:
    header, arrays = read_archive(path, NETWORKS_FORMAT)
    with reading(path, NETWORKS_FORMAT):
        for index, layer in enumerate(layers):
            layer[:] = arrays[f"layer{index}"]
    return header


def read_networks(rules: SkullRules) -> tuple[Networks, float]:
    """Also returns the entropy bonus with which they were trained."""
    networks = new_networks(rules.players, 0)
    return networks, _read_into(networks.layers, networks_path(rules))["entropy"]


@functools.lru_cache(8)
def load_search(rules: SkullRules) -> Any:
    """For three or more players."""
    networks, entropy = read_networks(rules)
    endings, blueprint = (
        table_for(rules.heads_up()).subgames,
        RangeNetworkBlueprint(3, networks.policy),
    )
    lookahead = new_lookahead(rules.public_game(), to_panels(networks.values), entropy)
    return network_policy(rules, endings, blueprint)._replace(refiner=lookahead)
