"""The pytest plugin: the `gpu` fixture, and `--warpglass[=check]`.

pytest loads this module in every run, so it imports the rest of warpglass only when that is asked for.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from warpglass.errors import WarpglassError

if TYPE_CHECKING:
    from warpglass.clients.pytest_plugin.suite import Suite
    from warpglass.host.device import Device

_SUITE: pytest.StashKey[Suite] = pytest.StashKey()
_GPU: pytest.StashKey[Device] = pytest.StashKey()
_WORKER_LAUNCHED = pytest.StashKey[bool]()
_IS_VACUOUS = pytest.StashKey[bool]()
_NOTHING_LAUNCHED = "--warpglass: no kernel was launched, so nothing was tested on the virtual GPU"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("warpglass", "the virtual GPU")
    # As one option with an optional value, it would swallow the path in `pytest --warpglass tests`.
    for option, mode, meaning in (
        ("--warpglass", "run", "Run the tests' CUDA code on the virtual GPU."),
        ("--warpglass=run", "run", "The same as --warpglass."),
        ("--warpglass=check", "check", "Also look for bugs, and fail the test that causes a finding."),
    ):
        group.addoption(option, dest="warpglass", action="store_const", const=mode, help=meaning)
    group.addoption("--warpglass-device", metavar="NAME", help="The virtual GPU; by default WARPGLASS_DEVICE, or h100.")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import a GPU library, which looks for its driver only once."""
    _start_suite(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "warpglass_unchecked: findings and faults do not fail this test")
    _start_suite(config, config.option)
    if config.option.warpglass_device:
        from warpglass import devices

        try:
            devices.load(config.option.warpglass_device)
        except WarpglassError as error:
            raise pytest.UsageError(f"--warpglass-device: {error}") from None


def _start_suite(config: pytest.Config, options: Any) -> None:
    if options.warpglass and _SUITE not in config.stash:
        from warpglass.clients.pytest_plugin.suite import Suite

        try:
            config.stash[_SUITE] = Suite(options.warpglass, options.warpglass_device)
        except WarpglassError as error:
            raise pytest.UsageError(f"--warpglass: {error}") from None
        config.add_cleanup(config.stash[_SUITE].close)


def pytest_report_header(config: pytest.Config) -> str | None:
    return f"warpglass: {config.stash[_SUITE]}" if _SUITE in config.stash else None


@pytest.fixture(scope="session")
def gpu(pytestconfig: pytest.Config) -> Iterator[Device]:
    """A virtual GPU. A fault fails the test that caused it, and the device is reset for the next."""
    from warpglass.host.device import Device

    device = pytestconfig.stash[_GPU] = Device(pytestconfig.option.warpglass_device)
    yield device
    del pytestconfig.stash[_GPU]
    device.reset()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None]:
    return (yield from _watched(item))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    return (yield from _watched(item))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None]:
    try:
        return (yield from _watched(item))
    finally:
        if _GPU in item.config.stash:
            _recover(item.config.stash[_GPU])


def _watched(item: pytest.Item) -> Generator[None]:
    """Run one phase of a test, and fail it if the GPU went wrong. A failure of its own gets that as a note."""
    try:
        yield
    except Exception as error:
        if problems := _problems(item):
            error.add_note(problems)
        raise
    except (pytest.skip.Exception, pytest.fail.Exception):
        if problems := _problems(item):  # or they would be blamed on the next test
            item.add_report_section("call", "warpglass", problems)
        raise
    if problems := _problems(item):
        pytest.fail(problems, pytrace=False)


def _problems(item: pytest.Item) -> str:
    suite, device = item.config.stash.get(_SUITE, None), item.config.stash.get(_GPU, None)
    problems, is_exempt = "", item.get_closest_marker("warpglass_unchecked") is not None
    if suite is not None:
        problems = suite.take_problems(is_exempt=is_exempt)
    elif device is not None:
        from warpglass.clients.pytest_plugin.suite import unnoticed_faults_of

        problems = unnoticed_faults_of(device)
    return "" if is_exempt else problems


def _recover(device: Device) -> None:
    try:
        device.synchronize()
    except WarpglassError:
        device.reset()


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """pytest-xdist's controller hears here from each worker."""
    if getattr(node, "workeroutput", {}).get("warpglass_launched"):
        node.config.stash[_WORKER_LAUNCHED] = True


def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    if _SUITE not in config.stash:
        return
    launched = config.stash[_SUITE].has_launched or _WORKER_LAUNCHED in config.stash
    runs_no_test = config.option.collectonly or config.option.setuponly or not session.testscollected
    if hasattr(config, "workeroutput"):
        config.workeroutput["warpglass_launched"] = launched
    elif not launched and not runs_no_test and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
        config.stash[_IS_VACUOUS] = True


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    if _IS_VACUOUS in config.stash:
        terminalreporter.write_line(f"FAILED {_NOTHING_LAUNCHED}", red=True)
