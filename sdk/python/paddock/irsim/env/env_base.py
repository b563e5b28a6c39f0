"""IR-SIM's environment. This part loads and resets it."""

import importlib
from typing import Any

import numpy as np

import paddock
from paddock import Error, Flag
from paddock.values import lower_keys

from ..config import env_param, path_param, world_param
from ..config.path_param import PathManager
from ..lib.behavior.custom import CustomBehaviors
from ..util import random
from ..world.map.obstacle_map import ObstacleMap
from ..world.object_base import ObjectBase
from ..world.obstacles import ObjectStatic
from ..world.plugin_fronts import register_stand_ins, script_kinematics
from ..world.scene import Scene
from ..world.world import World
from .env_config import EnvConfig, UnknownSection
from .env_logger import EnvLogger
from .env_stepping import EnvStepping
from .live_params import LiveEnvParam, LiveWorldParam


def _lines_with(words: str, error: Error) -> list[str]:
    return [line for line in str(error).splitlines() if words in line and ": error: " in line]


class EnvBase(EnvStepping):
    _world_class: type[World] = World
    _loaded: paddock.World  # what a random reset draws afresh
    _follows_file = False  # whether the engine can read the file of `_loaded` again

    def __init__(
        self,
        world_name: str | None = None,
        display: bool = True,
        disable_all_plot: bool = False,
        save_ani: bool = False,
        ani_kwargs: dict[str, Any] | None = None,
        full: bool = False,
        log_file: str | None = None,
        log_level: str = "INFO",
        seed: int | None = None,
        step_mode: str | None = None,
    ) -> None:
        self.display, self.disable_all_plot = display, disable_all_plot
        self.save_ani, self.ani_kwargs = save_ani, dict(ani_kwargs or {})
        self._stream = random.Stream(seed)
        self._scene = Scene(self._stream)
        self._behaviors = CustomBehaviors(self._scene)
        self._members = []
        self._scene.parameters = LiveEnvParam(self._members, EnvLogger(log_file, log_level))
        self._env_param = self._scene.parameters
        self._world_param = LiveWorldParam(self._scene)
        self._path_manager = PathManager()
        if step_mode is not None:
            step_mode = World._validate_step_mode(step_mode)
        overrides = {"world.step_mode": step_mode, "world.plot.view": self._projection}
        self._overrides = {key: value for key, value in overrides.items() if value is not None}
        self.env_config = EnvConfig(world_name, self._env_param, self._world_param, step_mode)
        self._load()
        self._bind_config()
        self._open_drawing(full)

    def __str__(self) -> str:
        return f"Environment: {self._world.name}"

    def _bind_config(self) -> None:
        """Makes `irsim.config` and `irsim.util.random.rng` stand for this environment's."""
        env_param.bind(self._env_param)
        world_param.bind(self._world_param)
        path_param.bind(self._path_manager)
        random.bind(self._stream)

    # Loading

    def _load(self) -> None:
        config = self.env_config
        path = config.world_file_path
        source = config.parse if config._is_changed else path or {}
        register_stand_ins()
        self._loaded = self._open(source, path or config.world_name or "world")
        self._follows_file = source is path
        self._scene.path = path or config.world_name or "world"
        self._take_loaded()

    def _open(self, source: Any, name: str) -> paddock.World:
        seed = self._stream.take_seed()

        def load(overrides: dict[str, Any]) -> paddock.World:
            return paddock.load(
                source,
                seed=seed,
                set={"gui.speed": np.inf, **self._overrides, **overrides},
                name=name,
                on_warning=self._warn,
                fallback_behavior=self._behaviors,
            )

        try:
            return load({})
        except Error as error:
            if _lines_with("unknown section", error):
                raise UnknownSection(str(error)) from None
            if _lines_with("more than one object is named", error):
                raise Error(f"Duplicate object names: {error}") from None
            # IR-SIM's scripts count on this. `sim run` refuses such a world.
            unknown = _lines_with("unknown physics plugin", error)
            if not unknown:
                raise
        world = load({"world.collision_mode": "unobstructed"})
        warning = unknown[0].replace(": error: ", ": warning: ")
        self._warn(f"{warning}; as in IR-SIM, nothing stops at a collision")
        return world

    def _take_loaded(self) -> None:
        """Drops all that is known of the world before."""
        scene, world = self._scene, self._loaded
        scene.world = world
        scene.objects = {}
        scene.restart(is_new=True)
        self._behaviors.clear()
        self._members[:] = [self._object_of(key) for key in world.objects.tolist()]
        self._robots = [obj for obj in self._members if obj.role == "robot"]
        ObjectBase.reset_id_iter(len(self._members))
        if script_kinematics():
            for obj in self._members:
                obj._adopt_script_kinematics()

        keys = lower_keys(world.settings().get("world") or {})
        self._world_param._take_keys(keys)
        self._world = self._world_class.of_scene(scene, self._world_param, keys)
        self._world._env = self
        self.object_factory.world = self._world
        self._is_reviewed = False
        self._status = self._world._status

    def _object_of(self, key: int) -> ObjectBase:
        world = self._scene.world
        kind: type[ObjectBase] = ObjectBase
        if world.has_flag(key, Flag.STATIC):
            kind = ObstacleMap if world.has_flag(key, Flag.MAP) else ObjectStatic
        return kind.of_scene(self._scene, key, self)

    def reload(self, world_name: str | None = None) -> None:
        """Reads the world's file again, or another one."""
        config = self.env_config
        config.load_yaml(world_name or config.world_file_path or config.world_name)
        if self._follows_file and config.world_file_path == self._scene.path:
            self._loaded.reload(self._stream.take_seed())  # which keeps a window open
            self._take_loaded()
        else:
            self._load()
        self._redraw_world()
        self._after_reset()
        self.reload_flag = False

    def load_behavior(self, behaviors: str = "behavior_methods") -> None:
        """Imports a module that registers behaviors."""
        try:
            importlib.import_module(behaviors)
        except ImportError as error:
            self.logger.error(f"Failed to load module '{behaviors}': {error}")
        self._scene.is_plain = self._is_reviewed = False

    # Resetting

    def reset(self, random: bool = False) -> None:
        """What was added or deleted stays so. With `random`, the world is drawn afresh from its
        file as that was when it was read."""
        if random:
            self._rebuild_from_cached_parse()
            return
        scene = self._scene
        if scene.is_touched:
            scene.sync()
        scene.world.reset(keep_edits=True)
        scene.restart(is_new=False)
        for obj in scene.edited.values():
            obj._repeat_edits()
        for obj in list(scene.scripted.values()):
            if obj._has_own_reset:
                obj.reset()
        self._world_param._restart()
        self._world._restart()
        self._after_reset()
        self.reset_plot()

    def _rebuild_from_cached_parse(self) -> None:
        if self.env_config._is_changed:
            self._load()
        else:
            self._loaded.reseed(self._stream.take_seed())
            self._take_loaded()
        self._redraw_world()
        self._after_reset()

    def _after_reset(self) -> None:
        vars(self).update(pause_flag=False, debug_flag=False, reset_flag=False)
        self.debug_count, self._status = 0, "Reset"

    def _reset_all(self) -> None:
        for obj in self._listed:
            obj.reset()

    def set_random_seed(self, seed: int | None = None, reload: bool = False) -> None:
        """The next load or random reset has this seed's layout."""
        self._stream.reseed(seed)
        random.bind(self._stream)
        if reload:
            self.reload()

    # Copies

    def __getstate__(self) -> dict[str, Any]:
        self._scene.sync()
        kept = {name: value for name, value in vars(self).items() if name not in self._UNPICKLED}
        return {**kept, "_follows_file": False}
