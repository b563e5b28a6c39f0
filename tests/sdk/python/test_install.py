import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
USE = """
import paddock, paddock.irsim, paddock.rl, pathlib, sys
package = pathlib.Path(paddock.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
world = paddock.load(package / "share/paddock/worlds/first.yaml")
world.step(steps=20)
assert world.frame().ndim == 3
loaded = open("/proc/self/maps").read()
assert str(package / "lib/paddock-bundled/paddock-libcairo") in loaded
assert "/libcairo" not in loaded and "/libtbb." not in loaded
print(f"{world.hash():016x}")
"""


def test_a_wheel_from_a_git_url_works_in_a_clean_environment(tmp_path):
    def run(*words, **options):
        return subprocess.run(
            words, check=True, stdout=subprocess.PIPE, text=True, **options
        ).stdout

    clone = tmp_path / "clone"
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0")[:-1]:
        if (ROOT / name).exists():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", *words, cwd=clone)
    # With the compiler ($CXX), the folder and the flags of the release build, ccache has all of it.
    quick = ["-Cbuild-dir=build/release", "-Ccmake.define.PADDOCK_WERROR=ON"]
    pip = [sys.executable, "-m", "pip", "-q", "--no-cache-dir"]
    run(
        *pip,
        "wheel",
        "--no-build-isolation",
        "--no-deps",
        *quick,
        "-w",
        tmp_path,
        f"git+file://{clone}",
    )
    shutil.rmtree(clone)

    home = tmp_path / "home"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    run(
        *pip,
        "--python",
        home / "bin/python",
        "install",
        "--no-index",
        "--no-deps",
        *tmp_path.glob("*.whl"),
        env={},
    )
    site = next(home.glob("lib/*/site-packages"))
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    printed = run(home / "bin/python", "-c", USE, cwd="/", env={})
    world = site / "paddock/share/paddock/worlds/first.yaml"
    assert printed.strip() in run(
        home / "bin/sim", "run", world, "--steps=20", "--json", cwd="/", env={}
    )
