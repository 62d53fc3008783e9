import numpy as np
import pytest
from tuning.naive import Pool, train_naive

from bluffkit.runtime.networks.panels import to_panels
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.search.naive import new_naive_network


def share_won(layers):
    pool = Pool(3, seed=99)
    results = np.concatenate([pool.practise(to_panels(layers)).result for _ in range(8)])
    return 3 * results[results >= 0].mean()


@pytest.mark.slow
@pytest.mark.thorough
def test_a_little_training_turns_losing_to_the_bots_into_beating_them():
    assert share_won(new_naive_network(0)) < 0.7
    assert share_won(train_naive(90, Workers(1), silent)) > 1
