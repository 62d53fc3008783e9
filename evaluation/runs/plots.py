"""Pictures of curves and round robins. They use no pyplot, so they need no display."""

import io
import itertools
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, NullLocator, PercentFormatter
from numpy.typing import NDArray

from bluffkit.evaluation.runs import curve, run_folder
from bluffkit.evaluation.runs.lettering import legible
from bluffkit.players.student.network import STUDENT_FILE
from bluffkit.runtime.errors import InputError, check_choice
from bluffkit.runtime.files import refusing_bad_paths, replacing

if TYPE_CHECKING:
    from bluffkit.evaluation.matches import RoundRobinResult

_FORMATS = (".png", ".svg", ".pdf")
_AXES = {
    "time": (curve.SECONDS, "Solve time (seconds)"),
    "iterations": (curve.ITERATIONS, "Iterations"),
    "rows": (curve.ROWS, "Rows in the table"),
}
_DASHES: Final = ("-", "--", ":", "-.")
_MARKERS = "os^Dv<>PX*p"  # more than there are colours or dashes, so that no two runs look alike
_STYLE: Any = {
    "text.parse_math": False,  # a run's name is text, whatever dollar signs it holds
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "savefig.dpi": 130,
}


class _Curve(NamedTuple):
    name: str
    rows: list[curve.Row]
    settings: run_folder.Settings
    seeds: Sequence["_Curve"] = ()  # if there are several under its name

    @property
    def up_to_table(self) -> "_Curve":
        """Without the rows after the one that the run's table is from."""
        counts = [row.get(curve.ITERATIONS) for row in self.rows]
        written = self.settings.table_iteration
        end = counts.index(written) + 1 if written and written in counts else None
        return self._replace(rows=self.rows[:end])

    def columns(self, *names: str) -> NDArray[np.float64]:
        """[name, row], for the rows that have them all."""
        cells = [[row.get(name) for name in names] for row in self.rows]
        return np.array([row for row in cells if None not in row], float).reshape(-1, len(names)).T

    @property
    def is_sampled(self) -> bool:
        return self.columns(*curve.DEVIATOR).size > 0

    @property
    def is_floor(self) -> bool:
        """Whether only a lower bound is known."""
        return self.is_sampled or self.columns(curve.UPPER).size == 0

    @property
    def bots(self) -> list[str]:
        names = dict.fromkeys(name for row in self.rows for name in row)
        return [
            name.removeprefix(curve.WIN_RATE) for name in names if name.startswith(curve.WIN_RATE)
        ]


