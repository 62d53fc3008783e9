"""Make names legible in a picture, whatever script they are in."""

from collections.abc import Sequence
from contextlib import suppress

import matplotlib
from matplotlib import font_manager


def legible(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names, with numbers for the letters that no installed font has; and the fonts to use."""
    families = list(matplotlib.rcParams["font.family"])
    lacking = {letter for name in names for letter in name if not letter.isascii()}
    lacking -= _letters_in(font_manager.findfont(font_manager.FontProperties()), lacking)
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.name):
        # The font called Last Resort has a box for every letter.
        if lacking and (font.style, font.weight) == ("normal", 400) and "Last" not in font.name:
            found = _letters_in(font.fname, lacking)
            families += [font.name] * bool(found)
            lacking -= found
    numbers = {ord(letter): ascii(letter)[1:-1] for letter in lacking}
    return [name.translate(numbers) for name in names], families


def _letters_in(font_file: str, letters: set[str]) -> set[str]:
    with suppress(OSError, RuntimeError):  # it has gone since matplotlib listed it
        font = font_manager.get_font(font_file)
        return {letter for letter in letters if font.get_char_index(ord(letter))}
    return set()
