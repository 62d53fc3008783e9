"""What a report says of a position is what its link opens."""

import re
from pathlib import Path

import pytest

from bluffkit.play import study

RESULTS = Path(__file__).parent.parent.parent / "results"
LINKS = [
    link
    for page in ("dice.md", "skull.md")
    for link in re.findall(r"\[([^]]+)\]\(http[^?]+\?(\S+)\) ", (RESULTS / page).read_text())
]
MIXES = [(words, address) for words, address in LINKS if "%" in words]


def test_every_link_opens():
    assert len(MIXES) == 40
    for _, address in LINKS:
        assert study.board(address)["your_turn"]


# Among moves of equal worth a mix turns on rounding, which differs between processors.
@pytest.mark.parametrize(
    ("words", "address"),
    [
        pytest.param(*link, marks=pytest.mark.thorough if place % 9 else pytest.mark.slow)
        for place, link in enumerate(MIXES)
    ],
)
def test_a_link_gives_its_mix(words, address):
    said = {move: int(share) / 100 for move, share in re.findall(r"(\w[^,]*) (\d+)%", words)}
    moves = study.advice(study.question(address))["moves"]
    assert {move: moves.get(move, 0) for move in said} == pytest.approx(said, abs=0.05)
