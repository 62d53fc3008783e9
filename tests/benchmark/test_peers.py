from unittest import mock

from bluffkit.benchmark import peers
from bluffkit.solvers.sequence_form import profile


def test_each_timed_exploitability_is_really_computed(monkeypatch):
    def three_calls(work):
        with mock.patch.object(profile, "measure", wraps=profile.measure) as measure:
            for _ in range(3):
                work()
        return measure.call_count, 3

    monkeypatch.setattr(peers, "_SPAN", 1e-9)
    monkeypatch.setattr(peers, "seconds_each", three_calls)
    assert peers.time_ours("kuhn_poker", 2).exploitability == 3
