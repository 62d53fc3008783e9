"""`show_card`: a strategy card as text, as one printed page, or as a file to edit."""

import os
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.patches import Rectangle

from bluffkit.evaluation.runs import card_text
from bluffkit.evaluation.runs.card_text import ALWAYS, HOW_TO_USE, NEVER, Line
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.players.cards.card import VOCABULARIES, Card
from bluffkit.players.cards.file import read_card, shipped_card, write_card
from bluffkit.runtime.errors import InputError, listed, shown
from bluffkit.runtime.files import refusing_bad_paths
from bluffkit.runtime.settings_file import ENDINGS

# In points. The page fits both A4 and Letter.
_WIDTH, _HEIGHT, _MARGIN = 595, 792, 26
_ACTION, _ROLLS = 290, 436  # where those columns begin
_SIZE, _SMALL, _LEADING = 8.0, 7.3, 1.2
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
    yield from textwrap.wrap(f"{card.words.title}. {HOW_TO_USE}", 96)
    heads = "".join(f"{heading:>6}" for heading in card_text.headings(card))
    yield f"\n{card.words.size.capitalize():>66}{heads}"
    for title, lines in card_text.sections(card):
        yield title
        for number, condition, action, rolls in lines:
            said = f"{condition}: {action}" if condition else action[0].upper() + action[1:]
            first, *rest = textwrap.wrap(said, 62)
            yield f"{number:>2}. {first:<62}" + "".join(f"{roll:>6}" for roll in rolls)
            yield from (f"    {more}" for more in rest)
    yield ""
    terms = (f"{term}: {meaning}" for term, meaning in card_text.glossary(card).items())
    for text in (*terms, card.words.footnote):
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
            text, max(int((end - x) / (letter * size)), len(text) * ("ha" in style))
        )
        for index, line in enumerate(lines):
            y = self.y + size * (1 + _LEADING * index)
            self.words.append(_Words(x, y, line, {"size": size, "color": _INK} | style))
        return len(lines) * size * _LEADING

    def spread(self, start: float, cells: list[str], size: float, **style: Any) -> None:
        """In equal columns, out to the margin."""
        width = (_WIDTH - _MARGIN - start) / len(cells)
        for index, cell in enumerate(cells):
            faint: dict[str, Any] = {"color": "#9aa3ae"} if cell == NEVER else {}
            fitted = min(size, width / (_FIGURE * len(cell))) if len(cells) > 1 else size
            self.write(start + width * (index + 0.5), cell, fitted, ha="center", **style | faint)


def _draw(card: Card, out: Path) -> None:
    sheet = _laid_out(card, 1.2)
    if sheet.y + _MARGIN < _HEIGHT:  # share the room that is left among the rules
        spare = (_HEIGHT - _MARGIN - sheet.y) / (2 * len(card.printed()))
        sheet = _laid_out(card, 1.2 + min(0.98 * spare, 6.0))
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


def _laid_out(card: Card, padding: float) -> _Sheet:
    sheet = _Sheet()
    sheet.y += sheet.write(_MARGIN, f"{card.words.title} on one page", 20, weight="bold") + 3
    height = sheet.write(_MARGIN, HOW_TO_USE, _SIZE, _ROLLS)
    sheet.y += height - _SIZE * _LEADING
    sheet.spread(_ROLLS, [f"Your roll, by {card.words.size}"], _SIZE, color=_GREY)
    sheet.y += _SIZE * _LEADING + 4
    for title, lines in card_text.sections(card):
        sheet.bands.append((sheet.y, sheet.y + 15, _BAND))
        sheet.y += 2
        sheet.write(_MARGIN + 4, title, 9, weight="bold", color="white")
        sheet.spread(_ROLLS, card_text.headings(card), _SIZE, weight="bold", color="white")
        sheet.y += 13
        for place, line in enumerate(lines):
            _lay_out_rule(sheet, line, padding, is_striped=place % 2 == 1)
    sheet.y += 7
    for term, meaning in card_text.glossary(card).items():
        sheet.write(_MARGIN, term, _SMALL, weight="bold")
        sheet.y += sheet.write(_MARGIN + 68, meaning, _SMALL) + 1.5
    sheet.y += sheet.write(_MARGIN, card.words.footnote, _SMALL) + 7
    if (found := card_text.measured(card)) is None:
        note = "These rules have not been measured: try them with bluffkit match and exploit."
        sheet.y += sheet.write(_MARGIN, note, _SMALL, color=_GREY)
        return sheet
    sheet.bands.append((sheet.y, sheet.y + 12, _STRIPE))
    for place, (name, *cells) in enumerate(card_text.proof(found)):
        style: dict[str, Any] = {} if place else {"weight": "bold"}
        sheet.y += 1
        sheet.spread(_ACTION, cells, _SMALL, **style)
        sheet.y += sheet.write(_MARGIN + 4, name, _SMALL, **style) + 1.5
    sheet.y += sheet.write(_MARGIN + 4, card_text.proof_note(found), 6.8, color=_GREY)
    return sheet


def _lay_out_rule(sheet: _Sheet, line: Line, padding: float, is_striped: bool) -> None:
    top, sheet.y = sheet.y, sheet.y + padding
    sheet.write(_MARGIN + 9, str(line.number), _SIZE, color=_GREY, ha="center")
    is_sure = set(line.rolls) == {ALWAYS}
    sheet.spread(
        _ROLLS, ["any roll"] if is_sure else line.rolls, _SIZE, color=_GREY if is_sure else _INK
    )
    sheet.y += padding + max(
        sheet.write(_MARGIN + 21, line.condition or "If you can", _SIZE, _ACTION - 4),
        sheet.write(_ACTION, line.action, _SIZE, _ROLLS, weight="bold"),
    )
    if is_striped:
        sheet.bands.append((top, sheet.y, _STRIPE))
