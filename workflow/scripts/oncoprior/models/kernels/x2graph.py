"""CPU kernels that aggregate, normalise, activate and reduce node states without storing them.

`x2graph/hidden.py` says what each computes, in torch. Widths are multiples of LANES, and outputs start at zero.
"""

from typing import Any, NamedTuple

import numpy as np

from oncoprior.models.kernels.simd import LANES, add_to, inlined, kernel, load, repeat, span, total, where_positive

MOMENTS, DENSE, POOL, PROJECT = range(4)
_GEN_EPSILON = 1e-7  # what PyG's GENConv adds to each message


class Layout(NamedTuple):
    first_node: np.ndarray
    first_arc: np.ndarray
    source: np.ndarray
    row: np.ndarray
    value: np.ndarray


class Terms(NamedTuple):
    """What has a gradient. An empty gradient array means that it is not wanted."""

    weight: np.ndarray
    table: np.ndarray
    direction: np.ndarray
    scale: np.ndarray
    shift: np.ndarray
    slope: np.ndarray
    operand: np.ndarray


@inlined
def _decay(x: Any) -> Any:
    """exp(-x) for x >= 0, within 1e-6: a Taylor series of exp(-x / 8), squared three times."""
    y = where_positive(x - 20, 20, x) * 0.125
    series = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720 + y * (1 / 5040)))))))
    square = series * series
    fourth = square * square
    return 1 / (fourth * fourth)


@inlined
def _activate(x: Any, gelu: bool, slope: float) -> Any:
    """The activation and its derivative."""
    if not gelu:
        derivative = where_positive(x, 1, slope)
        return x * derivative, derivative
    # The normal distribution's tail by Abramowitz and Stegun's formula 26.2.17, within 1e-7.
    density = 0.3989422804 * _decay(0.5 * x * x)
    t = 1 / (1 + 0.2316419 * where_positive(x, x, 0 - x))
    tail = density * t * (0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))))
    below = where_positive(x, 1 - tail, tail)
    return x * below, below + x * density


@inlined
def _message(layout: Layout, terms: Terms, node: int, arc: int, channel: int) -> Any:
    kinds = len(terms.direction)
    kind = kinds - 1 if arc == layout.first_arc[node] else 0
    source = np.uint32(layout.source[arc])
    row, value = layout.row[source] * kinds + kind, layout.value[source, np.uint32(kind)]
    return load(terms.table, row, channel) + value * load(terms.direction, kind, channel), row, kind, value


@inlined
def _aggregate(layout: Layout, terms: Terms, node: int, channel: int) -> Any:
    state = repeat(0)
    for arc in span(layout.first_arc, node):
        state = state + terms.weight[arc] * _message(layout, terms, node, arc, channel)[0]
    return state


@kernel
def first_states(layout: Layout, terms: Terms, out: np.ndarray) -> None:
    for patient, node in enumerate(layout.first_node[:-1]):
        if node < layout.first_node[patient + 1]:
            for channel in range(0, terms.table.shape[1], LANES):
                add_to(out, patient, channel, _aggregate(layout, terms, node, channel))


@kernel
def reduce_states(layout: Layout, terms: Terms, gelu: bool, mode: int, out: np.ndarray) -> None:
    operand, slope, heads = terms.operand, terms.slope[0, 0], terms.operand.shape[int(mode == POOL)]
    for patient in range(len(layout.first_node) - 1):
        for node in span(layout.first_node, patient):
            for channel in range(0, terms.table.shape[1], LANES):
                state = _aggregate(layout, terms, node, channel)
                if mode == MOMENTS:
                    shifted = state + load(terms.shift, patient, channel)
                    add_to(out, 2 * patient, channel, shifted)
                    add_to(out, 2 * patient + 1, channel, shifted * shifted)
                    continue
                normalised = state * load(terms.scale, patient, channel) + load(terms.shift, patient, channel)
                active = _activate(normalised, gelu, slope)[0]
                if mode == DENSE:
                    add_to(out, node, channel, active)
                elif mode == POOL:
                    for head in range(heads):
                        add_to(out, patient * heads + head, channel, operand[node, head] * active)
                else:
                    for head in range(heads):
                        out[node, head] += total(active * load(operand, head, channel))


