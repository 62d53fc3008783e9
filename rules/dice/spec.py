"""Where each part of Liar's Dice is."""

from bluffkit.rules.spec import GameSpec

DICE = GameSpec(
    features="bluffkit.abstractions.dice_features",
    referee="bluffkit.rules.dice.match:DiceMatch",
    openspiel="bluffkit.games.liars_dice:LiarsDiceGame",
    table="bluffkit.policies.dice.table:DiceTable",
    sampling="bluffkit.solvers.monte_carlo.dice_game:DEFAULTS",
    roster="bluffkit.players.dice.roster:ROSTER",
    arena="bluffkit.evaluation.dice_matches:ARENA",
    heads_up="bluffkit.solvers.bid_tree.engine:BidTreeEngine",
    heads_up_rows="bluffkit.policies.export.tries",
    heads_up_locks="bluffkit.policies.export.tries:locked_rows",
    heads_up_pruner="bluffkit.solvers.pruning.heads_up_dice:trie_pruner",
    measure_heads_up="bluffkit.evaluation.dice_duel:measure",
    self_play="bluffkit.solvers.self_play.dice.engine:DiceSelfPlayEngine",
    attacker="bluffkit.solvers.best_response.dice.attacker:DiceAttacker",
    model="bluffkit.policies.dice.model",
    people="bluffkit.players.people.dice:FAMILY",
    people_model="bluffkit.players.people.dice_model:new_model",
    horizon="bluffkit.solvers.spot.dice:new_horizon",
    shark="bluffkit.players.shark.dice",
    card="bluffkit.players.cards.dice_words:DICE_WORDS",
    study="bluffkit.play.dice_advice:study",
    spot="bluffkit.play.dice_spots:DiceSpot",
    record="bluffkit.play.dice_record",
    live_match="bluffkit.play.live_dice:LiveDice",
)
