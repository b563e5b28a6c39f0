"""These are the classes and functions that `import paddock` provides."""

# NumPy goes first, so that under conda the process gets the C++ library that Matplotlib needs.
import numpy as _  # noqa: F401

from . import _matplotlib_renderer  # noqa: F401 (registers itself)
from ._batch import WorldBatch
from ._core import Error
from ._fallback import BehaviorCall
from ._history import History
from ._plugins import (
    behavior,
    controller,
    fleet_behavior,
    kinematics,
    local_planner,
    map_generator,
    planner,
    renderer,
    sensor,
    system,
)
from ._records import BodyInfo, Contact, Contacts, Event, Flag, Object, ObjectInfo, Part, Plan
from ._registry import add_plugin_path, plugin_names
from ._registry import host as _host
from ._sweep import Results, sweep
from ._view import WorldView
from ._view3d import WorldView3D
from ._world import World, WorldWarning, load
from .drawing import Frame

__version__: str = _host().version()
__all__ = [
    "BehaviorCall",
    "BodyInfo",
    "Contact",
    "Contacts",
    "Error",
    "Event",
    "Flag",
    "Frame",
    "History",
    "Object",
    "ObjectInfo",
    "Part",
    "Plan",
    "Results",
    "World",
    "WorldBatch",
    "WorldView",
    "WorldView3D",
    "WorldWarning",
    "add_plugin_path",
    "behavior",
    "controller",
    "fleet_behavior",
    "kinematics",
    "load",
    "local_planner",
    "map_generator",
    "planner",
    "plugin_names",
    "renderer",
    "sensor",
    "sweep",
    "system",
]
