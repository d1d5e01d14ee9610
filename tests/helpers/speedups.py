"""A pytest plugin that makes the suite faster, without changing what any test checks."""

import gc

from werkzeug.routing import Rule

from kings_corner.infra.redis.cluster import Cluster

_compile_builder, _builders = Rule._compile_builder, {}
_command, _commands = Cluster.command, []


def command_table(client):
    """Redis's list of its commands, which is long and the same for every app."""
    if not _commands:
        _commands.append(_command(client))
    return _commands[0]


def _shared_builder(rule, append_unknown=True):
    """Compiling each route's `url_for` anew for every app took a fifth of the in-process tests."""
    key = rule.rule, repr(rule.defaults), append_unknown
    if key not in _builders:
        _builders[key] = _compile_builder(rule, append_unknown)
    return _builders[key]


def pytest_configure():
    Rule._compile_builder = _shared_builder
    gc.set_threshold(20_000)


def pytest_collection_finish():
    gc.freeze()  # the collector need not walk the modules and the tests again


def pytest_collection_modifyitems(items):
    """Tests of real processes mostly wait, so they start first and the others fill their pauses."""
    items.sort(key=lambda item: not item.path.name.startswith("test_live_"))
