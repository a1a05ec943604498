import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_wheel_holds_the_data_and_runs_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    source = ROOT / "src"
    written = {
        path.relative_to(source).as_posix()
        for path in (source / "storyreel").rglob("*.*")
        if path.suffix != ".pyc"
    }
    assert written <= packed

    program = "import storyreel.cli as cli; assert 'site' in cli.__file__.split('/'); cli.main()"
    (tmp_path / "home").mkdir()
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path.insert(0, '../site'); {program}", "demo"],
        cwd=tmp_path / "home",
        check=True,
    )
    assert len(list((tmp_path / "home").glob("*.mp4"))) == 4
