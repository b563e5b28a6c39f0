"""The renderer "matplotlib", which imports that library when it gets its first picture."""

from ._registry import Plugin, registered
from .drawing import PictureContents


class MatplotlibRenderer:
    """Draws on the axes of pyplot's figure of this name, and shows it for `pause` seconds."""

    def __init__(self, figure: str = "Paddock", pause: float = 0) -> None:
        self.name, self.pause = figure, pause
        self.is_open = False

    def open(self, contents: PictureContents) -> None:
        import matplotlib.pyplot as plt

        from .artists import PictureArtists, Screen

        if plt.fignum_exists(self.name):
            self.figure = plt.figure(self.name)
        else:
            width, height = (pixels / contents.dpi for pixels in contents.pixels)
            self.figure = plt.figure(self.name, (width, height), contents.dpi, layout="tight")
        self.artists, self.screen = PictureArtists(self.figure.gca()), Screen(self.figure)
        self.artists.set_up_axes(contents)
        self.is_open = True

    def __call__(self, contents: PictureContents) -> None:
        if not self.is_open:
            self.open(contents)
        self.artists.axes.set_title(contents.title)
        if contents.center is not None:
            self.artists.center_on(*contents.center)
        self.artists.update(contents.primitives)
        self.screen.show(self.pause)

    def close(self) -> None:
        if self.is_open:
            self.screen.close()


# The decorator would list the compiled plugins once more, which would slow every import.
registered["renderer", "matplotlib"] = Plugin("renderer", MatplotlibRenderer)
