"""Runs the commands of `sim` with the plugins that this process has registered."""

import ctypes
import os
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from . import _core
from ._core import Error
from ._registry import add_plugin_path, host_with_digests

BAD_INPUT = 2  # an exit status of sim's, as is the next
_INTERRUPTED = 128
_OPTION = "--plugin-path"


def _call_library(words: Sequence[str]) -> int:
    library = (Path(__file__).parent / "bin").resolve().parent / "lib" / "libpaddock_commands.so"
    host = host_with_digests()
    _core.report_tracebacks()
    for stream in (sys.stdout, sys.stderr):  # a sweep's workers end without flushing
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(line_buffering=True)
    arguments = (ctypes.c_char_p * (len(words) + 2))(*map(os.fsencode, ["sim", *words]))
    main = ctypes.CDLL(str(library)).paddock_main
    return int(main(len(words) + 1, arguments, ctypes.c_void_p(host.address())))


def run_with_plugin_paths(words: list[str]) -> int:
    """As `sim` itself, with the plugins of each --plugin-path. It gives the exit status."""
    rest: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            rest += [word, *remaining]
        elif word != _OPTION and not word.startswith(f"{_OPTION}="):
            rest.append(word)
        elif not _try_plugin_path(word.partition("=")[2] or next(remaining, "")):
            return BAD_INPUT
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _call_library(rest)


def _try_plugin_path(path: str) -> bool:
    try:
        add_plugin_path(path)
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != os.path.abspath(path):
            frames = frames.tb_next
        if frames or isinstance(error, SyntaxError):
            traceback.print_exception(type(error), error, frames)
            print(f"{path}: error: its plugins can't be loaded", file=sys.stderr)
        else:
            print(f"sim: error: {str(error).removeprefix('error: ')}", file=sys.stderr)
        return False
    return True


def _run_as_child(words: Sequence[str], output: int, errors: int) -> NoReturn:
    status = BAD_INPUT
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.dup2(output, 1)
        os.dup2(errors, 2)
        sys.stdout = sys.stderr = open(2, "w", closefd=False)  # noqa: SIM115
        status = _call_library(words)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)


def run(words: Sequence[str]) -> str:
    """Gives what a command prints, and passes its warnings on. It runs in a child process, as it
    takes over the signals, and may start processes itself. Bad input raises `Error`."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        sys.stdout.flush()
        sys.stderr.flush()
        with warnings.catch_warnings():  # of other threads, which the child has no use for
            warnings.simplefilter("ignore", DeprecationWarning)
            child = os.fork()
        if child == 0:
            _run_as_child(words, output.fileno(), errors.fileno())
        try:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        except BaseException:
            os.kill(child, signal.SIGTERM)  # a sweep then keeps what it has done
            os.waitpid(child, 0)
            raise
        output.seek(0)
        errors.seek(0)
        printed, remarks = output.read().decode(), errors.read().decode(errors="replace")
    if status < 0 or status >= BAD_INPUT:
        ending = (
            "it was interrupted" if status >= _INTERRUPTED else f"it ended with status {status}"
        )
        raise Error(remarks.strip() or ending)
    print(remarks, end="", file=sys.stderr)
    return printed
