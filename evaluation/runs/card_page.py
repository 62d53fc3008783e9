"""`show_card`: a strategy card as text, as one printed page, or as a file to edit."""

import os
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.patches import Rectangle

from bluffkit.evaluation.runs import card_text
from bluffkit.evaluation.runs.card_text import ALWAYS, NEVER, Line
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.players.cards.card import VOCABULARIES, Card
from bluffkit.players.cards.file import read_card, shipped_card, write_card
from bluffkit.runtime.errors import InputError, listed, shown
from bluffkit.runtime.files import refusing_bad_paths
from bluffkit.runtime.settings_file import ENDINGS

# In points. The page fits both A4 and Letter.
_WIDTH, _HEIGHT, _MARGIN = 595, 792, 26
_ACTION, _WIDE_ACTION, _ROLLS = 290, 370, 436  # where those columns begin
_SIZES, _LEADING = (13, 12, 11, 10.5, 10, 9, 8, 7.5), 1.2  # the largest letters that fit are used
_LETTER, _BOLD_LETTER = 0.51, 0.59  # a letter's usual width, in the font's size
_FIGURE = 0.8  # likewise, with room to tell one column from the next
_INK, _GREY, _BAND, _STRIPE = "#1c2430", "#59626e", "#27476e", "#edf1f6"


@refusing_bad_paths()
def show_card(card: str | os.PathLike[str], out: str | os.PathLike[str] | None = None) -> str:
    """The card of "skull" or "perudo", or the one in a file, as text.

    `out` also gets its page, as .pdf, .png or .svg, or as .toml a copy to edit.
    """
    if card not in VOCABULARIES and not os.fspath(card).lower().endswith(ENDINGS):
        raise InputError(f"a card is {listed([*VOCABULARIES, 'a .toml file'])}, not {shown(card)}")
    own = shipped_card(str(card)) if card in VOCABULARIES else read_card(Path(card))
    if out is not None and Path(out).suffix.lower() == ".toml":
        if Path(out).exists():
            raise InputError(f"{out} exists, and may hold a card of your own; name another file")
        if not Path(out).parent.is_dir():
            raise InputError(f"cannot write {out}: there is no folder {Path(out).parent}")
        write_card(Path(out), own)
    elif out is not None:
        _draw(own, Path(out))
    return "\n".join(_as_text(own))


def _as_text(card: Card) -> Iterator[str]:
    yield from textwrap.wrap(f"{card.words.title}. {card_text.how_to_use(card)}", 96)
    heads = "".join(f"{heading:>6}" for heading in card_text.headings(card))
    yield f"\n{card.words.size.capitalize():>66}{heads}" * bool(heads)
    for title, lines in card_text.sections(card):
        yield title
        for number, condition, action, rolls in lines:
            first, *rest = textwrap.wrap(f"{condition}: {action}", 62 if heads else 92)
            cells = "".join(f"{roll:>6}" for roll in rolls)
            yield f"{number and f'{number}.':>3} {first:<62}{cells}".rstrip()
            yield from (f"      {more}" for more in rest)
    yield ""
    terms = (f"{term}: {meaning}" for term, meaning in card_text.glossary(card).items())
    for text in (*terms, card.words.footnote, f"Example: {card_text.example(card)}"):
        yield from textwrap.wrap(text, 96, subsequent_indent="    ")


class _Words(NamedTuple):
    x: float
    y: float
    text: str
    style: dict[str, Any]


class _Sheet:
    """What goes where, in points from the top left."""

    def __init__(self) -> None:
        self.y: float = _MARGIN
        self.words: list[_Words] = []
        self.bands: list[tuple[float, float, str]] = []

    def write(
        self, x: float, text: str, size: float, end: float = _WIDTH - _MARGIN, **style: Any
    ) -> float:
        """Returns the height that it takes."""
        letter = _BOLD_LETTER if "weight" in style else _LETTER
        lines = textwrap.wrap(
            text, max(int((end - x) / (letter * size)), len(text) * ("ha" in style), 1)
        )
        for index, line in enumerate(lines):
            y = self.y + size * (1 + _LEADING * index)
            self.words.append(_Words(x, y, line, {"size": size, "color": _INK} | style))
        return len(lines) * size * _LEADING

    def spread(self, start: float, cells: list[str], size: float, **style: Any) -> None:
        """In equal columns, out to the margin."""
        width = (_WIDTH - _MARGIN - start) / max(len(cells), 1)
        for index, cell in enumerate(cells):
            faint: dict[str, Any] = {"color": "#9aa3ae"} if cell == NEVER else {}
            fitted = min(size, width / (_FIGURE * len(cell))) if len(cells) > 1 else size
            self.write(start + width * (index + 0.5), cell, fitted, ha="center", **style | faint)


