"""The CFR variants, as update rules that know nothing about a traversal.

cfr     Zinkevich et al. 2007
cfr+    Tammelin 2014
linear  Brown and Sandholm 2019
dcfr    Brown and Sandholm 2019, with alpha 1.5 and beta 0
pcfr+   Farina, Kroer and Sandholm 2021
"""

from typing import NamedTuple

from bluffkit.runtime.jit import step
from bluffkit.runtime.lanes import Lanes, where
from bluffkit.runtime.portable import portable

_KEEP, _DROP = float("inf"), float("-inf")


class Rule(NamedTuple):
    """After iteration t, a regret keeps the share t^e / (t^e + 1) of itself."""

    positive_exponent: float
    negative_exponent: float
    average_exponent: float  # iteration t has the weight t^e in the average strategy
    predictive: bool  # play as if the last iteration's regrets were about to repeat


class Discount(NamedTuple):
    """What a rule asks of one iteration."""

    positive: float
    negative: float


RULES = {
    "cfr": Rule(_KEEP, _KEEP, 0.0, False),
    "cfr+": Rule(_KEEP, _DROP, 1.0, False),
    "linear": Rule(1.0, 1.0, 1.0, False),
    "dcfr": Rule(1.5, 0.0, 2.0, False),
    "pcfr+": Rule(_KEEP, _DROP, 2.0, True),
}


@portable
def discount_at(rule: Rule, iteration: int) -> Discount:
    return Discount(
        _share_kept(rule.positive_exponent, iteration),
        _share_kept(rule.negative_exponent, iteration),
    )


@portable
def updated(regret: float, instant: float, discount: Discount) -> float:
    """The regret after an iteration in which the action did better by `instant`."""
    regret += instant
    return max(regret, 0.0) * discount.positive + min(regret, 0.0) * discount.negative


@portable
def _share_kept(exponent: float, iteration: int) -> float:
    if exponent in (_KEEP, _DROP):
        return 1.0 if exponent == _KEEP else 0.0
    return float(1.0 / (1.0 + float(iteration) ** -exponent))


@step
def flushed(regret: Lanes, tiny: float) -> Lanes:
    """Lanes of regrets, with all that is tiny set to 0, for denormal numbers are slow."""
    return where((regret > tiny) | (regret < -tiny), regret, 0)
