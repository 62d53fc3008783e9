"""A chance in words."""


def percent(chance: float) -> str:
    """In whole points, but never so that what is merely likely reads as certain."""
    if 1e-9 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"
