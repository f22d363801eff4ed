"""CPU kernels for GINCCo's whole network, which never store the complexes' activities.

`FirstLayer.logits` says what they compute, in torch. Rows lie along the last axis, padded to a multiple of LANES.
"""

from typing import Any, NamedTuple

import numpy as np

from oncoprior.models.kernels.simd import (
    LANES,
    add_to,
    inlined,
    kernel,
    load,
    repeat,
    span,
    store,
    total,
    where_positive,
)


class Batch(NamedTuple):
    starts: np.ndarray  # of each unit's members, for networks x the widest network's units
    members: np.ndarray
    inputs: np.ndarray  # genes x rows
    kept: np.ndarray  # dropout's factors, slots x rows, which the units take in turn


class Terms(NamedTuple):
    weight: np.ndarray
    bias: np.ndarray  # networks x units
    head: np.ndarray  # networks x classes x units


@kernel
def transpose(rows: np.ndarray, slots: np.ndarray, kept: np.ndarray, inputs: np.ndarray) -> None:
    """Rows x genes to genes x rows, each gene times its slot of `kept`."""
    for first in range(0, len(inputs), LANES):
        genes = range(np.uint64(first), np.uint64(min(first + LANES, len(inputs))))
        for row in range(len(rows)):
            for gene in genes:
                inputs[gene, row] = rows[row, gene]
        for gene in genes:
            for row in range(0, inputs.shape[1], LANES):
                store(inputs, gene, row, load(inputs, gene, row) * load(kept, slots[gene], row))


@inlined
def _activate(batch: Batch, terms: Terms, network: int, unit: int, row: int) -> Any:
    """A unit's activity less its activity at rest, and the derivative."""
    bias = terms.bias[network, unit]
    state = repeat(bias)
    for entry in span(batch.starts, network * terms.bias.shape[1] + unit):
        state = state + terms.weight[entry] * load(batch.inputs, batch.members[entry], row)
    slope = where_positive(state, load(batch.kept, np.uint32(unit) % np.uint32(len(batch.kept)), row), 0)
    return state * slope - max(bias, np.float32(0)), slope


@inlined
def _is_padding(batch: Batch, unit: int) -> bool:
    return batch.starts[unit] == batch.starts[unit + 1]


@kernel
def forward(batch: Batch, terms: Terms, logits: np.ndarray) -> None:
    """Adds to `logits`, (networks x classes) x rows."""
    networks, classes, units = terms.head.shape
    for network in range(networks):
        for unit in range(units):
            if _is_padding(batch, network * units + unit):
                continue
            for row in range(0, batch.inputs.shape[1], LANES):
                activity = _activate(batch, terms, network, unit, row)[0]
                for label in range(classes):
                    add_to(logits, network * classes + label, row, terms.head[network, label, unit] * activity)


@kernel
def backward(batch: Batch, terms: Terms, scratch: np.ndarray, above: np.ndarray, into: Terms) -> None:
    """`scratch`, 2 x rows, holds one unit's activities and the gradient of its sums."""
    networks, classes, units = terms.head.shape
    for network in range(networks):
        for unit in range(units):
            if _is_padding(batch, network * units + unit):
                continue
            of_bias, is_on = repeat(0), np.float32(terms.bias[network, unit] > 0)
            for row in range(0, batch.inputs.shape[1], LANES):
                activity, slope = _activate(batch, terms, network, unit, row)
                gradient = repeat(0)
                for label in range(classes):
                    gradient = gradient + terms.head[network, label, unit] * load(above, network * classes + label, row)
                store(scratch, 0, row, activity)
                store(scratch, 1, row, gradient * slope)
                of_bias = of_bias + gradient * (slope - is_on)
            into.bias[network, unit] = total(of_bias)
            for label in range(classes):
                into.head[network, label, unit] = _dot(scratch, 0, above, network * classes + label)
            for entry in span(batch.starts, network * units + unit):
                into.weight[entry] = _dot(scratch, 1, batch.inputs, batch.members[entry])


@inlined
def _dot(left: np.ndarray, left_row: int, right: np.ndarray, right_row: int) -> Any:
    products = repeat(0)
    for column in range(0, left.shape[1], LANES):
        products = products + load(left, left_row, column) * load(right, right_row, column)
    return total(products)
