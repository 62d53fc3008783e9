"""Abstractions with features and actions of a user's own."""

from bluffkit import Abstraction

OWN_ABSTRACTIONS = {
    "dice(players=3,dice=2)": Abstraction(
        [["high"], ["held"]],
        {"high": lambda quantity, dice: "yes" if 4 * quantity > dice else "no"},
        {
            "call": lambda: "challenge",
            "one_more": lambda quantity, face: (quantity + 1, face or 6),
        },
    ),
    "skull(players=3)": Abstraction(
        [["phase", "down"]],
        {"down": lambda skull: skull not in ("hand", "lost")},
        {
            "lay": lambda: "flower",
            "trap": lambda: "skull",
            "quit": lambda phase: "pass" if phase == "bidding" else "lose skull",
            "next": lambda bid: f"bid {bid + 1}",
            "turn": lambda: "turn choice 0",
        },
    ),
}
