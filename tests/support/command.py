import subprocess
import sys


def storyreel(*arguments, cwd=None, ok=True):
    """Run the command as a user would."""
    done = subprocess.run(
        [sys.executable, "-m", "storyreel", *map(str, arguments)], cwd=cwd, capture_output=True, text=True
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done
