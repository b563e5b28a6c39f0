"""Tells environments when a script imports pyplot, whose functions then draw on their figure."""

import importlib.util
import sys
import weakref
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PYPLOT = "matplotlib.pyplot"


class _Watch:
    """A finder for Python's import system, which leaves the finding to the others."""

    def __init__(self) -> None:
        self.waiting: weakref.WeakKeyDictionary[Any, Callable[[Any], None]]
        self.waiting = weakref.WeakKeyDictionary()
        self._is_finding = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != _PYPLOT or self._is_finding:
            return None
        self._is_finding = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_finding = False
        if spec is not None and spec.loader is not None:
            self._call_after(spec.loader)
        return spec

    def _call_after(self, loader: Any) -> None:
        run = loader.exec_module

        def run_and_tell(module: ModuleType) -> None:
            run(module)
            if module.__name__ == _PYPLOT:  # a loader may serve many modules
                loader.exec_module = run
                for owner in list(self.waiting):
                    action = self.waiting.pop(owner)
                    action(owner)

        loader.exec_module = run_and_tell


_watch = _Watch()


def when_imported(owner: Any, action: Callable[[Any], None]) -> None:
    """Calls `action(owner)` now or later, unless the owner is gone by then."""
    if _PYPLOT in sys.modules:
        action(owner)
        return
    _watch.waiting[owner] = action
    if _watch not in sys.meta_path:
        sys.meta_path.insert(0, _watch)


def forget(owner: Any) -> None:
    _watch.waiting.pop(owner, None)
