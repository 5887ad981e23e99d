"""Minimises ½ b′Hb − t′b + w‖b‖₁, for each column t of a matrix of targets."""

import numpy as np

from hazardlab.core.arrays import Floats

_MANY = 40  # problems that share H: from here on, gradient steps beat solving equations
_MAX_GRADIENT_STEPS = 200
_SLACK = 1e-10  # of w: keeps rounding from moving a coefficient in and out for ever


def minimise(hessian: Floats, target: Floats, weight: float, start: Floats, rough: float) -> Floats:
    """`hessian` is one matrix for all, or a stack with one for each.

    The answer is exact, unless many problems share a matrix. Then it may be off by `rough`, in the
    norm that the matrix gives.
    """
    if hessian.ndim == 2 and target.shape[1] >= _MANY:
        start, settled = _gradient_steps(hessian, target, weight, start, rough)
        if settled:
            return start
    stack = np.broadcast_to(hessian, (target.shape[1], *hessian.shape[-2:]))
    return _active_set(stack, target.T, weight, start.T).T


def _gradient_steps(
    hessian: Floats, target: Floats, weight: float, start: Floats, rough: float
) -> tuple[Floats, bool]:
    """Nesterov's proximal gradient method, on the problem scaled to a unit diagonal."""
    unit = np.sqrt(hessian.diagonal())[:, None]
    scaled = hessian / unit / unit.T
    lowest, highest = np.linalg.eigvalsh(scaled)[[0, -1]]
    ease = np.sqrt(max(lowest / highest, 1e-12))
    momentum = (1 - ease) / (1 + ease)
    descent, pull = np.eye(len(unit)) - scaled / highest, target / unit / highest
    threshold = np.broadcast_to(weight / unit / highest, start.shape).copy()
    floor = -threshold
    ahead = coef = start * unit
    for _ in range(_MAX_GRADIENT_STEPS):
        moved = descent @ ahead + pull
        moved -= np.maximum(np.minimum(moved, threshold), floor)
        if np.abs(moved - ahead).max() < rough * ease:
            return moved / unit, True
        ahead, coef = moved + momentum * (moved - coef), moved
    return coef / unit, False


def _active_set(hessian: Floats, target: Floats, weight: float, start: Floats) -> Floats:
    """Guess the signs, solve for the coefficients, and amend the guess. Each row is a problem."""
    result, coef, sign = start.copy(), start, np.sign(start)
    rows, identity = np.arange(len(start)), np.eye(start.shape[1])
    for _ in range(20 * (len(identity) + 1)):
        free = sign != 0
        system = np.where(free[:, :, None] & free[:, None, :], hessian, identity)
        best = np.linalg.solve(system, ((target - weight * sign) * free)[..., None])
        pull = target - (hessian @ best)[..., 0]
        best = best[..., 0]
        crossing = best * sign < 0
        entering = ~free & (np.abs(pull) > weight * (1 + _SLACK))
        result[rows] = best
        unfinished = (crossing | entering).any(axis=1)
        if not unfinished.any():
            break
        # Stop where the first coefficient reaches 0, and drop it. If none does, add more.
        share = np.divide(coef, coef - best, out=np.ones_like(coef), where=crossing)
        step = share.min(axis=1, keepdims=True)
        leaving = crossing & (share == step)
        coef = np.where(leaving, 0, coef + step * (best - coef))
        entering &= ~crossing.any(axis=1, keepdims=True)
        sign = np.where(entering, np.sign(pull), sign * ~leaving)
        rows, coef, sign, hessian, target = (
            values[unfinished] for values in (rows, coef, sign, hessian, target)
        )
    return result
