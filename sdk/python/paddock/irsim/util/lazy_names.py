"""Lets a package offer the names of its modules without importing those up front."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from typing import Any


def lazy_names(package: str, names: dict[str, str]) -> Callable[[str], Any]:
    """Gives a package's `__getattr__`. `names` maps a name to the relative module that has it, such
    as ".rvo". Other names are tried as submodules."""

    def look_up(name: str) -> Any:
        if name in names:
            value = getattr(importlib.import_module(names[name], package), name)
            setattr(sys.modules[package], name, value)
            return value
        may_be_module = name.isidentifier() and not name.startswith("_")
        if may_be_module and importlib.util.find_spec(f"{package}.{name}") is not None:
            return importlib.import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return look_up
