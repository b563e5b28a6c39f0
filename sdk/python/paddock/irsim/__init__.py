"""IR-SIM's API on Paddock's engine. Importing it also makes `import irsim` find it."""

import importlib
import pkgutil
import sys
from typing import Any

from .env.env_base import EnvBase

__all__ = ["EnvBase", "make"]


def make(
    world_name: str | None = None,
    projection: str | None = None,
    step_mode: str | None = None,
    **options: Any,
) -> EnvBase:
    """Without a name, it loads the YAML file that has the script's name."""
    return EnvBase(world_name, projection=projection, step_mode=step_mode, **options)


def _register_as_irsim() -> None:
    if "irsim" in sys.modules:
        return  # the real one is in use
    sys.modules["irsim"] = sys.modules[__name__]
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        if not module.name.endswith("__main__"):
            sys.modules[module.name.removeprefix("paddock.")] = importlib.import_module(module.name)
    planners = sys.modules["irsim.lib.path_planners"]
    for name in ("a_star", "jps", "rrt", "rrt_star", "informed_rrt_star", "probabilistic_road_map"):
        sys.modules[f"irsim.lib.path_planners.{name}"] = planners


_register_as_irsim()
