"""Solves and exploitabilities in plain words."""

import dataclasses
import json
import math
import re
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bluffkit.rules.dice.words import read_bids, say_bid
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.figures import percent

if TYPE_CHECKING:
    from bluffkit.evaluation.exploitability import ExploitResult
    from bluffkit.evaluation.runs.run import SolveResult
    from bluffkit.evaluation.training.runs import TrainResult
    from bluffkit.play.answers import AdviceResult
    from bluffkit.policies.table import Bounds

_UNPLAYED = 3  # bids that are listed for their value alone
_ENDINGS = {
    "target": "Reached the target",
    "time": "Stopped at the time limit",
    "iterations": "Stopped at the iteration limit",
    "stalled": "Gave up",
    "memory": "Stopped before running out of memory",
    "interrupt": "Interrupted",
}


def describe_solve(result: "SolveResult") -> list[str]:
    ending = _ENDINGS[result.stopped_by]
    estimate = _estimate_within_target(result)
    if estimate and result.stopped_by == "stalled":
        ending = "Stopped"
    elif result.stopped_by == "target":
        ending += f" of {result.target:g}"
    elif result.target is not None and not estimate:
        ending += f", short of the target of {result.target:g},"
    folder = result.table.parent
    lines = [
        title(result.game),
        f"{ending} after {result.iterations:,} iterations and {result.solve_seconds:.3g} s.",
        f"Engine: {result.engine}. Algorithm: {result.algorithm}",
    ]
    if result.rows is not None:
        lines.append(f"The table has {result.rows:,} rows.")
    if result.table_iteration != result.iterations:
        lines.append(
            f"The table is from iteration {result.table_iteration:,}, the best that was measured."
        )
    if result.lock is not None:
        lines.append(
            f"The rows of {result.lock} are fixed, and the game's value is under that rule. So is "
            f"the target: the shortfall from the best play around them is {result.shortfall:.2g}."
        )
    if result.winnings is None:
        lines += _value(result.game, result.value)
    else:
        gain = f"gets {span(result.winnings)} a game"
        if _is_duel(result.game):
            gain = f"wins {_percent(result.winnings)} of {_unit(result.game)}"
        label = "exact" if result.winnings.exact else "95% interval"
        lines.append(f"Against {result.against} it {gain}, seats alternated ({label}).")
        lines.append(
            f"The target is for its shortfall from the best, about {result.shortfall:.2g}."
        )
    lines += [*_exploitability(result), *estimate]
    lines += [f"Table: {result.table}", f"Plot:  {folder / 'curve.png'}"]
    if result.stopped_by not in ("target", "memory"):
        limit = " --time 60" * (result.target is None or result.stopped_by == "stalled")
        lines.append(f"To go on: bluffkit resume {shlex.quote(str(folder))}{limit}")
    return lines


def _estimate_within_target(result: "SolveResult") -> list[str]:
    """What to say if only a figure that is no upper bound is within the target."""
    if result.target is None or result.stopped_by == "target":
        return []
    target, bounds = f"the target of {result.target:g}", result.exploitability
    if result.against is None and bounds.upper is None and 0 < bounds.lower <= result.target:
        return [f"The attacker found less than {target}. That proves nothing: it is a lower bound."]
    if result.against is not None and (result.shortfall or 0) <= result.target:
        return [f"The shortfall is within {target}, but is an estimate, which proves nothing."]
    return []


def describe_training(result: "TrainResult") -> list[str]:
    folder = result.student.parent
    quoted = shlex.quote(str(folder))
    return [
        f"{_ENDINGS[result.stopped_by]} after {result.iterations:,} updates, "
        f"{result.matches:,} matches and {result.seconds:,.0f} s.",
        "Heads-up with five dice and nothing wild, it wins (95% intervals):",
        *(
            f"{result.win_rates[name]:7.1%} against {name} ({low:.1%} to {high:.1%})"
            for name, (low, high) in result.ci95.items()
        ),
        f"Plot: {folder / 'curve.png'}",
        f"To play it: bluffkit play dice {quoted}",
        f"To go on: bluffkit train --resume {quoted}",
    ]


def describe_exploit(result: "ExploitResult") -> list[str]:
    return [title(result.game), *_exploitability(result)]


