import gc
import inspect
import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

os.environ["GRPC_VERBOSITY"] = "NONE"
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, on cores that other tests need.
gc.set_threshold(50_000)  # As in the command itself.
pytest.register_assert_rewrite("support")

from support.postgres import PostgresServer  # noqa: E402
from support.processes import Workplace  # noqa: E402
from support.scheduling import in_virtual_time  # noqa: E402
from support.use_cases import UseCases  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def here(tmp_path):
    workplace = Workplace(tmp_path)
    yield workplace
    workplace.close()


@pytest.fixture
def api(here):
    return UseCases(here)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One workplace for all the tests of a module."""
    workplace = Workplace(tmp_path_factory.mktemp("shared"))
    yield workplace
    workplace.close()


@pytest.fixture(scope="session")
def postgres():
    with closing(PostgresServer()) as server:
        yield server


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """A test that is a coroutine runs in virtual time."""
    if not inspect.iscoroutinefunction(test := pyfuncitem.obj):
        return None
    given = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
    in_virtual_time(test(**given))
    return True


def pytest_collection_modifyitems(items):
    """The longest go first and those that start nothing last, so that all workers end together."""
    marks = "long", "xdist_group"
    items.sort(
        key=lambda test: (
            *(not test.get_closest_marker(mark) for mark in marks),
            "here" not in test.fixturenames,
        )
    )


def pytest_collection_finish():
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # Outside test data is not the project's to supply, so its absence is no failure.
    if (
        report.skipped
        and item.config.getoption("--no-skips")
        and "outside test data" not in str(report.longrepr)
    ):
        report.outcome = "failed"
    return report
