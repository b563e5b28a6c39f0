"""Which way the package's imports run, read from its source."""

import ast
import graphlib
import importlib.util
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[3] / "sdk/python/paddock"
LAYERS = ("paddock.irsim", "paddock.rl")


@dataclass
class Module:
    name: str
    path: Path
    tree: ast.Module

    @property
    def package(self):
        return self.name if self.path.stem == "__init__" else self.name.rpartition(".")[0]

    @property
    def layer(self):
        return layer_of(self.name)


def is_within(name, package):
    return f"{name}.".startswith(f"{package}.")


def layer_of(name):
    return next((layer for layer in LAYERS if is_within(name, layer)), None)


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


@pytest.fixture(scope="module")
def modules():
    modules = {}
    for path in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.pyi")]:
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        modules[name] = Module(name, path, ast.parse(path.read_text()))
    return modules


def imports(module):
    """The line, the full dotted name and the name that it gets, wherever the import stands."""
    for node in ast.walk(module.tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield node.lineno, alias.name, alias.asname or alias.name
        elif isinstance(node, ast.ImportFrom):
            relative = "." * node.level + (node.module or "")
            source = importlib.util.resolve_name(relative, module.package)
            for alias in node.names:
                yield node.lineno, f"{source}.{alias.name}", alias.asname or alias.name


def imported_modules(module, modules):
    """With the packages on the way to each, whose `__init__` runs too, but for its own."""
    found = set()
    for _, name, _ in imports(module):
        parts = name.split(".")
        prefixes = [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
        chain = [prefix for prefix in prefixes if prefix in modules]
        found.update(package for package in chain[:-1] if not is_within(module.name, package))
        found.update(chain[-1:])
    return found


def find_cycle(modules):
    graph = {name: imported_modules(module, modules) for name, module in modules.items()}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def exports(module):
    for node in module.tree.body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            return ast.literal_eval(node.value)
    return []


def is_public(name, modules):
    """Whether a dotted name in the package leads through public modules to a name they export."""
    module, *parts = name.split(".")
    for part in parts:
        if is_private(part):
            return False
        if f"{module}.{part}" not in modules:
            return part in exports(modules["paddock._api" if module == "paddock" else module])
        module = f"{module}.{part}"
    return True


def private_members(modules):
    """The private attributes and methods of the classes that are in no layer."""
    names = set()
    for module in modules.values():
        if module.layer is not None:
            continue
        for node in ast.walk(module.tree):
            if isinstance(node, ast.Attribute):
                names.add(node.attr)
            elif isinstance(node, ast.ClassDef):
                names.update(item.name for item in node.body if isinstance(item, ast.FunctionDef))
    return set(filter(is_private, names))


def private_uses(module, modules, members):
    """The source doesn't tell an object's type, so a layer may not use the name of a private member
    at all: not on any object, nor as a text that `getattr` or `vars` could take."""
    full_names = {}
    used = []
    for line, name, local_name in imports(module):
        full_names[local_name] = name
        used.append((line, name))
    for node in ast.walk(module.tree):
        if isinstance(node, ast.Attribute):
            root, _, rest = ast.unparse(node).partition(".")
            used.append((node.lineno, f"{full_names.get(root, root)}.{rest}"))
            if node.attr in members:
                yield node.lineno, node.attr
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            if node.value in members or node.value.startswith("paddock._"):
                yield node.lineno, node.value
    for line, name in used:
        is_foreign = is_within(name, "paddock") and layer_of(name) != module.layer
        if is_foreign and not is_public(name, modules):
            yield line, name


def with_code(module, code):
    return replace(module, tree=ast.parse(module.path.read_text() + code))


def test_the_layers_use_only_the_public_api(modules):
    assert {module.layer for module in modules.values()} == {None, *LAYERS}
    members = private_members(modules)
    uses = [
        f"{module.path}:{line}: {name}"
        for module in modules.values()
        if module.layer is not None
        for line, name in private_uses(module, modules, members)
    ]
    assert uses == []


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("from .. import _core", "paddock._core"),
        ("from .._world import World", "paddock._world.World"),
        ("import paddock._view", "paddock._view"),
        ("def f():\n    from paddock._registry import host", "paddock._registry.host"),
        ("from paddock.drawing import host", "paddock.drawing.host"),
        ("import paddock as p\np._adapters", "paddock._adapters"),
        ("from paddock import navigation\nnavigation.load", "paddock.navigation.load"),
        ("load({})._core.step(1)", "_core"),
        ("load({})._ids(None)", "_ids"),
        ("getattr(load({}), '_view')", "_view"),
        ("importlib.import_module('paddock._core')", "paddock._core"),
    ],
)
def test_each_way_round_the_public_api_is_found(modules, code, name):
    task = with_code(modules["paddock.rl._task"], code)
    assert [use for _, use in private_uses(task, modules, private_members(modules))] == [name]


def test_the_rest_of_the_package_imports_no_layer(modules):
    for module in modules.values():
        layers = set(map(layer_of, imported_modules(module, modules)))
        assert layers <= {None, module.layer}, module.name


def test_imports_run_one_way(modules):
    assert find_cycle(modules) is None


@pytest.mark.parametrize(
    "code",
    [
        "if TYPE_CHECKING:\n    from .object_base import ObjectBase",
        "def f():\n    import paddock.irsim.world.object_link",
        "from .. import make",
    ],
)
def test_a_cycle_is_found_wherever_its_import_stands(modules, code):
    name = "paddock.irsim.world.outline"
    assert name in find_cycle({**modules, name: with_code(modules[name], code)})
