"""A figure that costs next to nothing until a script uses it. This module imports Matplotlib."""

import warnings
import weakref
from collections.abc import Callable
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib._pylab_helpers import Gcf
from matplotlib.figure import Figure

_unused: "weakref.WeakSet[LazyFigure]" = weakref.WeakSet()
_of_environments: "weakref.WeakSet[LazyFigure]" = weakref.WeakSet()


class LazyFigure(Figure):
    """It calls `on_first_use`, which adds the axes, as soon as anything asks for those, and
    `before_drawing` each time that it is drawn. Neither keeps its object alive."""

    on_first_use: "weakref.WeakMethod[Callable[[], Any]] | None" = None
    before_drawing: "weakref.WeakMethod[Callable[[], Any]] | None" = None

    def _use(self) -> None:
        method = self.on_first_use and self.on_first_use()
        self.on_first_use = None
        _unused.discard(self)
        if method is not None:
            method()

    def _catch_up(self) -> None:
        self._use()
        method = self.before_drawing and self.before_drawing()
        if method is not None:
            method()

    def gca(self) -> Any:
        self._use()
        return super().gca()

    def get_axes(self) -> Any:
        self._use()
        return super().get_axes()

    axes = property(get_axes)

    def add_axes(self, *arguments: Any, **keys: Any) -> Any:
        self._use()
        return super().add_axes(*arguments, **keys)

    def add_subplot(self, *arguments: Any, **keys: Any) -> Any:
        self._use()
        return super().add_subplot(*arguments, **keys)

    def clear(self, keep_observers: bool = False) -> None:
        self.on_first_use = None  # the script wants the figure for something else
        _unused.discard(self)
        super().clear(keep_observers)

    def draw(self, renderer: Any) -> None:
        self._catch_up()
        super().draw(renderer)

    def savefig(self, *arguments: Any, **keys: Any) -> None:
        self._catch_up()  # before it changes the size and the resolution
        super().savefig(*arguments, **keys)

    def __getstate__(self) -> Any:
        self._catch_up()
        state: Any = super().__getstate__()
        return {**state, "before_drawing": None}


def new_figure(
    inches: tuple[float, float],
    dpi: float,
    is_for_screen: bool,
    on_first_use: Callable[[], Any],
    before_drawing: Callable[[], Any],
) -> LazyFigure:
    """It becomes pyplot's current figure."""
    for old in list(_unused):
        if old.on_first_use is not None and old.on_first_use() is None:
            plt.close(old)  # its environment is gone
            _unused.discard(old)
    has_backend = isinstance(dict.get(matplotlib.rcParams, "backend"), str)  # without choosing one
    if not is_for_screen and not has_backend:
        matplotlib.use("agg")  # as in IR-SIM, whose scripts count on `plt.show` not to wait then
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "More than .* figures")  # an unused one is small
        figure: Any = plt.figure(figsize=inches, dpi=dpi, FigureClass=LazyFigure)
    figure.on_first_use = weakref.WeakMethod(on_first_use)
    figure.before_drawing = weakref.WeakMethod(before_drawing)
    _unused.add(figure)
    _of_environments.add(figure)
    return figure


def is_open(figure: Any) -> bool:
    """Whether pyplot has it. That hands a closed figure's number to the next."""
    manager = Gcf.figs.get(figure.number)
    return manager is not None and manager.canvas.figure is figure


def close_figures(own: Any) -> None:
    """All of pyplot's, as IR-SIM does at the end, but for those of other environments."""
    for manager in Gcf.get_all_fig_managers():
        figure = manager.canvas.figure
        if figure is own or figure not in _of_environments:
            plt.close(figure)
