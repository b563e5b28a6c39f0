"""PettingZoo's own tests of its interface, where it is installed."""

import pytest

from paddock import rl

pettingzoo = pytest.importorskip("pettingzoo")
checks = pytest.importorskip("pettingzoo.test")


@pytest.mark.filterwarnings("ignore:reset has no options", "ignore:.*infinity")
def test_pettingzoo_accepts_the_environment(worlds):
    def make():
        return rl.ParallelEnv(worlds / "learning.yaml", set={"robot.number": 4}, max_steps=50)

    assert isinstance(make(), pettingzoo.ParallelEnv)
    checks.parallel_api_test(make())
    checks.parallel_seed_test(make)
    checks.state_test(pettingzoo.utils.parallel_to_aec(make()), make())
    checks.api_test(pettingzoo.utils.parallel_to_aec(make()))
