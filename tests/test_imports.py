"""Imports point down the layers, never up or sideways. Imports inside functions count too."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"tests", "benchmarks"},
    {"bot"},
    {"cli"},
    {"display"},
    {"training"},
    {"control"},
    {"vision", "twin", "desktop", "game"},
    {"evolution"},
    {"records"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def forbidden_imports(source, package):
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(resolve_name("." * node.level + (node.module or ""), package))
    own = package.split(".")[0]
    imported = {module.split(".")[0] for module in modules} & DEPTH.keys()
    return {name for name in imported - {own} if DEPTH[name] <= DEPTH[own]}


@pytest.mark.parametrize("name", sorted(DEPTH.keys() - LAYERS[0]))
def test_imports_point_down(name):
    files = [*ROOT.glob(f"{name}.py"), *ROOT.glob(f"{name}/**/*.py")]
    assert files
    for file in files:
        package = ".".join(file.parent.relative_to(ROOT).parts) or name
        assert not forbidden_imports(file.read_bytes(), package), file


def test_every_package_has_a_layer():
    assert {file.parent.name for file in ROOT.glob("*/__init__.py")} <= DEPTH.keys()


def test_lazy_upward_and_sideways_imports_are_caught():
    source = "import records.box\ndef f():\n  import twin.pilot\n  from cli import main\n"
    assert forbidden_imports(source, "vision") == {"twin", "cli"}
