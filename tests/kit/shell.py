import os
import subprocess
import sys
from pathlib import Path

from tests.helpers.tools import ROOT

KIT = ROOT / "tests/kit"
CLIENT = ROOT / "api/kings_corner/site/static/client"
ADMIN_KEY = "the-admin-key-of-the-instance-under-test"
_TOOLS = [Path(sys.executable).parent, KIT / "node_modules/.bin", os.environ["PATH"]]


def run(*command, cwd, seconds=600, **env):
    """All that a command prints. It must succeed."""
    env = os.environ | {"PATH": os.pathsep.join(map(str, _TOOLS))} | env
    ended = subprocess.run(
        list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True, timeout=seconds
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout + ended.stderr
