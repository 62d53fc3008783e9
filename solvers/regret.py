"""The CFR variants, as update rules that know nothing about a traversal.

cfr       Zinkevich et al. 2007
cfr+      Tammelin 2014
linear    Brown and Sandholm 2019
dcfr      Brown and Sandholm 2019, with alpha 1.5 and beta 0
pcfr+     Farina, Kroer and Sandholm 2021
dcfr+     Xu et al. 2024, with alpha 1.5 and gamma 4
pdcfr+    Xu et al. 2024, with alpha 2.3 and gamma 5
hs-dcfr   Zhang, McAleer and Sandholm 2024: their HS-DCFR(30), whose exponents follow a schedule
hs-pcfr+  likewise their HS-PCFR+(30)
mmd       magnetic mirror descent (Sokota et al. 2023), which keeps no regrets and no average

An algorithm is a name, or is spelled out as in "dcfr(alpha=1.5,beta=0,gamma=2)". An engine may tune
one that is only named, and runs one that is spelled out as it stands.
"""

import math
from typing import Any, NamedTuple

from bluffkit.runtime.errors import InputError, check_choice, shown
from bluffkit.runtime.jit import step
from bluffkit.runtime.lanes import Lanes, where
from bluffkit.runtime.portable import portable

_KEEP, _DROP = float("inf"), float("-inf")
_STEEPEST = 25  # keeps an iteration's weight within a float, for a trillion of them
# By the papers' names: a rule's field, and its range. A regret's exponent may also be infinite.
_PARAMETERS = {
    "alpha": ("positive_exponent", -_STEEPEST, _STEEPEST),
    "beta": ("negative_exponent", -_STEEPEST, _STEEPEST),
    "gamma": ("average_exponent", 0, _STEEPEST),
    "delay": ("delay", 0, 0.9),
    "until": ("until", 0, 10**15),
}
_PREDICTION = {"prediction": ("prediction", 0, 1)}
# A schedule's average is kept in scale, so it may be steeper.
_SCHEDULE = {"gamma": ("average_exponent", 5, 100), "horizon": ("horizon", 1, 10**15)}
_MIRROR = {"alpha": ("temperature", 0, 1e6), "eta": ("step", 1e-6, 1e6), "decay": ("decay", 0, 1)}
_DRIFT = 3.0, -2.0, -5.0  # of alpha, beta and gamma, evenly over a schedule's horizon


class Rule(NamedTuple):
    """After iteration t, a regret keeps the share t^e / (t^e + 1) of itself."""

    positive_exponent: float
    negative_exponent: float
    average_exponent: float  # iteration t has the weight t^e in the average strategy
    predictive: bool  # play as if the last iteration's regrets were about to repeat
    delay: float = 0.0  # where the iterations are planned, the share left out of the average
    prediction: float = 1.0  # the share of those regrets that a predictive rule expects again
    # If not 0, the exponents drift for this many iterations, and only `averaging_at` gives weights.
    horizon: float = 0.0
    # With a step this is mirror descent, at the temperature over t to the power `decay`.
    step: float = 0.0
    temperature: float = 0.0
    decay: float = 0.0
    until: float = 0.0  # if not 0, the last iteration after which positive regrets are discounted


class Discount(NamedTuple):
    """What a rule asks of one iteration."""

    positive: float
    negative: float


class Averaging(NamedTuple):
    """The average becomes `kept * average + weight * strategy`."""

    kept: float
    weight: float


class _Rules(dict[str, Rule]):
    """It lists the names that any engine runs, and also reads the others, and any spelled out."""

    def __missing__(self, algorithm: str) -> Rule:
        name, _, rest = str(algorithm).partition("(")
        check_choice("algorithm", name.strip().lower(), ALGORITHMS)
        rule = ALGORITHMS[name.strip().lower()]
        parameters = _parameters_of(rule)
        if "(" in str(algorithm) and not rest.strip().endswith(")"):
            raise InputError(f"algorithm {shown(algorithm)} lacks its closing bracket")
        changes: dict[str, Any] = {}
        for item in filter(str.strip, rest.strip()[:-1].lower().split(",")):
            key, _, text = (part.strip() for part in item.partition("="))
            check_choice("algorithm's parameter, as in gamma=2,", key, parameters)
            field, least, most = parameters[key]
            if field in changes:
                raise InputError(f"algorithm gives {key} twice")
            changes[field] = _parameter(key, text, least, most)
        return rule._replace(**changes)


