"""The linear algebra behind the ELM: products, principal axes and ridge regression."""

from collections.abc import Callable, Iterator

import numpy as np

from kinetrace.core.jit import kernel

_FEW_ROWS = 8
_CHUNK_ROWS = 4096
_AXES_SAMPLE_ROWS = 12_000
# As shares of a hidden vector's mean squared length.
_PENALTIES = (0.003, 0.03, 0.3, 3.0)
_UNTESTED_PENALTY = 0.03


def product(rows: np.ndarray, weights: np.ndarray, biases: np.ndarray | None = None) -> np.ndarray:
    """`rows @ weights.T + biases` in float32. Weights in Fortran's order are the quickest.

    A live frame's few rows must not wake BLAS's threads.
    """
    rows = np.ascontiguousarray(rows, np.float32)
    biases = np.zeros(len(weights), np.float32) if biases is None else biases
    if (*biases.shape, *rows.shape[1:]) != weights.shape:
        raise ValueError(f"rows of {rows.shape[1:]} do not fit weights of {weights.shape[1:]}")
    if len(rows) <= _FEW_ROWS:
        return _few_rows_product(rows, np.ascontiguousarray(weights.T), biases)
    sums = rows @ weights.astype(np.float32, copy=False).T
    sums += biases
    return sums


@kernel
def _few_rows_product(rows: np.ndarray, by_input: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """Reading the weights takes most of the time, and half of the inputs are zero."""
    used, count = np.empty(rows.shape[1] + 8, np.uint32), 0
    inputs = np.zeros((len(rows), rows.shape[1] + 8), np.float32)
    for n in range(rows.shape[1]):
        is_used = False
        for i in range(len(rows)):
            inputs[i, count] = rows[i, n]
            is_used |= rows[i, n] != 0
        used[count] = n
        count += is_used
    used[count:] = 0
    sums = np.empty((len(rows), len(biases)), np.float32)
    for i in range(len(rows)):
        for j in range(len(biases)):
            sums[i, j] = biases[j]
    # Eight inputs at a time, so that the sums are seldom stored.
    for n in range(0, count, 8):
        w0, w1, w2 = by_input[used[n]], by_input[used[n + 1]], by_input[used[n + 2]]
        w3, w4, w5 = by_input[used[n + 3]], by_input[used[n + 4]], by_input[used[n + 5]]
        w6, w7 = by_input[used[n + 6]], by_input[used[n + 7]]
        for i in range(len(rows)):
            x, row_sums = inputs[i, n:], sums[i]
            x0, x1, x2, x3, x4, x5, x6, x7 = x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]
            for j in range(len(row_sums)):
                first = x0 * w0[j] + x1 * w1[j] + x2 * w2[j] + x3 * w3[j]
                row_sums[j] += first + x4 * w4[j] + x5 * w5[j] + x6 * w6[j] + x7 * w7[j]
    return sums


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Scaled to a length of 1 along the last axis. Zeros stay zeros."""
    return rows / np.maximum(np.sqrt(np.square(rows).sum(axis=-1, keepdims=True)), 1e-12)


def chunks(indices: np.ndarray) -> Iterator[np.ndarray]:
    """Batches small enough that their hidden layer fits in memory."""
    for first in range(0, len(indices), _CHUNK_ROWS):
        yield indices[first : first + _CHUNK_ROWS]


def principal_axes(
    features: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and up to `count` axes (as rows) that carry the data to a mean squared length of 1.

    The axes are half whitened: fully, the faint ones add noise; not at all, the few strong ones,
    which mostly tell large movements from small, drown the rest.
    """
    from scipy.linalg import eigh, qr

    sample = features[rng.permutation(len(features))[:_AXES_SAMPLE_ROWS]].astype(np.float32)
    mean = sample.mean(axis=0)
    sample -= mean
    # Randomised subspace iteration (Halko et al. 2011).
    basis = sample[: count + 32].T
    basis = qr(sample.T @ (sample @ basis), mode="economic", check_finite=False)[0]
    reduced = sample @ basis
    variances, turn = eigh((reduced.T @ reduced).astype(np.float64) / len(sample))
    # An eigenvector's sign is up to rounding, and would differ from one processor to the next.
    turn *= np.where(reduced[0] @ turn < 0, -1, 1)
    variances = np.maximum(variances[-count:], 1e-5 * variances[-1] + 1e-8)
    scales = variances**-0.25 / np.sqrt(np.sqrt(variances).sum())
    return mean, np.ascontiguousarray((basis @ (turn[:, -count:] * scales)).T, np.float32)


