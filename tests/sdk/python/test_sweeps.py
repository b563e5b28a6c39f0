"""Methods in Python, in the commands of `sim` and in `paddock.sweep`."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import paddock

ROOT = Path(__file__).resolve().parents[3]
BIN = (Path(paddock.__file__).parent / "bin").resolve()
WORLD = """
robot: {number: 5, distribution: {name: random, non_overlapping: true}, kinematics: omni,
        shape: {radius: 0.3}, behavior: dash}
"""
METHOD = """
import paddock
from gains import GAIN

@paddock.fleet_behavior("ours")
def ours(world, ids):
    return GAIN * (world.goals(ids)[:, :2] - world.states(ids)[:, :2])

@paddock.system("tally")
class Tally:
    steps = 0

    def __call__(self, world):
        self.steps += 1

    def measure(self):
        return {"tallied": self.steps}
"""
SWEEP = ["batch", "sweep", "w.yaml", "--seeds=1..6", "--steps=40", "--plugin-path", "method.py"]
SWEEP += ["--vary", "robot.behavior=dash,ours", "--set", "plugins=[tally]"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BIN}:{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    Path("w.yaml").write_text(WORLD)
    Path("method.py").write_text(METHOD)
    Path("gains.py").write_text("GAIN = 1")


def run(*words, status=0):
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr + done.stdout


def sql(file, query):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(query).fetchall()


def test_the_guide_leads_to_a_table_a_figure_and_the_moment_before_a_collision():
    guide = (ROOT / "docs/guides/paper.md").read_text()
    assert (ROOT / "docs/examples/my_method.py").read_text() in guide
    for name in ("docs/examples", "worlds"):
        shutil.copytree(ROOT / name, name)
    said = run("bash", "-ec", "".join(re.findall(r"```sh\n(.*?)```", guide, re.S)))
    for name in ("Ours", "ORCA", "SFM", "MPPI"):
        assert Path("table.tex").read_text().count(f"& {name} &") == 3
        assert name in run("pdftotext", "figure.pdf", "-")
    before, at = map(int, re.findall(r"after (\d+) steps", said)[-2:])
    assert at - before == 20
    assert f"in step {at}" in said
    assert Path("before.png").read_bytes() != Path("crash.png").read_bytes()


def test_a_world_alone_runs_no_python():
    assert "ours" in run("sim", "run", "w.yaml", "--set", "robot.behavior=ours", status=2)


def test_a_sweep_of_a_python_method_has_the_rows_of_single_runs_and_its_metrics():
    run("sim", *SWEEP, "-o", "r.db", "--workers=2")
    assert sql("r.db", "SELECT DISTINCT tallied FROM runs") == [(40,)]
    run("sim", "batch", "report", "r.db", "--markdown", "t.md")
    assert "| Tallied |" in Path("t.md").read_text()
    options = ["--set=robot.behavior=ours", "--set=plugins=[tally]", "--steps=40", "--seed=4"]
    alone = run("sim", "run", "w.yaml", "--plugin-path=method.py", *options)
    assert sql("r.db", "SELECT hash FROM runs WHERE run = 10")[0][0] in alone


def test_every_mpi_rank_loads_the_method():
    run("sim", *SWEEP, "-o", "local.db")
    options = "--allow-run-as-root --oversubscribe --mca btl self,tcp --mca pml ob1 -n 2"
    only_here = "--mca btl_tcp_if_include lo --mca oob_tcp_if_include lo"
    run("mpirun", *options.split(), *only_here.split(), "sim", *SWEEP, "-o", "mpi.db")
    for table in ("runs", "robots"):
        query = f"SELECT * FROM {table} ORDER BY 1, 2"
        assert sql("mpi.db", query) == sql("local.db", query)


@pytest.mark.parametrize("edited", ["method.py", "gains.py"])
def test_a_sweep_does_not_mix_a_method_with_its_edited_self(edited):
    run("sim", *SWEEP, "-o", "r.db")
    assert "0 new" in run("sim", *SWEEP, "-o", "r.db")
    Path(edited).write_text(Path(edited).read_text() + "\nGAIN = 0.1")
    stored = Path("r.db").read_bytes()
    assert "--redo" in run("sim", *SWEEP, "-o", "r.db", status=2)
    assert Path("r.db").read_bytes() == stored
    assert "12 new" in run("sim", *SWEEP, "-o", "r.db", "--redo")  # `tally` is in every run
    run("sim", *SWEEP, "-o", "fresh.db")
    assert sql("r.db", "SELECT * FROM robots") == sql("fresh.db", "SELECT * FROM robots")


def test_only_the_rows_of_the_edited_method_are_run_again():
    without_tally = SWEEP[:-2]
    run("sim", *without_tally, "-o", "r.db")
    Path("gains.py").write_text("GAIN = 0.1")
    assert "12 of 12 runs, 0 failed; 6 new" in run("sim", *without_tally, "-o", "r.db", "--redo")


def test_a_fault_in_a_method_is_told_with_its_line():
    Path("method.py").write_text(METHOD.replace("GAIN * ", "1 / 0 * "))
    options = ["w.yaml", "--plugin-path=method.py", "--set=robot.behavior=ours"]
    assert "method.py:7" in run("sim", "run", *options, status=2)
    run("sim", *SWEEP, "-o", "r.db", status=1)
    assert sql("r.db", "SELECT count(*) FROM runs WHERE error LIKE '%ZeroDivision%'") == [(6,)]
    Path("method.py").write_text("\ndef ours(:")
    assert 'method.py", line 2' in run("sim", "run", *options, status=2)


def test_python_and_the_command_share_a_sweep():
    Path("script.py").write_text("""
