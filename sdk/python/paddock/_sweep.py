"""Runs parameter sweeps and reads their results, as `sim batch` does."""

import json
import os
import sqlite3
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _commands
from ._core import Error
from ._world import load
from .values import Source, checked_seed, to_yaml

Table = dict[str, NDArray[Any]]  # columns by name, as `pandas.DataFrame` takes them


def sweep(
    world: Source,
    output: str | os.PathLike[str],
    *,
    seeds: Iterable[int] = (0,),
    vary: Mapping[str, Iterable[Any]] | None = None,
    set: Mapping[str, Any] | None = None,
    steps: int | None = None,
    workers: int = 0,
    timeout: float | None = None,
    retry: bool = False,
    redo: bool = False,
) -> "Results":
    """Runs a world with every combination of the values in `vary`, once for each seed.

    The results are stored in the database file `output`, and returned as `Results`. This function
    runs `sim batch sweep` with the plugins that are registered in this process, so the function and
    the command can resume each other's files. A run that fails raises no exception, and its row
    gets a message in the column `error`.

    - `vary` maps the dotted path of each key to a list of values.
    - `set` overrides keys in every run.
    - `steps`, `workers`, `timeout` and `retry` are the command's options of the same names.
    - `redo` discards the rows of plugins that you have edited since those rows were stored. Without
      `redo`, such rows are an error.
    """
    for key, values in (vary or {}).items():
        if isinstance(values, (str, Mapping)):
            raise Error(f"vary takes a list of values for {key!r}")
    varied = {key: ",".join(map(_as_typed, values)) for key, values in (vary or {}).items()}
    options = _options(
        output=output,
        seeds=_seed_list(seeds),
        vary=varied,
        set={key: to_yaml(value) for key, value in (set or {}).items()},
        steps=steps,
        workers=workers,
        timeout=timeout,
        retry=retry,
        redo=redo,
    )
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(world, Mapping):
            text = load(world, headless=True)._core.resolved()
            world = Path(folder, "world.yaml")
            world.write_text(text, encoding="utf-8")
        _commands.run(["batch", "sweep", *options, "--", os.fspath(world)])
    return Results(output)


class Results:
    """Reads the database file of a sweep.

    Each table is a dict from column names to arrays, so `pandas.DataFrame(results.runs)` works. A
    missing number is NaN, and a missing text is None.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.abspath(path)
        self.summary()  # which refuses a file that is damaged, or no sweep's

    @property
    def runs(self) -> Table:
        """A table with one row per run, which has the run's seed, varied keys and metrics."""
        table = self._query("SELECT * FROM runs ORDER BY run")
        table.pop("row_checksum", None)
        return table

    @property
    def robots(self) -> Table:
        """A table with one row per robot of each run, with the run's seed and varied keys."""
        if not len(self._query("SELECT 1 AS one FROM sqlite_master WHERE name = 'robots'")["one"]):
            raise Error(f"{self.path} is from Paddock 1.0; 'sim batch migrate' adds its robots")
        keys = self._query("SELECT name FROM columns WHERE role = 'setting'")["name"]
        quoted = "".join(', runs."{}"'.format(key.replace('"', '""')) for key in keys)
        return self._query(
            f"SELECT robots.*, runs.seed{quoted} FROM robots JOIN runs USING (run) ORDER BY run, id"
        )

    def summary(self, **options: Any) -> dict[str, Any]:
        """Returns the means, intervals and paired tests that `sim batch report --json` prints.

        It takes the same keyword arguments as `report`.
        """
        summary: dict[str, Any] = json.loads(self.report(json=True, **options))
        return summary

    def report(self, **options: Any) -> str:
        """Runs `sim batch report` on this file, and returns the text that it prints.

        The keyword arguments are the command's options. Pass a list to repeat an option. `label`
        and `unit` take dicts, as in `report(label={"orca": "ORCA"})`.
        """
        return _commands.run(["batch", "report", *_options(**options), "--", self.path])

    def rerun(self, run: int | None = None, **options: Any) -> str:
        """Repeats one run with `sim batch rerun`, and returns the text that it prints.

        `run` is the number of the run. The keyword arguments are the command's options, as in
        `rerun(worst=True, output="worst.gif")`.
        """
        number = [] if run is None else [str(run)]
        return _commands.run(["batch", "rerun", *_options(**options), "--", self.path, *number])

    def _query(self, sql: str) -> Table:
        with closing(sqlite3.connect(self.path)) as database:
            cursor = database.execute(sql)
            rows = cursor.fetchall()
            names = [column[0] for column in cursor.description]
        return {name: _as_column(name, [row[k] for row in rows]) for k, name in enumerate(names)}


def _as_column(name: str, values: list[Any]) -> NDArray[Any]:
    if name in ("error", "hash") or any(isinstance(value, str) for value in values):
        return np.array(values, object)
    return np.array(values, int if all(isinstance(value, int) for value in values) else float)


def _options(**options: Any) -> list[str]:
    words = []
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            words += [option] if value else []
        elif isinstance(value, Mapping):
            words += [f"{option}={key}={_as_text(item)}" for key, item in value.items()]
        elif isinstance(value, (list, tuple)):
            words += [f"{option}={item}" for item in value]
        elif value is not None:
            words.append(f"{option}={value}")
    return words


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else to_yaml(value)


def _as_typed(value: Any) -> str:
    """YAML as a person would type it after --vary, which is how the database then has it."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_as_typed(k)}: {_as_typed(v)}" for k, v in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(_as_typed, value)) + "]"
    is_word = isinstance(value, str) and value.replace(".", "_").isidentifier()
    if is_word and value[0] != "." and value.lower() not in ("true", "false", "null", "inf", "nan"):
        return str(value)
    return to_yaml(value)


def _seed_list(seeds: Iterable[int]) -> str:
    if isinstance(seeds, (int, np.integer, str)):
        raise Error("seeds takes a list or a range, as in range(100)")
    if isinstance(seeds, range) and seeds.step == 1 and seeds:
        return f"{checked_seed(seeds[0])}..{seeds[-1]}"
    return ",".join(str(checked_seed(seed)) for seed in seeds)
