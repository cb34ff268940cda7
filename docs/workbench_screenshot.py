"""Retake workbench.png with the installed models. Needs the `dev` extra and Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PORT = 8643
SERVE = [sys.executable, "-m", "plainsay", "serve", "--no-open", "--port", str(PORT)]

with (
    subprocess.Popen(SERVE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server,
    sync_playwright() as playwright,
):
    try:
        address = next(line for line in server.stdout if line.startswith("Workbench:")).split()[1]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=1.25)
        page.set_default_timeout(180_000)
        page.goto(address)
        page.get_by_label("Review and rewrite").check()
        page.get_by_role("button", name="Try an example").click()
        page.locator("#tally[aria-busy=false]").wait_for()
        page.get_by_role("button", name="Accept all sure").click(force=True)
        page.keyboard.type("k")
        page.screenshot(path=Path(__file__).with_name("workbench.png"))
    finally:
        server.terminate()