import paddock
paddock.add_plugin_path("method.py")
paddock.sweep("w.yaml", "r.db", seeds=range(1, 7), steps=40, set={"plugins": ["tally"]},
              vary={"robot.behavior": ["dash", "ours"]})
""")
    run(sys.executable, "script.py")
    assert "12 of 12 runs, 0 failed; 0 new" in run("sim", *SWEEP, "-o", "r.db")
    results = paddock.Results("r.db")
    runs, robots = results.runs, results.robots
    assert runs["seed"].tolist() == [1, 2, 3, 4, 5, 6] * 2
    assert robots["robot.behavior"].tolist() == ["dash"] * 30 + ["ours"] * 30
    assert (
        (robots["outcome"] == "collision").reshape(12, 5).mean(1) == runs["collision_rate"]
    ).all()


def test_a_script_s_own_method_may_move_but_not_change():
    script = """
import paddock
SPEED = 1
@paddock.behavior("own")
def own(robot, neighbors):
    return [SPEED, 0]
paddock.sweep("w.yaml", "r.db", steps=5, set={"robot.behavior": "own"})
"""
    run(sys.executable, "-c", script)
    run(sys.executable, "-c", f"# Other lines.\n{script}print('done')")
    assert sql("r.db", "SELECT steps, error FROM runs") == [(5, None)]
    assert '"own"' in run(sys.executable, "-c", script.replace("= 1", "= 2"), status=1)


def test_a_sweep_tells_of_runs_that_its_step_limit_has_cut_off(capsys):
    def remarks(output, speeds, **options):
        robot = {"kinematics": "omni", "goal": [2, 2], "behavior": "dash"}
        vary = {"robot.vel_max": [[speed, speed] for speed in speeds]}
        runs = paddock.sweep({"robot": robot}, output, vary=vary, workers=1, **options).runs
        return (runs["steps"] == 10_000).tolist(), capsys.readouterr().err

    at_limit, said = remarks("cut.db", [1, 1e-6])
    assert at_limit == [False, True]
    assert "1 of the runs were stopped at the limit of 10000 steps; give --steps" in said

    at_limit, said = remarks("finished.db", [1, 0.5])
    assert at_limit == [False, False]
    assert "limit" not in said

    at_limit, said = remarks("asked_for.db", [1e-6], steps=10_000)
    assert at_limit == [True]
    assert "limit" not in said


def test_the_statistics_are_scipy_s():
    methods = ["dash", "orca", "sfm", "rvo"]
    results = paddock.sweep(
        "w.yaml", "r.db", seeds=range(25), steps=1, vary={"robot.behavior": methods}
    )
    random = np.random.default_rng(3)
    lengths = 20 + random.normal(0, 3, 25) + random.normal([[0], [0.1], [0.7], [4]], 1, (4, 25))
    lengths[2, :3] = np.nan  # runs without a value have no pair
    verdicts = random.random((4, 25)) < [[0.4], [0.5], [0.8], [1]]
    with closing(sqlite3.connect("r.db")) as database, database:
        rows = zip(lengths.ravel().tolist(), verdicts.ravel().tolist(), range(1, 101), strict=True)
        database.executemany("UPDATE runs SET path_length = ?, verdict = ? WHERE run = ?", rows)
    summary = results.summary(metric=["path_length", "verdict"])

    def interval(entry):
        return pytest.approx((entry["low"], entry["high"]), rel=1e-7, abs=1e-12)

    for k, setting in enumerate(summary["settings"]):
        own = stats.ttest_1samp(lengths[k], 0, nan_policy="omit").confidence_interval()
        assert tuple(own) == interval(setting["metrics"]["path_length"])
        own = stats.binomtest(int(verdicts[k].sum()), 25).proportion_ci(method="wilson")
        assert tuple(own) == interval(setting["metrics"]["verdict"])
    for k, pair in enumerate(summary["comparisons"], start=1):
        paired = stats.ttest_rel(lengths[k], lengths[0], nan_policy="omit")
        assert pair["metrics"]["path_length"]["p"] == pytest.approx(paired.pvalue, 1e-7, 0)
        assert tuple(paired.confidence_interval()) == interval(pair["metrics"]["path_length"])
        won, differing = (verdicts[k] > verdicts[0]).sum(), (verdicts[k] != verdicts[0]).sum()
        mcnemar = stats.binomtest(int(won), int(differing))
        assert pair["metrics"]["verdict"]["p"] == pytest.approx(mcnemar.pvalue, 1e-7, 0)
    for metric in ("path_length", "verdict"):
        tests = sorted((p["metrics"][metric] for p in summary["comparisons"]), key=lambda t: t["p"])
        holm = np.minimum(np.maximum.accumulate([t["p"] for t in tests] * np.array([3, 2, 1])), 1)
        assert [t["adjusted_p"] for t in tests] == pytest.approx(holm, 1e-9, 0)


def test_statuses_reach_python():
    @paddock.behavior("dreamer")
    class Dreamer:
        status = "dreaming"

        def __call__(self, robot, neighbors):
            return [0, 0]

    robots = [{"kinematics": "omni", "state": [x, 1, 0], "goal": [x, 9]} for x in (1, 5)]
    world = paddock.load(
        {"robot": [{**robots[0], "behavior": "dreamer"}, {**robots[1], "behavior": "dash"}]}
    )
    world.step(steps=3)
    assert world.statuses() == ["dreaming", "driving"]