def describe_advice(result: "AdviceResult") -> list[str]:
    lines = [f"{result.position[0].upper()}{result.position[1:]}:"]
    played = [move for move, chance in result.moves.items() if chance >= 0.0005]
    unplayed = [move for move in result.values if move not in played]
    shown = [move for move in unplayed if "x" not in move or move in result.natural]
    lines.append("  Play     Win  Move")
    for move in played + [move for move in unplayed if move in unplayed[:_UNPLAYED] + shown]:
        chance = f"{result.moves[move]:6.1%}" if move in played else ""
        said = f" ({say_bid(*read_bids(move)[0])})" if re.fullmatch("[0-9]+x[0-9]", move) else ""
        lines.append(f"{chance:>6}  {result.values[move]:6.1%}  {move}{said}")
    lines += [
        "Win estimates your chance of winning the match after the move.",
        "",
        *result.why,
        result.assumed,
        "",
    ]
    for each in result.likely_hands:
        habits = f" So far it {each['habits']}." * bool(each["habits"])
        lines.append(f"Seat {each['seat']} likely has: {each['words']}.{habits}")
    if result.odds_by_dice is not None:
        lines.append(
            f"By your dice alone, the bid stands {percent(result.odds_by_dice)} of the time."
        )
    return lines


def as_json(result: Any) -> str:
    return json.dumps(dataclasses.asdict(result), default=str, allow_nan=False)


def title(game: str) -> str:
    rules = parse_rules(game)
    return game if rules is None else rules.title


def _value(game: str, value: "Bounds | None") -> list[str]:
    if value is None or value.upper is None:
        return []
    if not _is_duel(game):
        return [f"The game's value to seat 0 is {span(value)}."]
    verdict = "Neither seat is shown to be favoured"
    if value.lower > 0 or value.upper < 0:
        verdict = "The opener is favoured" if value.lower > 0 else "The second player is favoured"
    return [f"{verdict}: under perfect play the opener wins {_percent(value)} of {_unit(game)}."]


def _exploitability(result: "SolveResult | ExploitResult") -> list[str]:
    bounds, found = result.exploitability, result.deviator
    if bounds.upper is None and bounds.lower == 0:
        lines = ["Exploitability: unknown."]
    else:
        lines = [f"Exploitability: {span(bounds)} ({label_of(bounds)})."]
        if _is_duel(result.game):
            share = f"{_percent(bounds)} of {_unit(result.game)}"
            lines.append(f"A perfect opponent wins {share}, seats alternated.")
    lines += [result.caveat] if result.caveat else []
    if found is not None:
        lines.append(
            f"The attacker wins {found.win_rate:.1%} of {_unit(result.game)} ({found.ci95[0]:.1%} "
            f"to {found.ci95[1]:.1%} at 95%), {found.win_rate / found.fair_share:.2f} times a fair "
            "share."
        )
        lines += ["A better opponent may win more."] * (not bounds.exact and not result.caveat)
        return lines + ["No equilibrium is claimed."] * (not _is_duel(result.game))
    if not result.gains:
        return lines
    gains = ", ".join(f"{gain.lower:.3g}" for gain in result.gains)
    nash_conv = sum(gain.lower for gain in result.gains)
    lines.append(f"NashConv: {nash_conv:.3g}. By deviating alone, the seats would gain {gains}.")
    if result.value is None and len(result.gains) > 1:
        lines.append("CFR promises no equilibrium in such a game; these figures are measured.")
    return lines


def _is_duel(game: str) -> bool:
    rules = parse_rules(game)
    return rules is not None and rules.players == 2


def _unit(game: str) -> str:
    rules = parse_rules(game)
    return "rounds" if rules is not None and rules.is_one_round else "matches"


def label_of(bounds: "Bounds") -> str:
    if bounds.upper is None:
        return "lower bound"
    if bounds.exact:
        return "exact"
    return "upper bound" if bounds.lower == 0 else "lower and upper bounds"


def span(bounds: "Bounds") -> str:
    if bounds.exact:
        return f"{bounds.lower:.4g}"
    width = 1 if bounds.upper is None else bounds.upper - bounds.lower
    return _outwards(bounds, 0, 1, min(max(2 - math.floor(math.log10(width)), 3), 12), "")


def _percent(payoff: "Bounds") -> str:
    """A payoff of +1 or -1, as the share that is won."""
    return f"{50 + 50 * payoff.lower:.2f}%" if payoff.exact else _outwards(payoff, 50, 50, 2, "%")


def _outwards(bounds: "Bounds", offset: float, scale: float, digits: int, unit: str) -> str:
    """Rounded so that what is printed still holds."""

    def spell(figure: float, rounding: Callable[[float], int]) -> str:
        return f"{rounding((offset + scale * figure) * 10**digits) / 10**digits:.{digits}f}{unit}"

    if bounds.upper is None:
        return f"at least {spell(bounds.lower, math.floor)}"
    if bounds.lower == 0:
        return f"at most {spell(bounds.upper, math.ceil)}"
    return f"{spell(bounds.lower, math.floor)} to {spell(bounds.upper, math.ceil)}"
