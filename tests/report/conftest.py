import copy
import json
import shutil
from pathlib import Path

import pytest
from support import programs

BLUR = Path(__file__).parents[2] / "examples" / "blur.cu"


@pytest.fixture(scope="session")
def blur_run(tmp_path_factory):
    """The result of profiling the example, and the folder with every kind of report."""
    folder = tmp_path_factory.mktemp("blur")
    files = ["--json", folder / "p.json", "--html", folder / "p.html", "--perfetto", folder / "trace.json"]
    result = programs.warpglass("profile", BLUR, *files)
    assert result.status == 0, result.stderr
    return result, folder


@pytest.fixture(scope="session")
def _blur_profile(blur_run):
    return json.loads((blur_run[1] / "p.json").read_text())


@pytest.fixture
def profile(_blur_profile):
    """A real profile, which a test may change."""
    return copy.deepcopy(_blur_profile)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens HTML as a file. The test fails if the page has an error, or asks for anything else."""
    context = browser.new_context(viewport={"width": 1280, "height": 900}, offline=True)
    file = tmp_path / "page.html"
    problems = []

    def open_page(html):
        file.write_text(html, encoding="utf-8")
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    context.close()
    assert problems == []
