"""A real launcher and workers, forked from a process that has imported their libraries already.

Those imports are most of what a start costs. The tests of starting itself use `Instance`.
"""

import multiprocessing
import os
import sys

from kings_corner.cli import main

_FORKS = multiprocessing.get_context("forkserver")
# Not PyJWT or urllib3, which would keep parts of `ssl` that a worker has yet to patch.
_FORKS.set_forkserver_preload(
    [
        *("kings_corner.cli", "kings_corner.server.launch", "kings_corner.rules.seating"),
        *("kings_corner.bots.review", "flask_smorest", "cryptography.x509"),
    ]
)


class ForkedLauncher(_FORKS.Process):
    """With as much of `Popen` as the tests use."""

    def __init__(self, env, folder, log):
        super().__init__(target=_serve, args=(env, folder, log), daemon=True)
        self.start()

    def poll(self):
        return self.exitcode

    def wait(self, seconds):
        self.join(seconds)
        assert self.exitcode is not None, "It is still running."
        return self.exitcode


def _serve(env, folder, log):
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(output, stream.fileno())
    sys.argv = ["kings-corner", "serve"]
    main()