def ridge(
    hidden: Callable[[np.ndarray], np.ndarray],
    width: int,
    targets: np.ndarray,
    held_out: np.ndarray,
) -> tuple[np.ndarray, float]:
    """Tikhonov-regularised least squares: (outputs, width) weights, and the penalty that was used.

    `hidden` gives the float32 design matrix for row indices. The penalty is the one that predicts
    the rows marked `held_out` best from the others; then all rows are fitted.
    """
    kept, tried = np.flatnonzero(~held_out), np.flatnonzero(held_out)
    order = np.concatenate([kept, tried])
    if len(order) <= width:
        # Fewer samples than nodes: the dual form is the smaller system.
        design, wanted, n = hidden(order), targets[order], len(kept)
        gram = design @ design.T
        unit = float(np.trace(gram)) / len(order)

        def error(penalty: float) -> float:
            predicted = gram[n:, :n] @ solve_ridge(gram[:n, :n], wanted[:n], penalty)
            return float(np.square(predicted - wanted[n:]).sum())

        penalty = _best_penalty(error, unit, len(tried))
        return solve_ridge(gram, wanted, penalty).T @ design, penalty

    gram, sums = _normal_equations(hidden, width, targets, kept)
    if not len(tried):
        penalty = _UNTESTED_PENALTY * float(np.trace(gram)) / len(order)
        return solve_ridge(gram, sums, penalty).T, penalty
    tried_gram, tried_sums = _normal_equations(hidden, width, targets, tried)
    unit = float(np.trace(gram) + np.trace(tried_gram)) / len(order)

    def error_less_a_constant(penalty: float) -> float:
        weights = solve_ridge(gram, sums, penalty)
        return float((weights * (tried_gram @ weights - 2 * tried_sums)).sum())

    penalty = _best_penalty(error_less_a_constant, unit, len(tried))
    gram += tried_gram
    return solve_ridge(gram, sums + tried_sums, penalty).T, penalty


def _best_penalty(error: Callable[[float], float], unit: float, held_out_rows: int) -> float:
    """Walk down from the strongest penalty for as long as that helps."""
    if not held_out_rows:
        return _UNTESTED_PENALTY * unit
    best, lowest = 0.0, np.inf
    for share in reversed(_PENALTIES):
        if (found := error(share * unit)) >= lowest:
            break
        best, lowest = share * unit, found
    return best


def _normal_equations(
    hidden: Callable[[np.ndarray], np.ndarray], width: int, targets: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    gram, part = np.zeros((2, width, width), np.float32)
    sums = np.zeros((width, targets.shape[1]), np.float32)
    for chunk in chunks(rows):
        design = hidden(chunk)
        gram += np.matmul(design.T, design, out=part)
        sums += (targets[chunk].T @ design).T
    return gram, sums


def solve_ridge(gram: np.ndarray, right: np.ndarray, penalty: float) -> np.ndarray:
    from scipy.linalg import cho_factor, cho_solve

    system = gram.copy()
    # Rounding in float32 must not make the system indefinite.
    system.flat[:: len(system) + 1] += max(penalty, 2e-7 * float(np.trace(gram)))
    factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
    return cho_solve(factor, right, check_finite=False)
