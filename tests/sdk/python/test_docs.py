import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
PAGES = sorted(ROOT.glob("docs/**/*.md"))
BLOCKS = [
    code for page in PAGES for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.S)
]
assert BLOCKS


@pytest.mark.parametrize("code", BLOCKS, ids=range(len(BLOCKS)))
def test_the_manual_s_examples_run(code):
    subprocess.run(
        [sys.executable, "-W", "error::UserWarning:paddock", "-c", code], cwd=ROOT, check=True
    )
