"""Models saved by releases up to 0.2.0. They have no checksum, so damage shows only as what no fit could give."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from oncoprior.models.archive import Archive, damaged
from oncoprior.models.spec import RENAMED_SETTINGS
from oncoprior.storage import PathLike

_LONG_RUN = 16
_DENSE = {
    "Logistic": ["weights"],
    "Ridge": ["weights"],
    "GINCCo": ["first", "head"],
    "MLP": ["first", "head"],
    "GraphReg": ["first", "head"],
}


def upgrade(archive: Archive, path: PathLike) -> Archive:
    for name, is_sound in _soundness(archive):
        if not is_sound:
            raise damaged(path, f"{archive.kind}'s {name} cannot have come from a fit")
    tables = 0 if archive.kind == "Majority" else len(archive.settings.get("tables") or [None])
    inputs = {"inputs.columns": None, "inputs.named": True, "inputs.min_filled": np.full(tables, 0.5)}
    members = {name: upgrade(member, path) for name, member in archive.members.items()}
    settings = {RENAMED_SETTINGS.get(name, name): value for name, value in archive.settings.items()}
    return replace(archive, settings=settings, state=archive.state | inputs, members=members)


def _soundness(archive: Archive) -> Iterator[tuple[str, bool | np.bool_]]:
    arrays = {name: value for name, value in archive.state.items() if isinstance(value, np.ndarray)}
    features = len(archive.features)
    for name, array in arrays.items():
        yield name, np.isfinite(array).all()
    low, high, mean, spread = (arrays[f"scaler.{name}"] for name in ("low", "high", "mean", "spread"))
    rounding, widest = 1e-3 * (np.abs(low) + np.abs(high)), np.where(high > low, (high - low) / 2, 1)
    within = (low - rounding <= mean) & (mean <= high + rounding) & (spread > 0) & (spread <= widest + rounding)
    yield "scaling", len(low) == features and within.all()
    if "shares" in arrays:
        yield "class shares", np.isclose(arrays["shares"].sum(), 1)
    if "chosen" in arrays:
        yield "chosen features", _rises(arrays["chosen"], features)
    if "booster" in arrays:
        # XGBoost's own parser may crash the process on damaged bytes.
        yield "trees", _are_trees(arrays["booster"].tobytes())
    if "starts" in arrays:
        starts, members = arrays["starts"], arrays["members"]
        yield "complexes", _rises(starts, len(members) + 1) and starts[-1] == len(members)
        yield "complexes", all(_rises(np.sort(genes), features) for genes in np.split(members, starts[1:-1]))
    if "edges" in arrays:
        edges = arrays["edges"]
        yield "network", ((edges >= 0) & (edges < features)).all() and arrays["membership"].any(1).all()
        yield "network", np.unique(edges, axis=1).shape == edges.shape and (edges[0] != edges[1]).all()
    matrices = [name for name, array in arrays.items() if name.startswith("weights.") and array.ndim == 2]
    for name in _DENSE.get(archive.kind, matrices):
        yield "weights", not _has_hole(arrays[name])
    if "duals" in arrays:
        yield "support vectors", arrays["duals"].any(1).all() and arrays["vectors"].any(1).all()


def _rises(positions: np.ndarray, limit: int) -> bool:
    return bool((np.diff(positions, prepend=-1, append=limit) > 0).all())


def _has_hole(weights: np.ndarray) -> bool:
    """A long run of exact zeros. A constant feature or a dead unit has zeros too, but in every row."""
    zero = weights == 0
    hole = zero[:, ~zero.all(0)].ravel() if zero.ndim == 2 else zero
    return bool((np.diff(np.flatnonzero(~hole), prepend=-1, append=len(hole)) > _LONG_RUN).any())


def _are_trees(text: bytes) -> bool:
    try:
        learner = json.loads(text)["learner"]
    except ValueError:
        return False
    features = int(learner["learner_model_param"]["num_feature"])
    for tree in learner["gradient_booster"]["model"]["trees"]:
        children = sorted(child for child in tree["left_children"] + tree["right_children"] if child != -1)
        nodes = int(tree["tree_param"]["num_nodes"])
        if len(set(children)) < len(children) or max(children, default=0) >= nodes:
            return False
        if max(tree["split_indices"]) >= features:
            return False
    return True
