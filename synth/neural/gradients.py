"""The operations of arrays.py, as autograd primitives."""

from collections.abc import Sequence
from itertools import pairwise

import autograd.numpy as traced
import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval
from scipy.sparse import csc_array

from synth.neural.arrays import FLOAT, PLAIN, Array, Operations, Pointers


def _add_up(values: Array, pointers: Pointers) -> Array:
    """As a sparse product, which is many times faster than numpy's way once the matrix is made."""
    if "matrix" not in pointers.memo:
        count = len(pointers.rows)
        parts = (np.ones(count, FLOAT), pointers.rows, np.arange(count + 1))
        pointers.memo["matrix"] = csc_array(parts, shape=(pointers.size, count))
    return pointers.memo["matrix"] @ values


def _by_matrix(rows: Array, gradient: Array, bounds: Sequence[int]) -> Array:
    return np.stack([rows[start:end].T @ gradient[start:end] for start, end in pairwise(bounds)])


_tanh, _sigmoid, _fetch, _sum, _dot, _beside = map(
    primitive, (PLAIN.tanh, PLAIN.sigmoid, PLAIN.fetch, _add_up, PLAIN.dot_by_type, PLAIN.beside)
)
_relu, _softmax = primitive(PLAIN.relu), primitive(PLAIN.softmax)
defvjp(_relu, lambda y, x: lambda g: g * (y > 0))
defvjp(_softmax, lambda y, x: lambda g: y * (g - (g * y).sum(axis=1, keepdims=True)))
defvjp(_tanh, lambda y, x: lambda g: g * (1 - y * y))
defvjp(_sigmoid, lambda y, x: lambda g: g * (y - y * y))
defvjp(_fetch, lambda y, values, pointers: lambda g: _add_up(g, pointers))
defvjp(_sum, lambda y, values, pointers: lambda g: PLAIN.fetch(g, pointers))
defvjp(
    _dot,
    lambda y, rows, matrices, bounds: lambda g: PLAIN.dot_by_type(g, matrices.transpose(0, 2, 1), bounds),
    lambda y, rows, matrices, bounds: lambda g: _by_matrix(rows, g, bounds),
)
defvjp(
    _beside,
    lambda y, left, right: lambda g: g[:, : left.shape[1]],
    lambda y, left, right: lambda g: g[:, left.shape[1] :],
)

TRACED = Operations(
    tanh=_tanh,
    sigmoid=_sigmoid,
    relu=_relu,
    softmax=_softmax,
    exp=traced.exp,
    log=traced.log,
    beside=_beside,
    fetch=_fetch,
    add_up=_sum,
    dot_by_type=_dot,
    constant=getval,
)
