"""A fast 2D multi-robot simulator. Begin with `load`.

`paddock.irsim` has IR-SIM's API, and `paddock.rl` environments for learning.
"""

from ._core import Error
from ._plugins import add_plugin_path, behavior, fleet_behavior, kinematics, map_generator, sensor
from ._plugins import host as _host
from ._view import Event, Object, WorldView
from ._world import Frame, World, WorldWarning, load

__version__: str = _host().version()
__all__ = [
    "Error",
    "Event",
    "Frame",
    "Object",
    "World",
    "WorldView",
    "WorldWarning",
    "add_plugin_path",
    "behavior",
    "fleet_behavior",
    "kinematics",
    "load",
    "map_generator",
    "sensor",
]
