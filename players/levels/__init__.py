"""The players `novice`, `casual` and `sharp`: the table's mix, blended with a simple heuristic."""
