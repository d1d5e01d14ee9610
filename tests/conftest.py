import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.helpers")
pytest_plugins = [
    "tests.helpers.fixtures.apps",
    "tests.helpers.fixtures.instances",
    "tests.helpers.fixtures.polls",
    "tests.helpers.fixtures.servers",
    "tests.helpers.speedups",
]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A failed test shows what its instances logged, for only the log has the cause of a 503."""
    report = yield
    if report.failed and (folder := getattr(item, "funcargs", {}).get("tmp_path")):
        for log in folder.glob("*.log"):
            lines = log.read_text(errors="replace").splitlines()
            notable = [line for line in lines if '"status": 20' not in line]
            report.sections.append((f"End of {log.name}", "\n".join(notable[-10:])))
    return report
