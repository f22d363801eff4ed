"""Imports point down the manual's table of the package, wherever in a module they stand."""

import ast
import re

import networkx
import pytest

from oncoprior.config import ROOT

SOURCE = ROOT / "workflow/scripts"


@pytest.fixture(scope="module")
def imports():
    files = {
        ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCE.glob("oncoprior/**/*.py")
    }
    del files["oncoprior"]  # It has the version, and loads the exports on demand.
    graph = networkx.DiGraph()
    graph.add_nodes_from(files)
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{module} has a relative import"
                origin = getattr(node, "module", None)
                names = (f"{origin}.{alias.name}" if origin else alias.name for alias in node.names)
                found = {name if name in files else origin for name in names}
                graph.add_edges_from((module, other) for other in found & files.keys())
    return graph


def test_imports_point_down_the_table(imports):
    section = (ROOT / "docs/architecture.md").read_text().partition("## The package")[2].partition("\n## ")[0]
    order = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|(.*?)\|", section)))
    assert sorted(order) == sorted({module.split(".")[1] for module in imports})
    rank = {module: order.index(module.split(".")[1]) for module in imports}
    assert imports.number_of_edges() > len(imports)
    assert [(module, other) for module, other in imports.edges if rank[other] < rank[module]] == []


def test_no_modules_import_each_other_in_a_circle(imports):
    assert [circle for circle in networkx.strongly_connected_components(imports) if len(circle) > 1] == []
