"""Digests of plugins' code, by which a sweep tells that a method has been edited."""

import ast
import hashlib
import inspect
import itertools
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LENGTH = 16  # hexadecimal digits, as a library's digest has


def _is_installed(path: Path) -> bool:
    folders = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    return any(map(path.is_relative_to, folders))


def _own_file(module: ModuleType | None) -> Path | None:
    """That of a module which is neither installed nor the program itself."""
    name = getattr(module, "__file__", None)
    if module is None or name is None or module.__name__.split(".")[0] in ("__main__", "paddock"):
        return None
    return Path(name) if Path(name).is_file() and not _is_installed(Path(name)) else None


def _module_of(value: Any) -> ModuleType | None:
    if isinstance(value, ModuleType):
        return value
    is_code = isinstance(value, (FunctionType, type))
    return sys.modules.get(value.__module__ if is_code else type(value).__module__)


def _imported_by(path: Path) -> Iterator[Path]:
    """The user's own files that an import anywhere in this one may lead to."""
    searched = [Path(folder).absolute() for folder in sys.path]
    own_folders = [folder for folder in searched if not _is_installed(folder)]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names, folders = [alias.name for alias in node.names], own_folders
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
            folders = list(path.parents[node.level - 1 : node.level]) or own_folders
        else:
            continue
        for name, folder in itertools.product(names, folders):
            for part in () if name.split(".")[0] == "paddock" else name.split("."):
                folder /= part
                yield from filter(Path.is_file, (Path(f"{folder}.py"), folder / "__init__.py"))


def _files_from(path: Path | None, seen: set[Path]) -> Iterator[bytes]:
    """This file, and those of the user's modules that it imports."""
    if path is None or path in seen:
        return
    seen.add(path)
    yield path.read_bytes()
    with suppress(SyntaxError, ValueError):  # it is compiled, or broken and so never imported
        for imported in _imported_by(path):
            yield from _files_from(imported, seen)


def _parts_of(value: Any, seen: set[int]) -> Iterator[bytes]:
    """What a function or a class of a script or a notebook does, without where it stands."""
    if isinstance(value, (int, float, complex, str, bytes, type(None))):
        yield repr(value).encode()
    elif isinstance(value, (np.ndarray, np.generic)):
        yield b"" if value.dtype.hasobject else value.tobytes()
    elif id(value) in seen:
        return
    else:
        seen.add(id(value))
        yield from _files_from(_own_file(_module_of(value)), set())
        for part in _held_by(value):
            yield from _parts_of(part, seen)


def _held_by(value: Any) -> list[Any]:
    if isinstance(value, (tuple, list)):
        return list(value)
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, dict):
        return [part for item in value.items() for part in item]
    if isinstance(value, CodeType):
        return [value.co_code, *value.co_consts, *value.co_names]
    if getattr(value, "__module__", None) != "__main__":
        return []
    if isinstance(value, FunctionType):
        used = [value.__globals__.get(name) for name in sorted(_names_in(value.__code__))]
        closed = inspect.getclosurevars(value).nonlocals.values()
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *used, *closed]
    if isinstance(value, type):
        members = (part for name, part in vars(value).items() if name != "__firstlineno__")
        return [*value.__bases__, *(getattr(part, "__func__", part) for part in members)]
    return [type(value), getattr(value, "__dict__", None)]


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _digest(parts: Iterator[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()[:_LENGTH]


def digest_of_files(code: Callable[..., Any]) -> str:
    """Of the module that defines it and the user's that it imports; empty for a script's own."""
    module = _module_of(code)
    name = getattr(module, "__file__", None)
    if module is None or name is None or module.__name__ == "__main__":
        return ""
    if _own_file(module) is None:  # of an installed package
        return _digest(iter([Path(name).read_bytes()] if Path(name).is_file() else []))
    return _digest(_files_from(Path(name), set()))


def digest_of_code(code: Callable[..., Any]) -> str:
    """Of its instructions, and of the values and the functions that it names, as they are now."""
    return _digest(_parts_of(code, set()))