def _draw(card: Card, out: Path) -> None:
    sheets = (_laid_out(card, size) for size in _SIZES)
    sheet = next((each for each in sheets if each.y + _MARGIN <= _HEIGHT), None)
    sheet = sheet or _laid_out(card, _SIZES[-1])
    height = max(sheet.y + _MARGIN, _HEIGHT)
    with drawing(out, (_WIDTH / 72, height / 72)) as figure:
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, _WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        for top, bottom, colour in sheet.bands:
            size = _WIDTH - 2 * _MARGIN, bottom - top
            axes.add_patch(Rectangle((_MARGIN, top), *size, color=colour, linewidth=0))
        for x, y, text, style in sheet.words:
            axes.text(x, y, text, **style)


def _laid_out(card: Card, size: float) -> _Sheet:
    sheet, heads, small = _Sheet(), card_text.headings(card), 0.9 * size
    sheet.y += sheet.write(_MARGIN, f"{card.words.title} on one page", 20, weight="bold") + 3
    sheet.y += sheet.write(_MARGIN, card_text.how_to_use(card), small) + 6
    if heads:
        sheet.spread(_ROLLS, [f"Your roll, by {card.words.size}"], _SIZES[-1], color=_GREY)
        sheet.y += 12
    for title, lines in card_text.sections(card):
        sheet.bands.append((sheet.y, sheet.y + size + 7, _BAND))
        sheet.y += 2
        sheet.write(_MARGIN + 4, title, size, weight="bold", color="white")
        sheet.spread(_ROLLS, heads, size, weight="bold", color="white")
        sheet.y += size + 5
        for place, line in enumerate(lines):
            _lay_out_rule(sheet, line, size, is_striped=place % 2 == 1)
    sheet.y += size
    notes = {"Also": card.words.footnote, "Example": card_text.example(card)}
    for term, meaning in (card_text.glossary(card) | notes).items():
        sheet.write(_MARGIN, term, small, weight="bold")
        sheet.y += sheet.write(_MARGIN + 9 * small, meaning, small) + 0.3 * size
    sheet.y += size
    if (found := card_text.measured(card)) is None:
        note = "These rules have not been measured: try them with bluffkit match and exploit."
        sheet.y += sheet.write(_MARGIN, note, small, color=_GREY)
        return sheet
    sheet.bands.append((sheet.y, sheet.y + small + 4, _STRIPE))
    for place, (name, *cells) in enumerate(card_text.proof(found)):
        style: dict[str, Any] = {} if place else {"weight": "bold"}
        sheet.y += 1
        sheet.spread(_ACTION, cells, 0.8 * size, **style)
        sheet.y += sheet.write(_MARGIN + 4, name, 0.8 * size, **style) + 3
    sheet.y += sheet.write(_MARGIN + 4, card_text.proof_note(found), 0.8 * size, color=_GREY)
    return sheet


def _lay_out_rule(sheet: _Sheet, line: Line, size: float, is_striped: bool) -> None:
    padding = (size - _SIZES[-1]) * 0.8 + 1.2
    top, sheet.y = sheet.y, sheet.y + padding
    sheet.write(_MARGIN + 9, line.number, size, color=_GREY, ha="center")
    is_sure = set(line.rolls) == {ALWAYS}
    sheet.spread(
        _ROLLS, ["any roll"] if is_sure else line.rolls, size, color=_GREY if is_sure else _INK
    )
    action, end = (_ACTION, _ROLLS) if line.rolls else (_WIDE_ACTION, _WIDTH - _MARGIN)
    sheet.y += padding + max(
        sheet.write(_MARGIN + 21, line.condition, size, action - 4),
        sheet.write(action, line.action, size, end, weight="bold"),
    )
    if is_striped:
        sheet.bands.append((top, sheet.y, _STRIPE))