@refusing_bad_paths()
def plot(
    runs: Sequence[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    *,
    x: str | None = None,
    labels: Sequence[str] = (),
    title: str | None = None,
) -> Path:
    """Overlay runs' folders or curve files, against "time", "iterations" or "rows".

    Runs that have one label are seeds of one setting, and are drawn as a band.
    """
    if x is not None:
        check_choice("x", x, _AXES)
    if isinstance(runs, str | os.PathLike):
        runs = [runs]
    if not runs:
        raise InputError("there is no run to plot")
    curves = [_read(Path(run)) for run in runs]
    names = [each.name for each in curves]
    if len(set(names)) < len(names):
        names = [os.fspath(run) for run in runs]
    labels = [labels] if isinstance(labels, str) else labels
    if len(labels) not in (0, 1, len(runs)):
        raise InputError(f"give one label for all of the {len(runs)} runs, or one for each")
    shared = (key for key, own in _AXES.items() if all(c.columns(own[0]).size for c in curves))
    column, label = _AXES[x or next(shared, "time")]
    for run, each in zip(runs, curves, strict=True):
        if not each.columns(column).size:
            raise InputError(f"{run} has no column {column} to plot against")
    (title, *names), fonts = legible([title or "", *(labels or names)])
    named = list(zip(itertools.cycle(names), curves, strict=False))
    groups = [[c._replace(name=n) for n, c in named if n == name] for name in dict.fromkeys(names)]
    curves = [own[0]._replace(seeds=own if len(own) > 1 else ()) for own in groups]
    bots = list(dict.fromkeys(bot for each in curves if not each.seeds for bot in each.bots))
    with drawing(Path(out), (8.5, 7 if bots else 4.6), fonts) as figure:
        panels = figure.subplots(
            2 if bots else 1, sharex=True, squeeze=False, height_ratios=(3, 2) if bots else None
        )[:, 0]
        _draw_exploitability(panels[0], curves, bots, column)
        if bots:
            _draw_win_rates(panels[1], curves, bots, column)
        panels[-1].set_xlabel(label)
        figure.suptitle(title)
        for panel in panels:
            panel.set_xscale("log")
            _number_log_axis(panel.xaxis)
            panel.grid(alpha=0.25)
    return Path(out)


@refusing_bad_paths()
def plot_round_robin(result: "RoundRobinResult", out: str | os.PathLike[str]) -> Path:
    """The matrix of win rates, coloured by how far each is from a fair share."""
    rates = np.array(result.win_rates, float)
    names = [
        name + " (cheats)" * cheats
        for name, cheats in zip(result.names, result.cheats, strict=True)
    ]
    names, fonts = legible(names)
    side = 2.5 + 0.7 * len(names)
    with drawing(Path(out), (side + 1, side), fonts) as figure:
        axes = figure.subplots()
        colours = TwoSlopeNorm(result.fair_share, 0, 1)
        axes.imshow(rates, cmap="RdBu", norm=colours)
        for (row, column), rate in np.ndenumerate(rates):
            if row != column:
                ink = "white" if abs(colours(rate) - 0.5) > 0.3 else "black"
                axes.text(column, row, f"{rate:.1%}", ha="center", va="center", color=ink)
        axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
        axes.set_yticks(range(len(names)), names)
        axes.set_title(
            f"The row's win rate against the column\n{result.games:,} matches each", fontsize=11
        )
        axes.spines[:].set_visible(False)
    return Path(out)


def check_picture_path(out: Path) -> None:
    check_choice("a picture's file name ending", out.suffix.lower(), _FORMATS)
    if not out.parent.is_dir() or out.is_dir():
        raise InputError(f"cannot write {out}: it must be a file in a folder that exists")


@contextmanager
def drawing(out: Path, size: tuple[float, float], fonts: Sequence[str] = ()) -> Iterator[Figure]:
    check_picture_path(out)
    with matplotlib.rc_context(_STYLE | ({"font.family": fonts} if fonts else {})):
        figure = Figure(size, layout="constrained")
        yield figure
        picture = io.BytesIO()  # the PDF writer hides a full disk behind an error of its own
        figure.savefig(picture, format=out.suffix.lower()[1:])
    with replacing(out) as draft:
        draft.write_bytes(picture.getvalue())


def _read(run: Path) -> _Curve:
    if run.is_file() and run.name != run_folder.CURVE_FILE:
        return _Curve(run.stem, curve.read_curve(run), run_folder.Settings())
    folder = run.parent if run.is_file() else run
    if not (folder / run_folder.CURVE_FILE).is_file():
        raise InputError(f"{run} is not a run's folder: it has no {run_folder.CURVE_FILE}")
    if (folder / STUDENT_FILE).is_file():
        raise InputError(f"{run} holds a student, whose curve is {folder / run_folder.PLOT_FILE}")
    rows = curve.read_curve(folder / run_folder.CURVE_FILE)
    return _Curve(folder.resolve().name, rows, run_folder.read_settings(folder))


def _number_log_axis(axis: Axis) -> None:
    """A short one may pass no power of ten, where the numbers usually go."""
    low, high = axis.get_view_interval()
    if high < 5 * low:
        axis.set_major_locator(MaxNLocator(5))
        axis.set_minor_locator(NullLocator())
    elif high < 100 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:,.12g}")
    axis.set_minor_formatter(NullFormatter())


def _draw_run(axes: Axes, each: _Curve, number: int, column: str) -> Iterator[tuple[Line2D, str]]:
    """Its lines, with their labels. The marker and the figure are those of its table."""
    style: Any = {"color": f"C{number}", "marker": _MARKERS[number % len(_MARKERS)]}
    written = each.up_to_table

    def draw(figure: str, dashes: str) -> Line2D:
        x, y = each.columns(column, figure)
        shown = (x > 0) & ((y > 0) | each.is_floor)
        marked = list(range(shown[: written.columns(column, figure).shape[1]].sum()))[-1:]
        return axes.plot(x[shown], y[shown], linestyle=dashes, markevery=marked, **style)[0]

    if each.seeds:
        yield _draw_seeds(axes, each, column, style)
    elif each.is_floor:
        line = _draw_deviator(axes, each, column, style) if each.is_sampled else None
        floor = written.rows[-1].get(curve.LOWER) or 0
        proved = f"{floor:.2g}, lower bound" if floor else "nothing proved"
        yield line or draw(curve.LOWER, "-"), f"{each.name}\n{proved}"
    else:
        last = [row for row in each.rows + written.rows if row.get(curve.UPPER) is not None][-1]
        kind = "exact" if last.get(curve.LOWER) == last[curve.UPPER] else "upper bound"
        yield draw(curve.UPPER, "-"), f"{each.name}\n{last[curve.UPPER]:.2g}, {kind}"
    if not each.seeds and (shortfalls := written.columns(curve.SHORTFALL)[0]).size:
        style["fillstyle"] = "none"
        yield draw(curve.SHORTFALL, ":"), f"{each.name}\n{shortfalls[-1]:.2g}, its shortfall"


