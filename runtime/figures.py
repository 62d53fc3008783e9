"""Chances and sizes in words."""


def percent(chance: float) -> str:
    """In whole points, but never so that what is merely likely reads as certain."""
    if 1e-9 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"


def in_bytes(size: float) -> str:
    """To three digits, in the unit that suits it."""
    for unit in ("bytes", "KB", "MB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.0f} GB" if size >= 100 else f"{size:.3g} GB"
