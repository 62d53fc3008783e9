import pytest

import bluffkit
from bluffkit import InputError
from bluffkit.evaluation.runs.curve import read_curve

CLEAN = "iterations,solve_seconds,exploitability_upper\n10,0.5,0.25\n2000,1.5,1e-05\n"


@pytest.mark.parametrize(
    ("ending", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
@pytest.mark.parametrize("x", ["time", "iterations"])
@pytest.mark.slow
def test_runs_are_overlaid_in_each_format(solve, tmp_path, ending, start, x):
    runs = [solve(name).table.parent for name in ("kuhn_poker", "dice(dice=1)")]
    assert bluffkit.plot(runs, tmp_path / f"plot.{ending}", x=x).read_bytes().startswith(start)


def test_a_plot_names_its_runs_and_bots_as_plain_text(tmp_path):
    folder = tmp_path / r"_$\frac{$"
    bluffkit.solve("dice(dice=1)", out=folder)
    drawn = bluffkit.plot([folder], tmp_path / "plot.svg").read_text()
    assert r"_$\frac{$" in drawn
    assert "sailor: 0." in drawn
    assert "Matches won" in drawn


def test_a_round_robin_is_drawn_with_its_cheats_marked(tmp_path):
    result = bluffkit.round_robin("dice(players=3)", ["fool", "sailor", "captain"], games=300)
    assert "captain (cheats)" in bluffkit.plot_round_robin(result, tmp_path / "a.svg").read_text()


def test_bad_arguments_are_refused(solve, tmp_path):
    run = solve("kuhn_poker").table.parent
    for runs, out, reason in [
        ([run], "plot.gif", ".png, .svg or .pdf"),
        ([run], "nowhere/plot.png", "folder that exists"),
        ([tmp_path], "plot.png", "has no curve.csv"),
    ]:
        with pytest.raises(InputError, match=reason):
            bluffkit.plot(runs, tmp_path / out)


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(",", ";").replace(".", ",").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        b"My iterations\n\n" + CLEAN.upper().replace("\n", "\n,,\n").encode(),
    ],
)
def test_a_curve_that_a_spreadsheet_saved_reads_the_same(tmp_path, saved):
    (tmp_path / "clean.csv").write_text(CLEAN)
    (tmp_path / "saved.csv").write_bytes(saved)
    assert read_curve(tmp_path / "saved.csv") == read_curve(tmp_path / "clean.csv")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not a curve"),
        (CLEAN.replace("0.25", "nan"), "line 2: exploitability_upper"),
        (CLEAN.replace("2000", '"2,000"'), "line 3: iterations"),
    ],
)
def test_a_bad_curve_is_refused_with_its_line(tmp_path, text, reason):
    (tmp_path / "curve.csv").write_text(text)
    with pytest.raises(InputError, match=reason):
        read_curve(tmp_path / "curve.csv")


def write_curves(folder, *last_figures):
    for number, figure in enumerate(last_figures):
        text = f"Iterations,Exploitability\n10,0.5\n1000,{figure}\n"
        (folder / f"{number}.csv").write_text(text)
        yield folder / f"{number}.csv"


def test_files_with_one_label_are_a_band_around_their_median(tmp_path):
    files, labels = list(write_curves(tmp_path, 0.01, 0.09, 0.02, 0.3)), [*["ours"] * 3, "theirs"]
    drawn = bluffkit.plot(files, tmp_path / "a.svg", labels=labels, title="Cost in $").read_text()
    for words in ("Cost in $", "ours", "0.02, median of 3 seeds", "0.3, exact", "Iterations"):
        assert words in drawn


def test_a_plot_that_cannot_be_drawn_as_asked_says_why(tmp_path):
    files = list(write_curves(tmp_path, 0.1, 0.2, 0.3))
    for options, reason in [({"labels": ["a", "b"]}, "one for each"), ({"x": "rows"}, "no column")]:
        with pytest.raises(InputError, match=reason):
            bluffkit.plot(files, tmp_path / "a.png", **options)
    assert not (tmp_path / "a.png").exists()