def _draw_seeds(axes: Axes, each: _Curve, column: str, style: Any) -> tuple[Line2D, str]:
    """Their median, in a band from the least to the most, wherever they all have figures."""
    figure, kind = (curve.LOWER, "lower bounds") if each.is_floor else (curve.UPPER, "seeds")
    lines = [own[:, own[0] > 0] for own in (seed.columns(column, figure) for seed in each.seeds)]
    if not all(own.size for own in lines):
        raise InputError(f"the runs labelled {each.name} are not all measured in the same way")
    first, last = max(x.min() for x, _ in lines), min(x.max() for x, _ in lines)
    if first > last:
        raise InputError(f"the runs labelled {each.name} have no stretch of {column} in common")
    grid = np.unique(np.concatenate([x for x, _ in lines]).clip(first, last))
    figures = [np.interp(np.log(grid), np.log(np.sort(x)), y[x.argsort()]) for x, y in lines]
    low, middle, high = np.quantile(figures, (0, 0.5, 1), axis=0)
    (line,) = axes.plot(grid, middle, markevery=[len(grid) - 1], **style)
    axes.fill_between(grid, low, high, color=line.get_color(), alpha=0.2, lw=0)
    return line, f"{each.name}\n{middle[-1]:.2g}, median of {len(lines)} {kind}"


def _draw_exploitability(axes: Axes, curves: list[_Curve], bots: list[str], column: str) -> None:
    drawn = [
        key for number, each in enumerate(curves) for key in _draw_run(axes, each, number, column)
    ]
    lines, labels = [line for line, _ in drawn], [label for _, label in drawn]
    # Bots' figures belong to one game, so they are drawn only if every run is of it.
    if len({each.settings.game for each in curves}) == 1:
        known = dict(bounds for each in curves for bounds in each.settings.bot_bounds.items())
        for index, bot in enumerate(bots):
            if (bounds := known.get(bot)) and bounds.lower > 0:
                dashes = (index, (2, 2))
                lines.append(axes.axhline(bounds.lower, color=_bot_colour(index), lw=1, ls=dashes))
                floor = f"at least {np.floor(bounds.lower * 1000) / 1000:.3f}"
                labels.append(f"{bot}: {f'{bounds.lower:.3f}' if bounds.exact else floor}")
    if not any(np.size(line.get_ydata()) for line, _ in drawn):  # every figure is exactly 0
        axes.set(xlim=(0.1, 10), ylim=(1e-3, 1))
    if all(each.is_floor for each in curves):  # an attacker may well gain nothing
        axes.axhline(0, color="grey", lw=0.8)
        band = ", with its 95% band" * any(each.is_sampled and not each.seeds for each in curves)
        axes.set_title(f"What the attacker gains{band}", fontsize=10, loc="left")
    else:
        axes.set_yscale("log")
        _number_log_axis(axes.yaxis)
    axes.set_ylabel("Exploitability in the real game")
    axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1, 1))


def _draw_deviator(axes: Axes, each: _Curve, column: str, style: Any) -> Line2D:
    x, *rates, share = each.columns(column, *curve.DEVIATOR)
    # A win pays 1 more than a fair share does, or in a single round a loss 1 less.
    gain, low, high = ((rate - share) / np.maximum(share, 1 - share) for rate in rates)
    (line,) = axes.plot(x, gain, **style)
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.2, lw=0)
    return line


def _draw_win_rates(axes: Axes, curves: list[_Curve], bots: list[str], column: str) -> None:
    """A colour is a bot. A run keeps its marker from above, since one point shows no dashes."""
    keys = [(Line2D([], [], color=_bot_colour(index)), bot) for index, bot in enumerate(bots)]
    for number, each in enumerate(curves):
        style: Any = {
            "linestyle": _DASHES[number % len(_DASHES)],
            "marker": _MARKERS[number % len(_MARKERS)],
            "markersize": 4.5,
        }
        for index, bot in enumerate(bots):
            axes.plot(*each.columns(column, curve.WIN_RATE + bot), c=_bot_colour(index), **style)
            band = each.columns(column, curve.WIN_LOW + bot, curve.WIN_HIGH + bot)
            axes.fill_between(*band, color=_bot_colour(index), alpha=0.15, lw=0)
        if len(curves) > 1 and each.bots:
            keys.append((Line2D([], [], color="grey", **style), each.name))
    shares = {each.columns(curve.DEVIATOR[-1])[0, 0] for each in curves if each.is_sampled}
    for share in sorted(shares):
        line = axes.axhline(share, color="black", lw=0.8, ls="--")
        keys.append((line, f"a fair share, {share:.0%}"))
    axes.legend(*zip(*keys, strict=True), loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_ylim(0, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel("Matches won (95% band)")


def _bot_colour(index: int) -> tuple[float, float, float, float]:
    colours = matplotlib.colormaps["Dark2"], matplotlib.colormaps["Set1"]
    return colours[index // 8 % 2](index % 8)
