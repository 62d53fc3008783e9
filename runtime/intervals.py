"""95% confidence intervals."""

import math

Z95 = 1.959964


def wilson(rate: float, samples: float) -> tuple[float, float]:
    centre = rate + Z95**2 / (2 * samples)
    margin = Z95 * math.sqrt(rate * (1 - rate) / samples + Z95**2 / (4 * samples**2))
    low, high = ((centre + side * margin) / (1 + Z95**2 / samples) for side in (-1, 1))
    return max(min(low, rate), 0.0), min(max(high, rate), 1.0)
