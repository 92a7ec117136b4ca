"""Profiles examples/blur.cu and photographs the page as docs/images/profile.png. Needs Chromium on PATH."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
IMAGE = ROOT / "docs" / "images" / "profile.png"
WIDTH = 1280
MARGIN = 12
FLAGS = ["--disable-gpu", "--disable-quic"]


def photograph(page_file: Path, chromium: str) -> bytes:
    """The page from its top to the end of the roofline's row, with the bank conflict chosen."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": WIDTH, "height": 2000}, color_scheme="light")
        page.goto(page_file.as_uri())
        page.locator("#kernels button", has_text="transpose").click()
        page.mouse.move(0, 0)
        bottom = page.locator(".thirds").evaluate("row => row.getBoundingClientRect().bottom")
        return page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + MARGIN})


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with tempfile.TemporaryDirectory() as folder:
        page_file = Path(folder) / "blur.html"
        command = [sys.executable, "-m", "warpglass", "profile", "examples/blur.cu", "--html", str(page_file)]
        subprocess.run(command, cwd=ROOT, check=True)
        image = Image.open(io.BytesIO(photograph(page_file, chromium)))
    image.quantize(256, Image.Quantize.MEDIANCUT).save(IMAGE, optimize=True)
    print(f"wrote {IMAGE} ({IMAGE.stat().st_size:,} bytes)")


if __name__ == "__main__":
    main()
