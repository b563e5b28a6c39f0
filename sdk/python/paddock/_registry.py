"""The plugins that this process has registered or added, and the engine's hosts that have them."""

import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from . import _core
from ._core import Error
from ._digests import digest_of_code, digest_of_files

Code = TypeVar("Code", bound=Callable[..., Any])

POSE_SIZE = 3  # x, y and theta, with which every state begins


@dataclass(frozen=True)
class Plugin:
    decorator: str
    code: Callable[..., Any]
    hooks: str = ""  # the set of compiled hooks that calls it, if not that of its kind
    digest: str = ""  # of its files as it was registered, unless it is a script's own
    batched: bool = False  # it may be called once for many worlds
    reach: float = 0
    state_size: int = POSE_SIZE
    axes: list[int] = field(default_factory=list)
    actuators: list[str] = field(default_factory=list)  # none stands for all of the model's
    rate: float | None = None  # Hz
    channels: dict[str, int] = field(default_factory=dict)
    targets: dict[str, int] = field(default_factory=dict)


registered: dict[tuple[str, str], Plugin] = {}
_folders: list[str] = []
_hosts: dict[bool, _core.Host] = {}


def _make_host(digest_of: Callable[[Plugin], str], with_fallback: bool = False) -> _core.Host:
    plugins = [
        (
            own.hooks or kind,
            name,
            digest_of(own),
            inspect.isclass(own.code),
            own.state_size,
            own.axes,
        )
        for (kind, name), own in registered.items()
    ]
    if with_fallback:
        plugins.append(("behavior", "*", "", True, POSE_SIZE, []))
    return _core.Host(_folders, plugins)


def host(with_fallback: bool = False) -> _core.Host:
    """Returns a plugin host with the plugins that are registered now.

    If `with_fallback` is true, the host accepts any name for a behavior.
    """
    if with_fallback not in _hosts:
        _hosts[with_fallback] = _make_host(lambda _: "", with_fallback)
    return _hosts[with_fallback]


def host_with_digests() -> _core.Host:
    return _make_host(lambda plugin: plugin.digest or digest_of_code(plugin.code))


def plugin_names(kind: str) -> list[str]:
    """Returns the names of all plugins of one kind, such as "behavior".

    The list includes both compiled plugins and plugins that are registered in Python.
    """
    return [name for own_kind, name in host().plugins() if own_kind == kind]


def add_plugin_path(path: str | os.PathLike[str]) -> None:
    """Makes the plugins at `path` available to worlds that are loaded afterwards.

    `path` is a compiled plugin library, a folder of such libraries, or a .py file. A .py file is
    run, so that its decorators register their plugins. It can import the modules in its own folder.
    """
    if os.fspath(path).endswith(".py"):
        return _run_plugin_file(Path(os.path.abspath(path)))
    _core.Host([os.fspath(path)], [])  # raises if it isn't there
    _folders.append(os.path.abspath(path))
    _hosts.clear()


def _run_plugin_file(path: Path) -> None:
    # Pickling a class needs its module under its usual name, unless another module has that.
    other = getattr(sys.modules.get(path.stem), "__file__", None)
    is_taken = path.stem in sys.modules and other != str(path)
    name = f"_paddock_plugin_{path.stem}" if is_taken else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or not path.is_file():
        raise Error(f"the plugin file {str(path)!r} does not exist")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    before = dict(registered)
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    # Not through the cache of byte code, which misses an edit within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    if all(before.get(key) is plugin for key, plugin in registered.items()):
        raise Error(
            f"{str(path)!r} registers no plugin; it needs a decorator, such as @paddock.behavior"
        )


def registrar(kind: str, name: str, decorator: str, **details: Any) -> Callable[[Code], Code]:
    """Checks the name, and returns the decorator. `details` are fields of `Plugin`."""
    if not isinstance(name, str) or not name or any(sign in name for sign in ",/*"):
        raise Error(f'a plugin needs a name without , / or *, as in @{decorator}("acme.thing")')
    key = (kind, name.lower())
    if key not in registered and key in host().plugins():
        raise Error(f"there is already a compiled {kind} plugin named {name!r}")

    def register(code: Code) -> Code:
        # It takes the place of an earlier one, as a notebook's cell may be run again.
        registered[key] = Plugin(decorator, code, digest=digest_of_files(code), **details)
        _hosts.clear()
        return code

    return register
