import numpy as np

from bluffkit.solvers.monte_carlo import memory
from bluffkit.solvers.monte_carlo.memory import ROOT


def test_a_row_that_two_threads_both_made_keeps_its_learning_and_its_subtree():
    own = memory.new_memory(np.zeros((0, 3), np.int64), 2)
    # Rows 1 and 2 are the same, and it was row 2 that went on to be used.
    own.origin[1:5] = [ROOT << 32 | 7, ROOT << 32 | 7, 2 << 32 | 3, 3 << 32 | 5]
    own.mass[1:5], own.average[2, 1], own.regret[2, 2] = [1, 50, 20, 10], 9, 4
    memory.enter_rows(own, 5)
    assert memory.entered_rows(own).tolist() == [1, 3, 4]
    assert (own.origin[[3, 4]] >> 32).tolist() == [1, 3]
    assert (own.mass[1], own.average[1, 1], own.regret[1, 2]) == (50, 9, 4)
