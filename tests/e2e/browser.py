# SPDX-License-Identifier: MIT
"""A headless Chromium that has no network."""
import os
import shutil

import pytest


def open_browser():
    for tool in ("chromium", "chromedriver"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "disable-smooth-scrolling", "window-size=1400,1000",
                 "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(f"--{flag}")
    # Chromium's sandbox refuses to start for root.
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "INFO", "performance": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    return webdriver.Chrome(options=options, service=service)