@kernel
def reduce_states_backward(layout: Layout, terms: Terms, gelu: bool, mode: int, above: np.ndarray, into: Terms) -> None:
    operand, slope, heads = terms.operand, terms.slope[0, 0], terms.operand.shape[int(mode == POOL)]
    for patient in range(len(layout.first_node) - 1):
        for node in span(layout.first_node, patient):
            for channel in range(0, terms.table.shape[1], LANES):
                state = _aggregate(layout, terms, node, channel)
                if mode == MOMENTS:
                    shifted = state + load(terms.shift, patient, channel)
                    gradient = load(above, 2 * patient, channel) + 2 * shifted * load(above, 2 * patient + 1, channel)
                else:
                    scale = load(terms.scale, patient, channel)
                    normalised = state * scale + load(terms.shift, patient, channel)
                    active, derivative = _activate(normalised, gelu, slope)
                    gradient = load(above, node, channel) if mode == DENSE else repeat(0)
                    for head in range(heads):
                        if mode == POOL:
                            pooled = load(above, patient * heads + head, channel)
                            gradient = gradient + operand[node, head] * pooled
                            if len(into.operand):
                                into.operand[node, head] += total(active * pooled)
                        else:
                            gradient = gradient + above[node, head] * load(operand, head, channel)
                            if len(into.operand):
                                add_to(into.operand, head, channel, above[node, head] * active)
                    if len(into.slope):
                        add_to(into.slope, patient, channel, gradient * where_positive(normalised, 0, normalised))
                    gradient = gradient * derivative
                    add_to(into.shift, patient, channel, gradient)
                    add_to(into.scale, patient, channel, gradient * state)
                    gradient = gradient * scale
                for arc in span(layout.first_arc, node):
                    message, row, kind, value = _message(layout, terms, node, arc, channel)
                    if len(into.weight):
                        into.weight[arc] += total(gradient * message)
                    if len(into.table):
                        add_to(into.table, row, channel, terms.weight[arc] * gradient)
                    if len(into.direction):
                        add_to(into.direction, kind, channel, terms.weight[arc] * value * gradient)


@inlined
def _softmax(first_arc: np.ndarray, source: np.ndarray, states: np.ndarray, node: int, channel: int) -> Any:
    """Over the neighbours' rectified states: the largest, the softmax's denominator, and the weighted mean."""
    top, denominator, numerator = repeat(0), repeat(1e-16), repeat(0)
    for arc in range(first_arc[node] + 1, first_arc[node + 1]):
        state = load(states, source[arc], channel)
        top = where_positive(state - top, state, top)
    for arc in range(first_arc[node] + 1, first_arc[node + 1]):
        message = _activate(load(states, source[arc], channel), False, 0)[0]
        weight = _decay(top - message)
        denominator, numerator = denominator + weight, numerator + weight * (message + _GEN_EPSILON)
    return top, denominator, numerator / denominator


@kernel
def add_softmax(first_arc: np.ndarray, source: np.ndarray, states: np.ndarray, out: np.ndarray) -> None:
    for node in range(len(states)):
        for channel in range(0, states.shape[1], LANES):
            mean = _softmax(first_arc, source, states, node, channel)[2]
            add_to(out, node, channel, load(states, node, channel) + mean)


@kernel
def add_softmax_backward(
    first_arc: np.ndarray, source: np.ndarray, states: np.ndarray, above: np.ndarray, out: np.ndarray
) -> None:
    for node in range(len(states)):
        for channel in range(0, states.shape[1], LANES):
            top, denominator, mean = _softmax(first_arc, source, states, node, channel)
            gradient = load(above, node, channel)
            add_to(out, node, channel, gradient)
            for arc in range(first_arc[node] + 1, first_arc[node + 1]):
                message, passes = _activate(load(states, source[arc], channel), False, 0)
                weight = _decay(top - message) / denominator
                add_to(out, source[arc], channel, gradient * passes * weight * (1 + message - mean))


@kernel
def add_rows(into: np.ndarray, taken: np.ndarray, weight: np.ndarray, table: np.ndarray, out: np.ndarray) -> None:
    for entry in range(len(weight)):
        target, source, factor = np.uint32(into[entry]), np.uint32(taken[entry]), weight[entry]
        for column in range(table.shape[1]):
            out[target, column] += factor * table[source, column]
