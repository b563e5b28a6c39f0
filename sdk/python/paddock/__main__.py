"""The `sim` command."""

import os
import sys
from pathlib import Path


def main() -> None:
    words = sys.argv[1:]
    has_plugin_path = any(word.startswith("--plugin-path") for word in words)
    if has_plugin_path and any(word.endswith(".py") for word in words):
        from ._api import __version__  # noqa: F401 (the package loads as a whole)
        from ._commands import run_with_plugin_paths

        sys.exit(run_with_plugin_paths(words))
    os.execv(Path(__file__).parent / "bin" / "sim", ["sim", *words])


if __name__ == "__main__":
    main()
