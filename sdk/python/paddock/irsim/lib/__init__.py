from .behavior.behavior_registry import (
    register_behavior,
    register_behavior_class,
    register_group_behavior,
    register_group_behavior_class,
)

__all__ = [
    "register_behavior",
    "register_behavior_class",
    "register_group_behavior",
    "register_group_behavior_class",
]
