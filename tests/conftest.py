import os

import pytest

import tankarena

# Ray reads this on import. Once started, it would probe the network for a cloud.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"
os.environ["SDL_VIDEODRIVER"] = "dummy"  # windows open in memory


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail where a test would be skipped")


@pytest.fixture(autouse=True)
def _forget_new_scenarios():
    known = set(tankarena.SCENARIOS)
    yield
    for name in tankarena.SCENARIOS.keys() - known:
        del tankarena.SCENARIOS[name]


def forbid_skip(config, report):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return forbid_skip(collector.config, (yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return forbid_skip(item.config, (yield))
