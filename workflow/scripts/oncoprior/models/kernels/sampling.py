"""Draws a batch of graphs, with the same result as `x2graph.building.build_with_torch`."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from oncoprior.jit import compiled


class EdgeList(NamedTuple):
    """Tensors, or arrays inside numba."""

    edges: Any  # 3 x edges: source, target and position in the network
    first_leaving: Any  # genes + 1: where each source's edges start in `leaving`
    leaving: Any  # 2 x edges, in order of source: target and position in `edges`


@compiled
def build_with_numba(
    values: np.ndarray,
    order: np.ndarray,
    starts: np.ndarray,
    listed: EdgeList,
    node_quota: int,
    edge_quota: int,
    directed: bool,
) -> tuple[np.ndarray, ...]:
    (patients, genes), edges = values.shape, listed.edges
    most_nodes, most_arcs = patients * node_quota + 1, patients * (node_quota + 2 * edge_quota)
    first_node, first_arc = np.zeros(patients + 1, np.int32), np.empty(most_nodes, np.int32)
    gene, value = np.empty(most_nodes, np.int32), np.empty(most_nodes, np.float32)
    source, target, edge = np.empty(most_arcs, np.int32), np.empty(most_arcs, np.int32), np.empty(most_arcs, np.int32)
    held, node_of, next_arc = np.empty(genes, np.uint8), np.empty(genes, np.uint32), np.empty(genes, np.uint32)
    scratch = np.empty(edges.shape[1] + 1, np.uint32)
    arcs = 0
    for patient in range(patients):
        first = first_node[patient]
        own = _take_nodes(values[patient], order, starts[patient, 0], node_quota, held, gene[first:])
        first_node[patient + 1] = first + len(own)
        for offset, column in enumerate(own):
            value[first + offset], node_of[column], next_arc[column] = values[patient, column], first + offset, 1
        taken = _take_edges(listed, held, own, starts[patient, 1], edge_quota, scratch)
        for chosen in taken:
            next_arc[edges[1, chosen]] += 1
            next_arc[edges[0, chosen]] += not directed
        for column in own:
            node, degree = node_of[column], next_arc[column]
            first_arc[node], source[arcs], target[arcs], edge[arcs], next_arc[column] = arcs, node, node, -1, arcs + 1
            arcs += degree
        for chosen in taken:
            for side in range(1 if directed else 2):
                tail, head = edges[side, chosen], edges[1 - side, chosen]
                arc = next_arc[head]
                source[arc], target[arc], edge[arc] = node_of[tail], node_of[head], edges[2, chosen]
                next_arc[head] += 1
    nodes = first_node[-1]
    first_arc[nodes] = arcs
    return first_node, gene[:nodes], value[:nodes], first_arc[: nodes + 1], source[:arcs], target[:arcs], edge[:arcs]


# Whether a patient has a gene is unpredictable, so these loops always write, and advance by 0 or 1 without a branch.
# Unsigned indices spare numba's test for negative ones.


@njit
def _take_nodes(
    row: np.ndarray, order: np.ndarray, start: int, quota: int, held: np.ndarray, out: np.ndarray
) -> np.ndarray:
    held.fill(0)
    count = 0
    for low, high in ((start, len(order)), (0, start)):
        for position in range(np.uint64(low), np.uint64(high)):
            if count == quota:
                break
            column = np.uint32(order[position])
            held[column] = present = row[column] == row[column]
            count += present
    count = 0
    for gene in range(len(held)):
        out[np.uint32(count)] = gene
        count += held[gene]
    return out[:count]


@njit
def _take_edges(
    listed: EdgeList, held: np.ndarray, own: np.ndarray, start: int, quota: int, out: np.ndarray
) -> np.ndarray:
    edges, total, share, count = listed.edges, listed.edges.shape[1], len(own) / len(held), 0
    if total * share**3 >= quota or total == quota:
        for low, high in ((start, total), (0, start)):
            for position in range(np.uint64(low), np.uint64(high)):
                if count == quota:
                    break
                out[np.uint32(count)] = position
                count += held[np.uint32(edges[0, position])] & held[np.uint32(edges[1, position])]
        return out[:count]
    # Among few nodes the window is long. It is quicker to list their edges and keep those nearest to its start.
    for gene in own:
        for entry in range(np.uint64(listed.first_leaving[gene]), np.uint64(listed.first_leaving[gene + 1])):
            out[np.uint32(count)] = listed.leaving[1, entry]
            count += held[np.uint32(listed.leaving[0, entry])]
    if count > quota:
        near, far = 0, total
        while near < far:
            reach, within = (near + far) // 2, 0
            for position in out[:count]:
                within += position - start + (position < start) * total < reach
            near, far = (reach + 1, far) if within < quota else (near, reach)
        found, count = count, 0
        for position in out[:found]:
            out[count] = position
            count += position - start + (position < start) * total < near
    return out[:count]
