"""Integrals from 0, for whole arrays of upper limits at once."""

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)


def log_spaced(end: ArrayLike, *, depth: float = 25, panels: int = 36) -> tuple[Floats, Floats]:
    """Nodes and weights on (0, end), along a new first axis.

    They are even in log scale, as selection can be over in an instant, and reach down to e^−depth
    of `end` or of 1, whichever is less.
    """
    top = np.log(floats(end))
    width = (depth + np.maximum(top, 0)) / panels
    column = (-1, *(1,) * top.ndim)
    below = (np.arange(panels)[:, None] + (_NODES + 1) / 2).reshape(column)
    nodes = np.exp(top - width * below)
    return nodes, nodes * width * np.tile(_WEIGHTS / 2, panels).reshape(column)
