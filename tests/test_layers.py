"""A folder imports only from the folders before it, and only the libraries that its job allows."""

import ast
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["rules", "core", "datasets", "models", "vision", "training", "server", "cli"]
ONLY_IN = {
    "torch": {"training"},
    "timm": {"training"},
    "ultralytics": {"training"},
    "onnxruntime": {"models", "training"},
    "fastapi": {"server"},
    "typer": {"cli"},
}


def imports(layer):
    """The folders and the outside packages that a folder imports."""
    folders, packages = set(), set()
    for path in (ROOT / layer).rglob("*.py"):
        package = path.relative_to(ROOT).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                packages |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                packages.add(node.module.split(".")[0])
            elif isinstance(node, ast.ImportFrom) and node.level > len(package):
                names = [node.module] if node.module else [alias.name for alias in node.names]
                folders |= {name.split(".")[0] for name in names}
    return folders, packages


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_from_those_before_it(layer):
    folders, packages = imports(layer)
    assert folders <= set(LAYERS[: LAYERS.index(layer)])
    assert not packages & {"hogeye", *LAYERS}
    assert not [name for name in packages if layer not in ONLY_IN.get(name, LAYERS)]


def test_the_check_sees_imports():
    folders, packages = imports("vision")
    assert {"core", "models"} <= folders and "cv2" in packages


def test_rules_have_no_pixels_files_clocks_or_randomness():
    _, packages = imports("rules")
    assert packages <= sys.stdlib_module_names - {
        "random",
        "secrets",
        "time",
        "datetime",
        "os",
        "io",
        "pathlib",
    }


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    present = [
        path.parent.relative_to(ROOT) for layer in LAYERS for path in (ROOT / layer).rglob("__init__.py")
    ]
    assert sorted(listed) == sorted(".".join(["hogeye", *path.parts]) for path in present)
