"""Renderers in Python, and Matplotlib's among them."""

import subprocess
import sys

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

import paddock
from paddock.artists import PictureArtists
from paddock.drawing import Form, PictureContents

matplotlib.use("agg")

ROBOT = {"kinematics": "omni", "shape": {"radius": 0.5}, "state": [2, 3, 0], "color": "#0000ff"}
BOX = {"name": "rectangle", "length": 2, "width": 1}
WORLD = {"robot": ROBOT, "obstacle": {"shape": BOX, "state": [7, 7, 0], "color": "#ff0000"}}
BLUE, RED, WHITE = (0, 0, 255), (255, 0, 0), (255, 255, 255)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def color_at(ax, x, y):
    ax.figure.canvas.draw()
    column, row = ax.transData.transform((x, y)).astype(int)
    return tuple(np.asarray(ax.figure.canvas.buffer_rgba())[-1 - row, column, :3].tolist())


def test_a_world_names_a_python_renderer_that_gets_every_frame_and_is_closed():
    seen = []

    @paddock.renderer("test.tracker")
    class Tracker:
        def __init__(self, scale=1):
            self.scale = scale

        def __call__(self, contents):
            (body,) = [each for each in contents.primitives if each.object == 0]
            assert (body.form, body.size, body.fill) == (Form.DISCS, 0.5, (0, 0, 1, 1))
            seen.append((contents.step, self.scale * body.points[0][0]))

        def close(self):
            seen.append("closed")

    renderers = [{"name": "test.tracker", "scale": 10}]
    with paddock.load({**WORLD, "world": {"renderers": renderers}}) as world:
        world.step([1, 0], steps=2)
    assert seen == [(k, pytest.approx(20 + k)) for k in range(3)] + ["closed"]


def test_a_renderers_exception_reaches_the_caller():
    @paddock.renderer("test.broken")
    def broken(contents):
        raise ZeroDivisionError(contents.extent)

    with pytest.raises(ZeroDivisionError, match="10"):
        paddock.load(WORLD).show("test.broken")


def test_the_matplotlib_renderer_draws_the_world_beside_a_scripts_artists():
    ax = plt.figure("mine").gca()
    ax.fill([0, 1, 1, 0], [8, 8, 9, 9], "#00ff00")
    world, renderer = paddock.load(WORLD), {"name": "matplotlib", "figure": "mine"}
    world.show(renderer)
    assert [color_at(ax, *place) for place in [(2, 3), (7.9, 7.4), (7, 7.7)]] == [BLUE, RED, WHITE]
    world.step([1, 0], steps=20)
    world.show(renderer)
    assert [color_at(ax, *place) for place in [(2, 3), (4, 3)]] == [WHITE, BLUE]
    assert color_at(ax, 0.5, 8.5) == (0, 255, 0)
    world.close_renderer(renderer)
    assert plt.get_fignums() == []


def test_a_map_keeps_its_holes():
    cells = np.zeros((10, 10))
    cells[1:6, 2:9] = 1
    cells[2:4, 3:5] = 0
    world = paddock.load({}, grid=cells)
    world.show("matplotlib")
    ax = plt.gca()
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, 0]
    rows, columns = np.indices(cells.shape).reshape(2, -1)
    x, y = ax.transData.transform(np.c_[columns, rows] + 0.5).astype(int).T
    assert ((pixels[y, x] < 128) == cells.ravel()).all()


def test_artists_last_as_long_as_their_objects_and_keep_what_a_script_sets():
    world, ax = paddock.load(WORLD), plt.gca()
    artists = PictureArtists(ax)

    def update():
        artists.update(PictureContents.of(world.picture()).primitives)

    update()
    (body,) = artists.of(0)
    body.set_facecolor("yellow")
    world.step([1, 0])
    world.remove(1)
    update()
    assert list(ax.patches) == [body]
    assert body.center == pytest.approx((2.1, 3)) and body.get_facecolor() == (1, 1, 0, 1)


def test_matplotlib_is_imported_only_for_its_renderer_and_may_come_after_paddock():
    script = """
import sys, paddock
world = paddock.load({"robot": {}})
world.frame()
assert "matplotlib" in paddock.plugin_names("renderer") and "matplotlib" not in sys.modules
world.show("matplotlib")
assert sys.modules["matplotlib.pyplot"].gca().patches
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_png_says_its_resolution(tmp_path):
    from PIL import Image

    paddock.load({"world": {"plot": {"saved_figure": {"dpi": 50}}}}).save_picture(
        tmp_path / "a.png"
    )
    with Image.open(tmp_path / "a.png") as image:
        assert image.info["dpi"] == pytest.approx((50, 50), abs=0.02)
