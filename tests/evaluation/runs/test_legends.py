import warnings
from types import SimpleNamespace

import pytest
from matplotlib.figure import Figure

import bluffkit
from bluffkit.evaluation.runs.lettering import legible

COLUMNS = "iterations,solve_seconds,exploitability_lower,exploitability_upper"


@pytest.fixture
def drawn(tmp_path, monkeypatch):
    """The panels of a plot of these curves, which is drawn with warnings as errors."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(
        Figure, "savefig", lambda figure, *a, **k: (figures.append(figure), save(figure, *a, **k))
    )

    def draw(curves):
        for name, text in curves.items():
            (tmp_path / f"{name}.csv").write_text(COLUMNS + text)
        with warnings.catch_warnings(action="error"):
            bluffkit.plot([tmp_path / f"{name}.csv" for name in curves], tmp_path / "plot.png")
        return figures[-1].axes

    return draw


def keys(panel):
    legend = panel.get_legend()
    return dict(zip((text.get_text() for text in legend.texts), legend.legend_handles, strict=True))


def test_an_overlays_legend_tells_each_run_from_the_others_in_both_panels(drawn):
    curves = {f"run{n}": f",win_rate_fool\n9,1,0.25,0.25,0.{n}" for n in range(1, 6)}
    above, below = drawn({"unscored": "\n9,1,0,0.5", "floor": "\n9,1,0.125,"} | curves)
    assert list(keys(above))[:3] == [
        "unscored\n0.5, upper bound",
        "floor\n0.12, lower bound",
        "run1\n0.25, exact",
    ]
    assert list(keys(below)) == ["fool", *curves]
    rates = {line.get_marker(): list(line.get_ydata()) for line in below.lines}
    for n, name in enumerate(curves, 1):
        marker = keys(below)[name].get_marker()
        assert marker == keys(above)[f"{name}\n0.25, exact"].get_marker()
        assert rates[marker] == [n / 10]


@pytest.mark.parametrize("last", [0.681, 0.15])
def test_a_curve_that_passes_no_power_of_ten_has_numbers_on_both_axes(drawn, last):
    (panel,) = drawn({"counter": f"\n20,0.2,0.68,0.68\n30,0.3,{last},{last}"})
    for axis in panel.xaxis, panel.yaxis:
        low, high = axis.get_view_interval()
        numbers = {float(label.get_text()) for label in axis.get_ticklabels()}
        assert sum(low <= number <= high for number in numbers) >= 2


def test_a_name_in_any_script_is_drawn_without_a_warning(drawn, tmp_path):
    (panel,) = drawn({"日本語": ",shortfall\n9,1,0.5,0.5,0.01"})
    name = legible(["日本語"])[0][0]
    assert name in ("日本語", r"\u65e5\u672c\u8a9e")
    assert list(keys(panel)) == [f"{name}\n0.5, exact", f"{name}\n0.01, its shortfall"]
    league = SimpleNamespace(
        names=["日本語", "b"], cheats=[0, 0], win_rates=[[0, 1], [0, 0]], fair_share=0.5, games=2
    )
    with warnings.catch_warnings(action="error"):
        bluffkit.plot_round_robin(league, tmp_path / "league.png")


def test_a_letter_that_the_usual_font_lacks_is_borrowed():
    names, fonts = legible(["é \N{SCRIPT SMALL G}"])  # matplotlib's STIX fonts have the second
    assert (names, len(fonts)) == (["é \N{SCRIPT SMALL G}"], 2)
