import pytest

pytest.register_assert_rewrite("tests.support")


def pytest_report_header():
    from scripts import toolchain

    missing = [name for name in toolchain.PREFIXES if not toolchain.is_installed(name)]
    state = f"missing {', '.join(missing)}" if missing else "all installed"
    return f"tools: {toolchain.home()} ({state})"
