import networkx as nx
import numpy as np
import pytest


@pytest.fixture(params=range(16))
def graph(request):
    """Overlapping dense groups over sparse noise, or a graph with hubs. Some span several words of a bit row."""
    seed = request.param
    random = np.random.default_rng(seed)
    size = int(random.integers(20, 150))
    if seed % 4 == 3:
        graph = nx.powerlaw_cluster_graph(size, 3, 0.7, seed=seed)
    else:
        graph = nx.gnp_random_graph(size, random.uniform(1, 5) / size, seed=seed)
        for _ in range(size // 15 + 1):
            group = random.choice(size, random.integers(3, 16), replace=False).tolist()
            dense = nx.gnp_random_graph(len(group), random.uniform(0.6, 1.1), seed=random)
            graph.add_edges_from((group[a], group[b]) for a, b in dense.edges)
    names = [f"{'gG'[number % 2]}{number}" for number in random.permutation(size)]
    return nx.Graph((names[a], names[b]) for a, b in graph.edges)
