"""A counter from which threads inside a kernel take their next piece of work."""

from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic
from numpy.typing import NDArray


def new_tickets() -> NDArray[np.int64]:
    return np.zeros(1, np.int64)


def _type_next_ticket(_: Any, tickets: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        counter = context.make_array(tickets)(context, builder, values[0]).data
        return builder.atomic_rmw("add", counter, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(tickets), generate


next_ticket = intrinsic(_type_next_ticket)  # next_ticket(tickets): 0, 1, 2... each given once
