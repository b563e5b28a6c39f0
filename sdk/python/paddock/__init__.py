"""Paddock is a fast multi-robot simulator for 2D and 3D worlds. Start with `load`.

- `paddock.irsim` provides IR-SIM's API.
- `paddock.rl` provides environments for reinforcement learning.
- `paddock.planning` has the classes that a planner written in Python receives.

`paddock.irsim` and `paddock.rl` use only the names in this package and in the modules `artists`,
`drawing`, `navigation` and `values`. You can build your own interface in the same way.
"""

import importlib

TYPE_CHECKING = False  # importing `typing` would take longer than all the rest
if TYPE_CHECKING:
    from ._api import *  # noqa: F403
    from ._api import __version__ as __version__
else:
    _ALSO_PUBLIC = ("__all__", "__version__")

    # NumPy and the engine load when a name is first used.
    def __getattr__(name: str) -> object:
        if not name.startswith("_") or name in _ALSO_PUBLIC:
            api = importlib.import_module("._api", __name__)
            globals().update({key: getattr(api, key) for key in (*api.__all__, *_ALSO_PUBLIC)})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__getattr__("__all__"), *globals()})
