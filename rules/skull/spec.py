"""Where each part of Skull is."""

from bluffkit.rules.spec import GameSpec

SKULL = GameSpec(
    features="bluffkit.abstractions.skull_features",
    referee="bluffkit.rules.skull.match:SkullMatch",
    openspiel="bluffkit.games.skull:SkullGame",
    table="bluffkit.policies.skull.table:SkullTable",
    sampling="bluffkit.solvers.monte_carlo.skull_game:DEFAULTS",
    roster="bluffkit.players.skull.roster:ROSTER",
    arena="bluffkit.evaluation.skull_matches:ARENA",
    heads_up="bluffkit.solvers.belief_grid.engine:BeliefGridEngine",
    heads_up_rows="bluffkit.policies.export.subgames",
    heads_up_pruner="bluffkit.solvers.pruning.heads_up_skull:subgame_pruner",
    measure_heads_up="bluffkit.evaluation.skull_duel:measure",
    self_play="bluffkit.solvers.self_play.skull.engine:SkullSelfPlayEngine",
    attacker="bluffkit.solvers.best_response.skull.attacker:SkullAttacker",
    model="bluffkit.policies.skull.model",
    people="bluffkit.players.people.skull:FAMILY",
    horizon="bluffkit.solvers.spot.skull:new_horizon",
    shark="bluffkit.players.shark.skull",
    card="bluffkit.players.cards.skull_words:SKULL_WORDS",
    study="bluffkit.play.skull_advice:study",
    spot="bluffkit.play.skull_spots:SkullSpot",
    record="bluffkit.play.skull_record",
    live_match="bluffkit.play.live_skull:LiveSkull",
)