RULES = _Rules(
    {
        "cfr": Rule(_KEEP, _KEEP, 0.0, False),
        "cfr+": Rule(_KEEP, _DROP, 1.0, False),
        "linear": Rule(1.0, 1.0, 1.0, False),
        "dcfr": Rule(1.5, 0.0, 2.0, False),
        "dcfr+": Rule(1.5, _DROP, 4.0, False),
        "pcfr+": Rule(_KEEP, _DROP, 2.0, True),
        "pdcfr+": Rule(2.3, _DROP, 5.0, True),
    }
)
ALGORITHMS = RULES | {
    "hs-dcfr": Rule(1.0, -1.0, 30.0, False, horizon=1000.0),
    "hs-pcfr+": Rule(_KEEP, _DROP, 30.0, True, horizon=1000.0),
    "mmd": Rule(_KEEP, _KEEP, 0.0, False, step=2.0, temperature=0.08, decay=0.5),
}


def _parameters_of(rule: Rule) -> dict[str, tuple[str, float, float]]:
    if rule.step:
        return _MIRROR
    predicting = _PREDICTION if rule.predictive else {}
    return {**_PARAMETERS, **predicting, **(_SCHEDULE if rule.horizon else {})}


def _parameter(key: str, text: str, least: float, most: float) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not (least <= value <= most or (least < 0 and math.isinf(value))):
        raise InputError(
            f"algorithm's {key} must be a number from {least} to {most:,}"
            f"{', inf or -inf' * (least < 0)}, not {shown(text)}"
        )
    return value


def spelled_out(algorithm: str, rule: Rule | None = None) -> str:
    """With every parameter: its own, or else this rule's."""
    rule = rule or RULES[algorithm]
    pairs = ",".join(
        f"{key}={getattr(rule, field)!r}".removesuffix(".0")
        for key, (field, _, _) in _parameters_of(rule).items()
        if rule.step or getattr(rule, field) != Rule._field_defaults.get(field)
    )
    return f"{algorithm.partition('(')[0].strip().lower()}({pairs})"


def is_tuned(algorithm: str) -> bool:
    return algorithm in RULES


def tuned(algorithm: str, **changes: Any) -> Rule:
    """Its rule, with an engine's changes unless it is spelled out."""
    return RULES[algorithm]._replace(**changes) if is_tuned(algorithm) else RULES[algorithm]


@portable
def discount_at(rule: Rule, iteration: int) -> Discount:
    drifted = _drifted(rule, iteration)
    positive = _KEEP if 0 < rule.until < iteration else rule.positive_exponent
    return Discount(
        _share_kept(positive + _DRIFT[0] * drifted, iteration),
        _share_kept(rule.negative_exponent + _DRIFT[1] * drifted, iteration),
    )


@portable
def averaging_at(rule: Rule, iteration: int) -> Averaging:
    if rule.step:
        return Averaging(0.0, 1.0)
    if not rule.horizon:
        return Averaging(1.0, float(iteration) ** rule.average_exponent)
    exponent = rule.average_exponent + _DRIFT[2] * _drifted(rule, iteration - 1)
    return Averaging(((iteration - 1) / iteration) ** exponent, 1.0)


@portable
def updated(regret: float, instant: float, discount: Discount) -> float:
    """The regret after an iteration in which the action did better by `instant`."""
    regret += instant
    return max(regret, 0.0) * discount.positive + min(regret, 0.0) * discount.negative


@portable
def _drifted(rule: Rule, iteration: int) -> float:
    return min(iteration / rule.horizon, 1.0) if rule.horizon else 0.0


@portable
def _share_kept(exponent: float, iteration: int) -> float:
    if exponent in (_KEEP, _DROP):
        return 1.0 if exponent == _KEEP else 0.0
    return float(1.0 / (1.0 + float(iteration) ** -exponent))


@step
def flushed(regret: Lanes, tiny: float) -> Lanes:
    """Lanes of regrets, with all that is tiny set to 0, for denormal numbers are slow."""
    return where((regret > tiny) | (regret < -tiny), regret, 0)
